"""The target costs that come with unisel, and all target costs by name."""

from functools import lru_cache

import numpy as np

from costs.kernel import Array, kernel
from costs.registry import Registry
from synth.selection.target_cost import Candidates, TargetCost, Targets
from synth.selection.unit_index import STEPS, SYMBOLS
from synth.selection.weights import Weights
from voices.store.units import MEASURES


class Context(TargetCost):
    """A cost for each way in which a unit's context differs from the target's."""

    def matrix(self, targets: Targets, candidates: Candidates) -> Array:
        costs = np.zeros(candidates.shape, np.float32)
        weights, symbols = _symbol_weights(targets.weights), candidates.index.symbols
        _add_mismatches(costs, candidates.windows, targets.symbols, weights, symbols)
        return costs


class Predicted(Context):
    """The context cost, and how far a unit's sound is from what the target model predicts."""

    def matrix(self, targets: Targets, candidates: Candidates) -> Array:
        costs = super().matrix(targets, candidates)
        weights, index, windows = targets.weights, candidates.index, candidates.windows
        factors, shifts = _exaggeration(weights)
        wanted = (targets.means * factors + shifts) * STEPS
        precisions = _measure_weights(weights) / (targets.variances * STEPS**2)
        _add_errors(costs, windows, wanted, precisions, index.measures)
        _add_penalties(costs, windows, float(weights.ambiguity), index.ambiguities)
        return costs


DEFAULT_TARGET_COST = "predicted"
TARGET_COSTS: Registry[TargetCost] = Registry(
    "target cost", TargetCost, "unisel.target_costs", {"predicted": Predicted, "context": Context}
)


@lru_cache
def _exaggeration(weights: Weights) -> tuple[Array, Array]:
    """Return the factor on each predicted measure, and what is then added to it."""
    contrasts = {
        "spectrum": weights.contrast,
        "energy": weights.energy_contrast,
        "pitch": weights.pitch_contrast,
    }
    factors = [contrasts.get(_weight_name(measure), 1) for measure in MEASURES]
    shifts = [weights.lengthening if name == "duration" else 0 for name in MEASURES]
    return np.array(factors, np.float32), np.array(shifts, np.float32)


@lru_cache
def _measure_weights(weights: Weights) -> Array:
    """Share each weight among the measures that it stands for."""
    names = [_weight_name(measure) for measure in MEASURES]
    return np.array([getattr(weights, name) / names.count(name) for name in names], np.float32)


def _weight_name(measure: str) -> str:
    where, _, quantity = measure.rpartition("_")
    if quantity.startswith("mfcc"):
        return "spectrum" if where == "mean" else "transition"
    return quantity


@lru_cache
def _symbol_weights(weights: Weights) -> Array:
    by_symbol = {
        "phone": 0,  # all of a column's candidates have the same phone and half
        "half": 0,
        "partner_phone": weights.partner,
        "partner_manner": weights.partner,
        "partner_place": weights.partner_place,
        **dict.fromkeys(("far_phone", "far_manner", "far_place"), weights.far_neighbour / 3),
        "stress": weights.stress,
        "place_in_syllable": weights.place_in_syllable,
        "phones_before_in_word": weights.word_start,
        "phones_after_in_word": weights.word_end,
        "word_class": weights.function_word,
        "syllables_after_in_phrase": weights.phrase_end,
        "syllables_before_in_phrase": weights.phrase_start,
        "ending": weights.punctuation,
        "after_s": weights.after_s,
    }
    return np.array([by_symbol[name] for name in SYMBOLS], np.float32)


@kernel
def _add_penalties(costs: Array, windows: Array, weight: float, penalties: Array) -> None:
    for t in range(len(windows)):
        row, values = costs[t], penalties[windows[t, 0] : windows[t, 1]]
        for i in range(len(values)):
            row[i] += weight * values[i]


@kernel
def _add_mismatches(
    costs: Array, windows: Array, wanted: Array, weights: Array, symbols: Array
) -> None:
    for t in range(len(windows)):
        row, start, end = costs[t], windows[t, 0], windows[t, 1]
        for k in range(len(symbols)):
            symbol, weight, have = wanted[t, k], weights[k], symbols[k, start:end]
            for i in range(len(have) if weight else 0):
                row[i] += weight if have[i] != symbol else np.float32(0)


@kernel
def _add_errors(
    costs: Array, windows: Array, wanted: Array, precisions: Array, measures: Array
) -> None:
    for t in range(len(windows)):
        row, start, end = costs[t], windows[t, 0], windows[t, 1]
        for k in range(0, len(measures), 2):  # there is an even number, and pairs spare stores
            one, other = measures[k, start:end], measures[k + 1, start:end]
            one_mean, one_weight = wanted[t, k], precisions[t, k]
            other_mean, other_weight = wanted[t, k + 1], precisions[t, k + 1]
            for i in range(len(one)):
                row[i] += (
                    one_weight * (np.float32(one[i]) - one_mean) ** 2
                    + other_weight * (np.float32(other[i]) - other_mean) ** 2
                )
