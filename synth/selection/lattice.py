"""The lattice: for each half-phone to be spoken, a column of the best units that could say it."""

from typing import Any, NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes
from synth.selection.target_cost import Candidates

# Times the dearest cost. It is not infinite, so that a phone whose every unit is banned is spoken.
_BANNED = 100
_DEAREST_BAN = 1e36  # which float32 can still add to
_WIDTH = 64  # lanes
_RANKS_IN_A_LINE = 16  # of the processor's cache


class Lattice(NamedTuple):
    """Column t has `sizes[t]` candidates, at the start of row t of the other arrays.

    The rest of a row of `target_costs` is infinite.
    """

    units: Array
    target_costs: Array
    sizes: Array


class _Good(NamedTuple):
    """In each column, the units that could beat the best one there by sparing a join."""

    places: Array  # in the column's window, at the start of its row
    counts: Array
    bests: Array  # each column's lowest cost


def build_lattice(
    candidates: Candidates,
    costs: Array,
    join_costs: Array,
    most: int,
    banned_ranks: list[int],
) -> Lattice:
    """Keep the `most` best of each column's candidates, by their target `costs`.

    A unit counts for more if its neighbour in the recording suits the next column or the last,
    since that spares a join. `join_costs` has a guess at each step's.
    """
    index, windows = candidates.index, candidates.windows
    if banned_ranks:
        costs = costs.copy()  # the array is the plug-in's
        ban = min(_BANNED * (float(np.ptp(costs)) + float(join_costs.max()) + 1), _DEAREST_BAN)
    for rank in banned_ranks:
        starts, ends = windows.T
        holding = np.flatnonzero((starts <= rank) & (rank < ends))
        costs[holding, rank - starts[holding]] += ban
    columns = len(costs)
    row = np.empty(lanes.padded(costs.shape[1] + 1, _WIDTH), np.float32)  # with one to spare
    good = _Good(
        np.empty((columns, len(row)), np.int32),
        np.empty(columns, int),
        np.empty(columns, np.float32),
    )
    _find_good(costs, windows, join_costs, row, *good)
    lattice = Lattice(
        np.zeros((columns, most), np.int32),
        np.full((columns, most), np.inf, np.float32),
        np.empty(columns, int),
    )
    room = row, np.empty(len(row), np.int32)
    _keep_best(costs, windows, join_costs, index.units, index.neighbours, good, *room, lattice)
    return lattice


@bare_kernel
def _find_good(
    costs: Array,
    windows: Array,
    join_costs: Array,
    row: Array,
    places: Array,
    counts: Array,
    bests: Array,
) -> None:
    for t in range(len(costs)):
        bests[t] = _copy_row(costs[t, : windows[t, 1] - windows[t, 0]], row)
        dearest = max(join_costs[max(t - 1, 0)], join_costs[min(t, len(join_costs) - 1)])
        counts[t] = _places_up_to(row, bests[t] + dearest, places[t])


@bare_kernel
def _keep_best(
    costs: Array,
    windows: Array,
    join_costs: Array,
    units: Array,
    neighbours: Array,
    good: _Good,
    merits: Array,
    places: Array,
    lattice: Lattice,
) -> None:
    columns, most = lattice.units.shape
    for t in range(columns):
        start, size = windows[t, 0], windows[t, 1] - windows[t, 0]
        _copy_row(costs[t, :size], merits)
        coming = windows[min(t + 2, columns - 1)]  # is fetched meanwhile
        for rank in range(coming[0], coming[1], _RANKS_IN_A_LINE):
            lanes.prefetch(neighbours, (0, rank))
            lanes.prefetch(neighbours, (1, rank))
            lanes.prefetch(units, rank)
        for other in range(t - 1 if t else 1, min(t + 2, columns), 2):
            # Take off what a natural neighbour there would save, against a join to the best unit.
            joined = good.bests[other] + join_costs[min(t, other)]
            ranks = neighbours[1 if other < t else 0, windows[other, 0] :]
            for k in range(good.counts[other]):
                i = np.uintp(good.places[other, k])
                place = min(np.uintp(ranks[i] - start), np.uintp(size))  # or beyond the window
                merits[place] -= max(joined - costs[other, i], np.float32(0))

        sure, limit, spare = _threshold(merits, size, most)
        kept = 0  # all that are below `sure`, and as many `spare` ones as there is room for
        for i in places[: _places_up_to(merits, limit, places)]:
            if i < size and kept < most and (merits[i] < sure or spare > 0):
                spare -= merits[i] >= sure
                lattice.units[t, kept] = units[start + i]
                lattice.target_costs[t, kept] = costs[t, i]
                kept += 1
        lattice.sizes[t] = kept


@bare_kernel
def _copy_row(costs: Array, row: Array) -> Any:
    # The rest of `row` becomes infinite. Returns the lowest cost.
    for i in range(len(costs)):
        row[i] = costs[i]
    for i in range(len(costs), len(row)):
        row[np.uintp(i)] = np.inf
    lowest = lanes.full(_WIDTH, np.inf)
    for i in range(0, len(costs), _WIDTH):
        lowest = lanes.minimum(lowest, lanes.load(row, i, _WIDTH))
    return lanes.lowest(lowest)


@bare_kernel
def _threshold(values: Array, size: int, count: int) -> tuple[Any, Any, int]:
    # Bisect for two close values: at most `count` lie below one, and at least that up to the other.
    # Also returns how many must be taken of those between them, which tie.
    lows = negated_highs = lanes.full(_WIDTH, np.inf)
    for i in range(0, size, _WIDTH):
        some = lanes.load(values, i, _WIDTH)
        lows = lanes.minimum(lows, some)
        negated_highs = lanes.minimum(negated_highs, lanes.where(some < np.inf, 0 - some, np.inf))
    low, high, spare = lanes.lowest(lows), -lanes.lowest(negated_highs), count
    middle = np.float32(0.875) * low + np.float32(0.125) * high  # the best few lie near the lowest
    if not low < middle < high:
        middle = np.float32(0.5) * low + np.float32(0.5) * high
    while size > count and low < middle < high:  # until no float32 lies between the two
        below = 0
        for i in range(0, size, _WIDTH):
            below += lanes.count(lanes.load(values, i, _WIDTH) < middle)
        if below == count:
            return middle, middle, 0
        low, high, spare = (middle, high, count - below) if below < count else (low, middle, spare)
        middle = np.float32(0.5) * low + np.float32(0.5) * high
    return low, high, spare


@bare_kernel
def _places_up_to(values: Array, limit: float, places: Array) -> int:
    # Lists where the values are at most `limit`, and returns how many are.
    count = 0
    for first in range(0, len(values), _WIDTH):
        found = lanes.bits(lanes.load(values, first, _WIDTH) <= limit)
        while found:
            places[np.uintp(count)] = first + lanes.first_bit(found)
            count, found = count + 1, found & (found - 1)
    return count
