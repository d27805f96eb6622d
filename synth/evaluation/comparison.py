"""The OCC paper's evaluation: how well does each cost tell good joins in vowels from bad ones?"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from costs import state
from costs.errors import UniselError
from costs.join_cost import JoinCost, edge_length, pairwise_costs
from costs.kernel import Array
from costs.phones import PHONE_IDS, PHONES, VOWELS
from costs.progress import Progress, silent
from costs.registry import blamed_on
from costs.roc import Roc
from synth.selection.edges import NaturalFrames, edges_at, examples
from voices.store.voice import Voice

#: Percentages of the training recordings, as in the paper's Table II.
CORPUS_SIZES = (100, 50, 20)
ALL_VOWELS = "all"
_HELD_OUT_EVERY = 4  # recordings
_SHORTEST_VOWEL = 0.06  # seconds, so that both frames lie inside it
_MOST_SEMITONES, _MOST_DECIBELS = 1, 2  # between the two sides of a splice
_MOST_EXAMPLES = 1000  # of each vowel
_FEWEST_OF_EACH_KIND = 10  # for a vowel to get a figure


class Joins(NamedTuple):
    """Joins from the first half of phone `left` to the second half of phone `right`."""

    left: Array
    right: Array
    continuous: Array


@dataclass
class Comparison:
    #: TP % at 10% FP, by corpus size, cost, and vowel or `ALL_VOWELS`.
    percents: dict[int, dict[str, dict[str, float]]]
    curves: dict[str, Roc] = field(default_factory=dict)  # over all vowels, at full size
    failures: dict[str, str] = field(default_factory=dict)  # by cost


def compare(
    voice: Voice, costs: Mapping[str, JoinCost], joins: Joins, progress: Progress = silent
) -> Comparison:
    """Score `joins` with each cost, fitted on the vowels of recordings that they do not use."""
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

    result = Comparison({size: {} for size in CORPUS_SIZES})
    for name, cost in progress(costs.items(), "comparing", len(costs)):
        try:
            for size in CORPUS_SIZES:
                training = np.isin(recordings, unused[: -(-len(unused) * size // 100)])
                with blamed_on(name):
                    length = edge_length(cost, voice.sample_rate)
                    natural = NaturalFrames(voice, training & _vowels(voice), length)
                    curves = _curves(voice, state.restore(cost, state.learn(cost, natural)), joins)
                result.percents[size][name] = {v: roc.percent_at() for v, roc in curves.items()}
                result.curves.setdefault(name, curves[ALL_VOWELS])
        except UniselError as error:
            result.failures[name] = str(error)
    return result


def natural_and_spliced(voice: Voice) -> Joins:
    """Stand in for listeners: call natural joins continuous, and splices discontinuous."""
    lengths = np.diff(voice.phone_starts) / voice.sample_rate
    left, right = splices(voice, lengths >= _SHORTEST_VOWEL)
    return Joins(np.tile(left, 2), np.append(left, right), np.repeat([True, False], len(left)))


def splices(voice: Voice, allowed: Array) -> tuple[Array, Array]:
    """Pair each allowed vowel of every fourth recording with another of like pitch and energy."""
    held_out = voice.phone_recordings % _HELD_OUT_EVERY == 0
    random, pairs = np.random.default_rng(0), []
    for numbers in examples(voice, allowed & held_out & _vowels(voice)).values():
        numbers = numbers[:_MOST_EXAMPLES]
        cuts = voice.phone_cuts[numbers]
        left, right = edges_at(voice, cuts, "left"), edges_at(voice, cuts, "right")
        with np.errstate(divide="ignore", invalid="ignore"):  # unvoiced sides are never alike
            alike = np.abs(12 * np.log2(left.f0[:, None] / right.f0)) <= _MOST_SEMITONES
        alike &= np.abs(left.energy[:, None] - right.energy) <= _MOST_DECIBELS
        np.fill_diagonal(alike, False)
        pairs += [
            (n, random.choice(numbers[row]))
            for n, row in zip(numbers, alike, strict=True)
            if row.any()
        ]
    left_phones, right_phones = np.array(pairs, int).reshape(-1, 2).T
    return left_phones, right_phones


def _vowels(voice: Voice) -> Array:
    return np.isin(voice.phone_ids, [PHONE_IDS[vowel] for vowel in VOWELS])


def _has_both_kinds(continuous: Array) -> bool:
    return min(continuous.sum(), (~continuous).sum()) >= _FEWEST_OF_EACH_KIND


def _curves(voice: Voice, cost: JoinCost, joins: Joins) -> dict[str, Roc]:
    vowels = np.array([phone.name for phone in PHONES])[voice.phone_ids[joins.left]]
    length = edge_length(cost, voice.sample_rate)
    scores, curves = np.empty(len(vowels)), {}
    for vowel in np.unique(vowels).tolist():
        own = vowels == vowel
        left = cost.embed(edges_at(voice, voice.phone_cuts[joins.left[own]], "left", length))
        right = cost.embed(edges_at(voice, voice.phone_cuts[joins.right[own]], "right", length))
        scores[own] = pairwise_costs(
            partial(cost.discontinuity, phones=(vowel, vowel)), left, right
        )
        if _has_both_kinds(joins.continuous[own]):
            curves[vowel] = Roc.of(scores[own], joins.continuous[own])
    return {**curves, ALL_VOWELS: Roc.of(scores, joins.continuous)}
