"""The target costs that come with unisel, and all target costs by name.

The default one is a sum, for a unit and the place in a sentence that it might take:

      the weight of each symbol in which their contexts differ
    + the weight of ambiguity * how easily the unit could be taken for another phone
    + for each measure, its weight * (the unit's - the predicted) ** 2 / the predicted variance
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes
from costs.plugins.registry import Registry
from synth.selection.target_cost import Candidates, TargetCost, Targets
from synth.selection.unit_index import BLOCK, STEPS, SYMBOLS, Blocks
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


class _Wanted(NamedTuple):
    """A sentence's targets and weights, as the kernel takes them."""

    symbols: Array  # (columns, symbols)
    symbol_weights: Array
    ambiguity_weight: float
    slopes: Array  # (columns, measures)
    offsets: Array


def _costs(
    targets: Targets, candidates: Candidates, slopes: Array, offsets: Array, ambiguity: float
) -> Array:
    symbol_weights = _symbol_weights(targets.weights)
    wanted = _Wanted(targets.symbols, symbol_weights, float(ambiguity), slopes, offsets)
    costs = np.empty(candidates.shape, np.float32)
    # This holds the blocks that a window touches.
    scratch = np.zeros(costs.shape[1] + 2 * BLOCK, np.float32)
    _scan(costs, candidates.windows, candidates.index.blocks, wanted, scratch)
    return costs


@bare_kernel
def _block_costs(blocks: Blocks, block: int, wanted: _Wanted, t: int, coming: int) -> Array:
    """Return the costs in column t of one block of units, each in a lane of its own.

    Meanwhile, the block `coming` is fetched from memory for the next column.
    """
    lanes.prefetch(blocks.ambiguities, (coming, 0, 0))
    context = wanted.ambiguity_weight * lanes.load(blocks.ambiguities, (block, 0, 0), BLOCK)
    for k in range(_SYMBOL_COUNT):
        lanes.prefetch(blocks.symbols, (coming, k, 0))
        differs = lanes.load(blocks.symbols, (block, k, 0), BLOCK) != wanted.symbols[t, k]
        context = lanes.where(differs, context + wanted.symbol_weights[k], context)
    # The even and odd measures are summed apart, so that neither sum waits for the other.
    evens = odds = lanes.full(BLOCK, 0)
    for pair in range(wanted.slopes.shape[1] // 2):
        lanes.prefetch(blocks.measures, (coming, 2 * pair, 0))
        even = _error(blocks, block, wanted, t, 2 * pair)
        odd = _error(blocks, block, wanted, t, 2 * pair + 1)
        evens, odds = evens + even * even, odds + odd * odd
    return context + evens + odds


@bare_kernel
def _error(blocks: Blocks, block: int, wanted: _Wanted, t: int, k: int) -> Array:
    measures = lanes.load(blocks.measures, (block, k, 0), BLOCK)
    return measures * wanted.slopes[t, k] + wanted.offsets[t, k]


@bare_kernel
def _scan(costs: Array, windows: Array, blocks: Blocks, wanted: _Wanted, scratch: Array) -> None:
    """Score all the blocks that each column's window touches, and keep the window's part."""
    for t in range(len(windows)):
        start, end = windows[t, 0], windows[t, 1]
        first, next_first = start // BLOCK, windows[min(t + 1, len(windows) - 1), 0] // BLOCK
        for i in range((end + BLOCK - 1) // BLOCK - first):
            lanes.store(
                scratch, i * BLOCK, _block_costs(blocks, first + i, wanted, t, next_first + i)
            )
        own = scratch[start - first * BLOCK : end - first * BLOCK]
        row, padding = costs[t], costs[t, len(own) :]
        for i in range(len(own)):
            row[i] = own[i]
        for i in range(len(padding)):
            padding[i] = own[-1]


@lru_cache
def _exaggeration(weights: Weights) -> tuple[Array, Array]:
    """Return the factor on each predicted measure, and what is then added to it."""
    contrasts = {"spectrum": weights.contrast, "energy": weights.energy_contrast}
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
