"""The target costs that come with unisel, and all target costs by name."""

from functools import lru_cache

import numpy as np

from costs.kernel import Array, kernel
from costs.registry import Registry
from synth.selection.target_cost import Candidates, TargetCost, Targets
from synth.selection.unit_index import POSITIONS, STEPS, SYMBOLS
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
        wanted = targets.means * _contrasts(targets.weights) * STEPS
        precisions = _measure_weights(targets.weights) / STEPS**2 / targets.variances
        _add_errors(costs, candidates.windows, wanted, precisions, candidates.index.measures)
        return costs


DEFAULT_TARGET_COST = "predicted"
TARGET_COSTS: Registry[TargetCost] = Registry(
    "target cost", TargetCost, "unisel.target_costs", {"predicted": Predicted, "context": Context}
)


@lru_cache
def _contrasts(weights: Weights) -> Array:
    return np.array([weights.contrast if "mfcc" in name else 1 for name in MEASURES], np.float32)


@lru_cache
def _measure_weights(weights: Weights) -> Array:
    groups = [name.split("_")[-1] for name in MEASURES]
    groups = ["spectrum" if group.startswith("mfcc") else group for group in groups]
    return np.array([getattr(weights, group) / groups.count(group) for group in groups], np.float32)


@lru_cache
def _symbol_weights(weights: Weights) -> Array:
    shares = {"phone": 0.0, "half": 0.0, **dict.fromkeys(POSITIONS, weights.position)}
    shares |= dict.fromkeys(("phones_before_in_word", "phones_after_in_word"), weights.word_edge)
    shares |= {"stress": weights.stress, "after_s": weights.after_s}
    for who, weight in (("partner", weights.diphone_partner), ("far", weights.far_neighbour)):
        shares |= {f"{who}_{trait}": weight / 3 for trait in ("phone", "manner", "place")}
    return np.array([shares[name] for name in SYMBOLS], np.float32)


@kernel
def _add_mismatches(
    costs: Array, windows: Array, wanted: Array, weights: Array, symbols: Array
) -> None:
    for t in range(len(windows)):
        row = costs[t]
        for k in range(len(symbols)):
            symbol, weight, have = (
                wanted[t, k],
                weights[k],
                symbols[k, windows[t, 0] : windows[t, 1]],
            )
            for i in range(len(have)):
                row[i] += weight * np.float32(have[i] != symbol)


@kernel
def _add_errors(
    costs: Array, windows: Array, wanted: Array, precisions: Array, measures: Array
) -> None:
    for t in range(len(windows)):
        row = costs[t]
        for k in range(len(measures)):
            mean, weight = wanted[t, k], precisions[t, k]
            values = measures[k, windows[t, 0] : windows[t, 1]]
            for i in range(len(values)):
                row[i] += weight * (np.float32(values[i]) - mean) ** 2
