"""Ranking join costs by the speech that they lead to."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.builtin.spectral import NoSpectrum
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from synth.evaluation.contenders import Contenders, make_contenders, report_failures
from synth.evaluation.roughness import Roughness, heard_joins
from synth.evaluation.scorer import Scorer, ScorerFault
from synth.selection.builtin_targets import DEFAULT_TARGET_COST
from synth.selection.target_cost import TargetCost
from synth.selection.weights import Pruning, Weights
from synth.synthesizer import Synthesizer

BASELINE = "none"
#: Model-written, and not among those that the built-in voices recorded.
SENTENCES = Path(__file__).with_name("sentences.txt")


class Estimate(NamedTuple):
    value: float
    margin: float  # half the width of the 95% interval; infinite for a single sentence


class Rate(NamedTuple):
    """A ratio of two sums, such as joins per second. Each array has an item per sentence."""

    amounts: Array
    per: Array

    @property
    def value(self) -> float:
        return float(self.amounts.sum() / self.per.sum())

    def estimate(self) -> Estimate:
        return Estimate(self.value, _margin(self._errors()))

    def change_from(self, baseline: Rate) -> Estimate:
        """Subtract a rate on the same sentences. Pairing them makes the margin smaller."""
        return Estimate(self.value - baseline.value, _margin(self._errors() - baseline._errors()))

    def _errors(self) -> Array:
        # How far each sentence pulls the ratio, to first order: the "delta method".
        return (self.amounts - self.value * self.per) / self.per.mean()


def _margin(errors: Array) -> float:
    from scipy import stats

    if len(errors) < 2:
        return np.inf
    return float(stats.t.ppf(0.975, len(errors) - 1) * errors.std(ddof=1) / np.sqrt(len(errors)))


@dataclass
class SpeechComparison:
    sentences: int  # how many lines each cost spoke
    figures: dict[str, dict[str, Estimate]]  # by cost, from the smoothest down, and by measure
    changes: dict[str, dict[str, Estimate]]  # the same, less the baseline's
    failures: dict[str, str]  # the message of each cost that broke


def compare_speech(
    join_costs: Contenders = None,
    voice: str | os.PathLike[str] | None = None,
    *,
    lines: Iterable[str] | None = None,
    scorer: str | Callable[..., float] | None = None,
    target_cost: str | TargetCost = DEFAULT_TARGET_COST,
    weights: Weights = Weights(),  # noqa: B008 (it is frozen)
    pruning: Pruning = Pruning(),  # noqa: B008
    progress: Progress = silent,
) -> SpeechComparison:
    """Speak `lines` with each cost and with "none", as `unisel costs compare --speech` does.

    `join_costs` is a list of names or instances, or a dict of those by title; by default, all
    that are installed. `lines` are 100 built-in sentences unless given. `scorer` is called with
    each line's (samples,) float32 audio and its sample rate. The rest is as for a `Synthesizer`.

    `figures[cost][measure]` has a `value` and its 95% `margin`, and `changes` has the differences
    from "none". Pauses count neither as seconds nor as units. The measures are:

    - "rough_joins": joins a second that are rougher than natural speech. Lower is better.
    - "joins_per_s": all joins a second.
    - "units_differing": the share of units, from 0 to 1, that are not those which "none" chose.
    - "score": the mean of the scorer's numbers, if there is a scorer.

    >>> result = compare_speech(["euclidean"], lines=["Mind the gap.", "Tea is ready."])
    >>> sorted(result.figures)
    ['euclidean', 'none']
    >>> result.figures["none"]["units_differing"]
    Estimate(value=0.0, margin=0.0)
    """
    costs, failures = make_contenders(join_costs)
    if BASELINE in costs and type(costs.pop(BASELINE)) is not NoSpectrum:
        raise UniselError(f"the title {BASELINE} is the baseline's: give your cost another")
    if lines is None:
        lines = SENTENCES.read_text(encoding="utf-8")
    given = lines.splitlines() if isinstance(lines, str) else lines
    if not (texts := [line for line in given if line.strip()]):
        raise UniselError("there is nothing to say: give at least one line")
    score = None if scorer is None else Scorer(scorer)
    synthesizer = partial(
        Synthesizer, voice, target_cost=target_cost, weights=weights, pruning=pruning
    )
    plain = synthesizer(BASELINE, progress=progress)
    roughness = Roughness(plain.voice, progress)
    baseline_units: dict[str, Array] = {}  # by text; the baseline speaks first

    def measures(tts: Synthesizer, text: str) -> dict[str, tuple[float, float]]:
        """Return each measure's amount in one line, and what that is divided by."""
        speech = tts.synthesize(text)
        sentences = speech.timeline.sentences
        seconds = sum(np.diff(s.offsets)[~s.is_pause].sum() for s in sentences) / tts.sample_rate
        units = np.concatenate([s.selection.units[~s.is_pause] for s in sentences])
        differing = units != baseline_units.setdefault(text, units)
        return {
            "rough_joins": (roughness.count(speech), seconds),
            "joins_per_s": (sum(len(heard_joins(s)) for s in sentences), seconds),
            "units_differing": (differing.sum(), len(units)),
            **({"score": (score(speech), 1)} if score else {}),
        }

    def rates_of(name: str, tts: Synthesizer) -> dict[str, Rate]:
        rows = [measures(tts, t) for t in progress(texts, f"speaking with {name}", len(texts))]
        return {measure: Rate(*np.transpose([row[measure] for row in rows])) for measure in rows[0]}

    # What fails here is the fault of the text, the voice or the settings, and ends the comparison.
    rates = {BASELINE: rates_of(BASELINE, plain)}
    for name, cost in costs.items():
        try:
            rates[name] = rates_of(name, synthesizer(cost, progress=progress))
        except ScorerFault:
            raise
        except UniselError as error:
            failures[name] = str(error)
    if failures:
        report_failures(failures, survivors=len(rates) - 1)

    figures, changes = {}, {}
    for name in sorted(rates, key=lambda name: rates[name]["rough_joins"].value):
        figures[name] = {m: rate.estimate() for m, rate in rates[name].items()}
        changes[name] = {m: rate.change_from(rates[BASELINE][m]) for m, rate in rates[name].items()}
    return SpeechComparison(len(texts), figures, changes, failures)
