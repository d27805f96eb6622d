"""The target cost, and the choice of each column's candidates by it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from costs.kernel import Array, kernel
from synth.selection.unit_index import POSITIONS, STEPS, SYMBOLS, UnitIndex, half_symbols
from synth.selection.weights import Pruning, Weights
from voices.store.units import MEASURES
from voices.store.voice import Voice

# Predictions are held to these, so that costs stay finite whatever a voice's model gives.
_LARGEST_MEAN = 100
_LOG_VARIANCES = (-4.0, 4.0)
_BANNED = 10_000  # not infinite, so that a phone whose every unit is banned is still spoken


class Targets(NamedTuple):
    """One row for each half-phone to be spoken."""

    symbols: Array
    means: Array  # standardised measures
    precisions: Array  # the weight of each measure's squared error
    windows: Array  # the ranks to scan


class Lattice(NamedTuple):
    """Column t has `sizes[t]` candidates, at the start of row t of the other arrays."""

    units: Array
    target_costs: Array
    sizes: Array


class TargetCost:
    def __init__(
        self, voice: Voice, weights: Weights, pruning: Pruning, banned: Sequence[int] = ()
    ) -> None:
        self._model = voice.model
        self._index = UnitIndex.of(voice)
        self._pruning = pruning
        self._banned = np.flatnonzero(np.isin(self._index.units, banned))  # as ranks
        self._contrast = np.array([weights.contrast if "mfcc" in n else 1 for n in MEASURES], "f4")
        self.measure_weights = _measure_weights(weights)
        self.symbol_weights = _symbol_weights(weights)

    def targets(self, contexts: Array) -> Targets:
        """Predict the halves of a phone string, less the outer halves of its two end pauses."""
        symbols = half_symbols(contexts)
        means, log_variances = self._model.predict(contexts)
        means = (means * self._contrast).clip(-_LARGEST_MEAN, _LARGEST_MEAN)
        precisions = self.measure_weights * np.exp(-log_variances.clip(*_LOG_VARIANCES))
        windows = self._index.windows(symbols, self._pruning.scanned)
        return Targets(symbols[1:-1], means[1:-1], precisions[1:-1], windows[1:-1])

    def costs(self, targets: Targets) -> Array:
        """Return the cost of each rank in each column's window, from the row's start."""
        index, width = self._index, int(np.diff(targets.windows).max())
        in_steps = targets._replace(
            means=targets.means * STEPS, precisions=targets.precisions / STEPS**2
        )
        return _costs(*in_steps, self.symbol_weights, index.symbols, index.measures, width)

    def lattice(self, targets: Targets, join_penalties: Array) -> Lattice:
        """Keep each column's best units. One that spares a join to either side counts for more."""
        index, costs = self._index, self.costs(targets)
        for rank in self._banned:
            starts, ends = targets.windows.T
            columns = np.flatnonzero((starts <= rank) & (rank < ends))
            costs[columns, rank - starts[columns]] += _BANNED
        merits = _with_neighbours(costs, targets.windows, index.neighbours, join_penalties)
        most = self._pruning.candidates
        return Lattice(*_keep_best(merits, costs, targets.windows, index.units, most))


def _measure_weights(weights: Weights) -> Array:
    groups = [name.split("_")[-1] for name in MEASURES]
    groups = ["spectrum" if group.startswith("mfcc") else group for group in groups]
    return np.array([getattr(weights, group) / groups.count(group) for group in groups], np.float32)


def _symbol_weights(weights: Weights) -> Array:
    shares = {"phone": 0.0, **dict.fromkeys(POSITIONS, weights.position)}
    shares |= dict.fromkeys(("phones_before_in_word", "phones_after_in_word"), weights.word_edge)
    shares |= {"stress": weights.stress, "after_s": weights.after_s}
    for who, weight in (("partner", weights.diphone_partner), ("far", weights.far_neighbour)):
        shares |= {f"{who}_{trait}": weight / 3 for trait in ("phone", "manner", "place")}
    return np.array([shares[name] for name in SYMBOLS], np.float32)


@kernel
def _costs(
    symbols: Array,
    means: Array,
    precisions: Array,
    windows: Array,
    symbol_weights: Array,
    unit_symbols: Array,
    unit_measures: Array,
    width: int,
) -> Array:
    costs = np.zeros((len(windows), width), np.float32)
    for t in range(len(windows)):
        start, end = windows[t, 0], windows[t, 1]
        row = costs[t]
        for k in range(len(unit_symbols)):
            wanted, weight, have = symbols[t, k], symbol_weights[k], unit_symbols[k, start:end]
            for i in range(len(have)):
                row[i] += weight * np.float32(have[i] != wanted)
        for k in range(len(unit_measures)):
            mean, weight, values = means[t, k], precisions[t, k], unit_measures[k, start:end]
            for i in range(len(values)):
                row[i] += weight * (np.float32(values[i]) - mean) ** 2
    return costs


@kernel
def _with_neighbours(costs: Array, windows: Array, neighbours: Array, penalties: Array) -> Array:
    # Subtract what a unit's natural neighbours would save against a join to the best unit there.
    merits = costs.copy()
    for t in range(len(costs)):
        size, best = windows[t, 1] - windows[t, 0], np.inf
        for i in range(size):
            best = min(best, costs[t, i])
        for side in range(2):
            other = t - 1 + 2 * side
            if 0 <= other < len(costs):
                joined = best + penalties[min(t, other)]
                ranks = neighbours[side, windows[t, 0] : windows[t, 1]]
                start, end = windows[other, 0], windows[other, 1]
                for i in range(size):
                    if costs[t, i] < joined and start <= ranks[i] < end:
                        merits[other, ranks[i] - start] -= joined - costs[t, i]
    return merits


@kernel
def _keep_best(
    merits: Array, costs: Array, windows: Array, units: Array, most: int
) -> tuple[Array, Array, Array]:
    kept_units = np.zeros((len(costs), most), np.int32)
    kept_costs = np.zeros((len(costs), most), np.float32)
    sizes = np.zeros(len(costs), np.int64)
    for t in range(len(costs)):
        start, row = windows[t, 0], merits[t, : windows[t, 1] - windows[t, 0]]
        sure, limit = _threshold(row, most)
        spare = most
        for i in range(len(row)):
            spare -= row[i] < sure
        for i in range(len(row)):
            if row[i] <= limit and (row[i] < sure or spare > 0):
                spare -= row[i] >= sure
                kept_units[t, sizes[t]], kept_costs[t, sizes[t]] = units[start + i], costs[t, i]
                sizes[t] += 1
    return kept_units, kept_costs, sizes


@kernel
def _threshold(values: Array, count: int) -> tuple[float, float]:
    # Bisect for two close values: at most `count` lie below one, and at least that up to the other.
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    for _ in range(24):
        middle, below = np.float32(0.5) * (low + high), np.int32(0)
        for i in range(len(values)):
            below += values[i] < middle
        if below == count:
            return middle, middle
        low, high = (middle, high) if below < count else (low, middle)
    return low, high
