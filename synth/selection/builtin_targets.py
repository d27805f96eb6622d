"""The target costs that come with unisel, and all target costs by name."""

from functools import lru_cache

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes
from costs.plugins.registry import Registry
from synth.selection.target_cost import Candidates, TargetCost, Targets
from synth.selection.unit_index import BLOCK, STEPS, SYMBOLS
from synth.selection.weights import Weights
from voices.store.units import MEASURES

_SYMBOL_COUNT = len(SYMBOLS)


class Context(TargetCost):
    """A cost for each way in which a unit's context differs from the target's."""

    def matrix(self, targets: Targets, candidates: Candidates) -> Array:
        no_measures = np.zeros((len(targets.symbols), 0), np.float32)
        return _costs(targets, candidates, no_measures, no_measures, ambiguity=0)


class Predicted(TargetCost):
    """The context cost, and how far a unit's sound is from what the target model predicts."""

    def matrix(self, targets: Targets, candidates: Candidates) -> Array:
        weights = targets.weights
        factors, shifts = _exaggeration(weights)
        # weight * (measure - wanted) ** 2 is worked out as (slope * measure + offset) ** 2.
        roots = np.sqrt(_measure_weights(weights) / targets.variances)
        slopes, offsets = roots * (1 / STEPS), -roots * (targets.means * factors + shifts)
        return _costs(targets, candidates, slopes, offsets, weights.ambiguity)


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


def _costs(
    targets: Targets, candidates: Candidates, slopes: Array, offsets: Array, ambiguity: float
) -> Array:
    costs, index = np.empty(candidates.shape, np.float32), candidates.index
    by_symbol = index.symbols, targets.symbols, _symbol_weights(targets.weights)
    by_measure = index.measures, slopes, offsets
    by_ambiguity = index.ambiguities, float(ambiguity)
    room = np.zeros(costs.shape[1] + 2 * BLOCK, np.float32)  # for the blocks that a window touches
    _scan(costs, candidates.windows, *by_symbol, *by_measure, *by_ambiguity, room)
    return costs


@bare_kernel
def _scan(
    costs: Array,
    windows: Array,
    symbols: Array,
    wanted_symbols: Array,
    symbol_weights: Array,
    measures: Array,
    slopes: Array,
    offsets: Array,
    ambiguities: Array,
    ambiguity_weight: float,
    found: Array,
) -> None:
    for t in range(len(windows)):
        first, skipped = divmod(windows[t, 0], BLOCK)
        coming = windows[min(t + 1, len(windows) - 1), 0] // BLOCK  # is fetched meanwhile
        for i in range((windows[t, 1] + BLOCK - 1) // BLOCK - first):
            block = first + i
            lanes.prefetch(ambiguities, (coming + i, 0, 0))
            context = ambiguity_weight * lanes.load(ambiguities, (block, 0, 0), BLOCK)
            for k in range(_SYMBOL_COUNT):
                lanes.prefetch(symbols, (coming + i, k, 0))
                differs = lanes.load(symbols, (block, k, 0), BLOCK) != wanted_symbols[t, k]
                context = lanes.where(differs, context + symbol_weights[k], context)
            sound = other_sound = lanes.full(BLOCK, 0)  # two sums need not wait for each other
            for pair in range(slopes.shape[1] // 2):  # there is an even number
                k = 2 * pair
                lanes.prefetch(measures, (coming + i, k, 0))
                one = lanes.load(measures, (block, k, 0), BLOCK) * slopes[t, k] + offsets[t, k]
                other = lanes.load(measures, (block, k + 1, 0), BLOCK)
                other = other * slopes[t, k + 1] + offsets[t, k + 1]
                sound, other_sound = sound + one * one, other_sound + other * other
            lanes.store(found, i * BLOCK, context + sound + other_sound)
        size = windows[t, 1] - windows[t, 0]
        for i in range(size):
            costs[t, i] = found[np.uintp(skipped + i)]  # unsigned, to spare the test for below 0
        for i in range(size, costs.shape[1]):  # a short row repeats its last candidate
            costs[t, np.uintp(i)] = found[skipped + size - 1]
