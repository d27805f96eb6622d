"""The lattice: for each half-phone to be spoken, a column of the best units that could say it."""

from typing import NamedTuple

import numpy as np

from costs.kernel import Array, kernel
from synth.selection.target_cost import Candidates

# Times the dearest cost. It is not infinite, so that a phone whose every unit is banned is spoken.
_BANNED = 100


class Lattice(NamedTuple):
    """Column t has `sizes[t]` candidates, at the start of row t of the other arrays."""

    units: Array
    target_costs: Array
    sizes: Array


def build_lattice(
    candidates: Candidates, costs: Array, join_costs: Array, most: int, banned_ranks: Array
) -> Lattice:
    """Keep the `most` best of each column's candidates, by their target `costs`.

    A unit counts for more if its neighbour in the recording suits the next column or the last,
    since that spares a join. `join_costs` has a guess at each step's.
    """
    index, windows = candidates.index, candidates.windows
    if len(banned_ranks):
        costs = costs.copy()  # the array is the plug-in's
        ban = _BANNED * (np.ptp(costs) + join_costs.max() + 1)
    for rank in banned_ranks:
        starts, ends = windows.T
        columns = np.flatnonzero((starts <= rank) & (rank < ends))
        costs[columns, rank - starts[columns]] += ban
    merits = _with_neighbours(costs, windows, index.neighbours, join_costs)
    return Lattice(*_keep_best(merits, costs, windows, index.units, most))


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
