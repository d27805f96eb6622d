"""The splice test: how well does each cost tell good joins in vowels from bad ones?

This is the evaluation of Karabetsos et al. (2010), section III.
"""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from costs.join_cost import (
    Edges,
    JoinCost,
    Side,
    as_cost_matrix,
    checked_embed,
    edge_length,
    pairwise_costs,
)
from costs.phones import Phone
from costs.plugins import state
from costs.plugins.registry import blamed_on
from costs.roc import Roc, percent_margin
from synth.evaluation.contenders import Contenders, make_contenders, report_failures
from synth.evaluation.listening import built_in_voice_of, read_answers
from synth.evaluation.splices import Joins, disguised_edges, natural_and_spliced, vowel_mask
from synth.selection.edges import NaturalFrames, edges_at
from voices.catalogue import open_voice
from voices.store.voice import Voice

#: Percentages of the training recordings, as in the paper's Table II.
CORPUS_SIZES = (100, 50, 20)
ALL_VOWELS = "all"
_FEWEST_OF_EACH_KIND = 10  # for a vowel to get a figure
_BATCH_SAMPLES = 2**19  # on one side of the joins that are scored at a time

#: Figures by corpus size, then by cost, then by vowel or `ALL_VOWELS`.
Table = dict[int, dict[str, dict[str, float]]]
#: From a voice, some of its recorded phones, a side and a length, gives the edges at their cuts.
EdgeReader = Callable[[Voice, Array, Side, int], Edges]


@dataclass
class SpliceComparison:
    joins: int  # how many were scored
    percents: Table  # TP % at 10% FP
    margins: Table  # half the width of each one's 95% interval
    failures: dict[str, str]  # the message of each cost that broke
    curves: dict[str, Roc] = field(default_factory=dict)  # over all vowels, at full size


def compare_splices(
    join_costs: Contenders = None,
    voice: str | os.PathLike[str] | None = None,
    *,
    labels: Iterable[str | os.PathLike[str]] = (),
    progress: Progress = silent,
) -> SpliceComparison:
    """Score good and bad joins in vowels with each cost, as `unisel costs compare` does.

    `join_costs` is a list of names or instances, or a dict of those by title; by default, all
    that are installed. `labels` are listeners' answer sheets. Without any, natural joins stand
    for the good ones and splices for the bad.

    `percents[size][cost][vowel]` is the share of good joins, from 0 to 100, that a cost accepts
    when it accepts a tenth of the bad. Chance is 10. `size` is 100, 50 or 20 percent of the
    recordings that the cost may be fitted on, and `vowel` is such as "IY", or "all".

    >>> result = compare_splices(["none"])
    >>> round(result.percents[100]["none"]["all"]), round(result.margins[100]["none"]["all"])
    (10, 0)
    """
    costs, failures = make_contenders(join_costs)
    sheets = [Path(sheet) for sheet in labels]
    opened = open_voice(built_in_voice_of(sheets) if voice is None else voice, progress)
    joins = read_answers(opened, sheets) if sheets else natural_and_spliced(opened)
    read_edges = _real_edges if sheets else disguised_edges
    training = _training_vowels(opened, joins)

    percents: Table = {size: {} for size in CORPUS_SIZES}
    margins: Table = {size: {} for size in CORPUS_SIZES}
    result = SpliceComparison(len(joins.left), percents, margins, failures)
    for name, cost in progress(costs.items(), "comparing", len(costs)):
        try:
            with blamed_on(name):
                scores = {
                    size: _scores(opened, _fitted(cost, opened, vowels), joins, read_edges)
                    for size, vowels in training.items()
                }
        except UniselError as error:
            failures[name] = str(error)
            continue
        result.curves[name] = Roc.of(scores[max(CORPUS_SIZES)], joins.continuous)
        for size in CORPUS_SIZES:
            percents[size][name], margins[size][name] = _by_vowel(opened, joins, scores[size])
    report_failures(failures, survivors=len(result.curves))
    return result


def _real_edges(voice: Voice, phones: Array, side: Side, length: int) -> Edges:
    return edges_at(voice, voice.phone_cuts[phones], side, length)


def _training_vowels(voice: Voice, joins: Joins) -> dict[int, Array]:
    """Return, for each corpus size, a mask of vowels from recordings that the joins do not use."""
    if not _has_both_kinds(joins.continuous):
        raise UniselError(
            f"a comparison needs {_FEWEST_OF_EACH_KIND} continuous and as many discontinuous"
            f" joins, but has {joins.continuous.sum()} and {(~joins.continuous).sum()}"
        )
    recordings = voice.phone_recordings
    unused = np.setdiff1d(recordings, recordings[np.append(joins.left, joins.right)])
    if not len(unused):
        raise UniselError("the joins use every recording, so none is left to fit the costs on")
    unused = np.random.default_rng(0).permutation(unused)
    return {
        size: np.isin(recordings, unused[: ceil(len(unused) * size / 100)]) & vowel_mask(voice)
        for size in CORPUS_SIZES
    }


def _has_both_kinds(continuous: Array) -> bool:
    return min(continuous.sum(), (~continuous).sum()) >= _FEWEST_OF_EACH_KIND


def _fitted(cost: JoinCost, voice: Voice, among: Array) -> JoinCost:
    natural = NaturalFrames(voice, among, edge_length(cost, voice.sample_rate))
    return state.restore(cost, state.learn(cost, natural))


def _rows_by_vowel(voice: Voice, joins: Joins) -> dict[Phone, Array]:
    ids = voice.phone_ids[joins.left]
    return dict(sorted((voice.phones[i], np.flatnonzero(ids == i)) for i in np.unique(ids)))


def _scores(voice: Voice, cost: JoinCost, joins: Joins, read_edges: EdgeReader) -> Array:
    """Return the cost's `discontinuity` of each join."""

    def matrix(left: Array, right: Array, vowel: Phone) -> Array:
        costs = cost.discontinuity(left, right, (vowel, vowel))
        return as_cost_matrix(costs, (len(left), len(right)))

    length, scores = edge_length(cost, voice.sample_rate), np.empty(len(joins.left))
    for vowel, rows in _rows_by_vowel(voice, joins).items():
        batches = min(ceil(len(rows) * length / _BATCH_SAMPLES), len(rows))
        for batch in np.array_split(rows, batches):
            left = checked_embed(cost, read_edges(voice, joins.left[batch], "left", length))
            right = checked_embed(cost, read_edges(voice, joins.right[batch], "right", length))
            scores[batch] = pairwise_costs(partial(matrix, vowel=vowel), left, right)
    if not np.isfinite(scores).all():
        raise ValueError("matrix must be finite")
    return scores


def _by_vowel(
    voice: Voice, joins: Joins, scores: Array
) -> tuple[dict[str, float], dict[str, float]]:
    """Return the percents and their margins, for all vowels and for each with enough joins."""
    recordings = voice.phone_recordings[joins.left]
    groups = {vowel.name: rows for vowel, rows in _rows_by_vowel(voice, joins).items()}
    groups[ALL_VOWELS] = np.arange(len(scores))
    percents, margins = {}, {}
    for vowel, rows in groups.items():
        if _has_both_kinds(continuous := joins.continuous[rows]):
            percents[vowel] = Roc.of(scores[rows], continuous).percent_at()
            margins[vowel] = percent_margin(scores[rows], continuous, recordings[rows])
    return percents, margins
