"""The lattice: for each half-phone to be spoken, a column of the best units that could say it."""

from typing import Any, NamedTuple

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
    merits, good = costs.copy(), np.empty(costs.shape[1] + 1, np.uint32)
    for t in range(len(costs)):
        row = costs[t, : windows[t, 1] - windows[t, 0]]
        best, _ = _extremes(row)
        dearest = max(penalties[max(t - 1, 0)], penalties[min(t, len(penalties) - 1)])
        count = _places_up_to(row, best + dearest, good)
        for side in range(2):
            other = t - 1 + 2 * side
            if 0 <= other < len(costs):
                joined = best + penalties[min(t, other)]
                ranks = neighbours[side, windows[t, 0] : windows[t, 1]]
                start, end = windows[other, 0], windows[other, 1]
                for i in good[:count]:
                    if start <= ranks[i] < end:
                        merits[other, ranks[i] - start] -= max(joined - row[i], np.float32(0))
    return merits


@kernel
def _keep_best(
    merits: Array, costs: Array, windows: Array, units: Array, most: int
) -> tuple[Array, Array, Array]:
    kept_units = np.zeros((len(costs), most), np.int32)
    kept_costs = np.zeros((len(costs), most), np.float32)
    sizes, good = np.zeros(len(costs), np.int64), np.empty(costs.shape[1] + 1, np.uint32)
    for t in range(len(costs)):
        start, row = windows[t, 0], merits[t, : windows[t, 1] - windows[t, 0]]
        sure, limit = _threshold(row, most)
        places = good[: _places_up_to(row, limit, good)]
        spare, size = most, 0  # the room that is left for those that tie
        for i in places:
            spare -= row[i] < sure
        for i in places:
            if row[i] < sure or spare > 0:
                spare -= row[i] >= sure
                kept_units[t, size], kept_costs[t, size] = units[start + i], costs[t, i]
                size += 1
        sizes[t] = size
    return kept_units, kept_costs, sizes


@kernel
def _threshold(values: Array, count: int) -> tuple[Any, Any]:
    # Bisect for two close values: at most `count` lie below one, and at least that up to the other.
    low, high = _extremes(values)
    for probe in range(24):
        share = np.float32(0.5 if probe else 0.125)  # the best few lie near the lowest
        middle, below = low + share * (high - low), np.int32(0)
        for i in range(len(values)):
            below = np.int32(below + np.int32(values[i] < middle))
        if below == count:
            return middle, middle
        low, high = (middle, high) if below < count else (low, middle)
    return low, high


@kernel
def _places_up_to(values: Array, limit: float, places: Array) -> int:
    # Lists where the values are at most `limit`, with no branch that would be mispredicted.
    count = np.uintp(0)
    for i in range(len(values)):
        places[count] = i
        count += np.uintp(values[i] <= limit)
    return np.int64(count)  # type: ignore[return-value]


@kernel
def _extremes(values: Array) -> tuple[Any, Any]:
    # Floats sort as their bits do, once those of the negative ones are flipped. Only a minimum of
    # integers vectorises.
    bits, flip = values.view(np.int32), np.int32(0x7FFFFFFF)
    low, high = flip, np.int32(~flip)
    for i in range(len(bits)):
        key = np.int32(bits[i] ^ flip if bits[i] < 0 else bits[i])
        low, high = min(low, key), max(high, key)
    low, high = (
        np.int32(low ^ flip if low < 0 else low),
        np.int32(high ^ flip if high < 0 else high),
    )
    return low.view(np.float32), high.view(np.float32)
