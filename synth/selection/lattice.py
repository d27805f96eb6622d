"""The lattice: for each half-phone to be spoken, a column of the best units that could say it.

Some hundreds of units get a target cost in each column, and only a few dozen enter the search.
The target cost alone would be a poor guide to which. A fair unit may be the better choice if its
neighbour in the recording suits the next column, because the two then need no join. So a unit's
*merit* is its target cost, less what its two neighbours would save:

    saving = max(best target cost in that column + a usual join's cost - the neighbour's cost, 0)

A column's candidates are a *window* of `UnitIndex`'s sorted units, in which a place is a *rank*.
"""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes
from synth.selection import rows
from synth.selection.target_cost import Candidates

# A ban is dear but finite, so that a phone can be spoken even if all of its units are banned.
_BAN = 100  # times the range of the other costs
_DEAREST_BAN = 1e36  # small enough that sums do not overflow float32
_BEFORE, _AFTER = range(2)  # the rows of `UnitIndex.neighbours`


class Lattice(NamedTuple):
    """Column t has `sizes[t]` candidates, at the start of row t of the other arrays.

    The rest of a row of `target_costs` is infinite.
    """

    units: Array
    target_costs: Array
    sizes: Array


def build_lattice(
    candidates: Candidates, costs: Array, usual_joins: Array, most: int, banned_ranks: list[int]
) -> Lattice:
    """Keep the `most` candidates of each column that have the lowest merits.

    `costs` are their target costs, and `usual_joins` has a guess at a join's cost for each step.
    """
    index, windows = candidates.index, candidates.windows
    if banned_ranks:
        costs = _with_bans(costs, windows, usual_joins, banned_ranks)
    columns, width = len(costs), lanes.padded(costs.shape[1], rows.LISTING_WIDTH)
    padded = np.empty((columns, width), np.float32)
    _pad(costs, windows, padded)
    lattice = Lattice(
        units=np.zeros((columns, most), np.int32),
        target_costs=np.full((columns, most), np.inf, np.float32),
        sizes=np.empty(columns, int),
    )
    merits, places = np.empty(width, np.float32), np.empty(width, np.int32)
    _keep_best(lattice, padded, windows, usual_joins, index.units, index.neighbours, merits, places)
    return lattice


@bare_kernel
def _keep_best(
    lattice: Lattice,
    costs: Array,
    windows: Array,
    usual_joins: Array,
    units: Array,
    neighbours: Array,
    merits: Array,
    places: Array,
) -> None:
    """Fill the lattice. `merits` and `places` are rows to work in."""
    columns, most = lattice.units.shape
    for t in range(columns):
        _fetch_ahead(windows[min(t + 2, columns - 1)], units, neighbours)
        start, end = windows[t, 0], windows[t, 1]
        rows.fill(merits, costs[t])
        own = merits[: end - start]
        if t > 0:
            successors = neighbours[_AFTER, windows[t - 1, 0] :]
            _subtract_savings(own, start, costs[t - 1], successors, usual_joins[t - 1], places)
        if t + 1 < columns:
            predecessors = neighbours[_BEFORE, windows[t + 1, 0] :]
            _subtract_savings(own, start, costs[t + 1], predecessors, usual_joins[t], places)

        lattice.sizes[t] = rows.list_lowest(merits, most, places)
        for k in range(lattice.sizes[t]):
            lattice.units[t, k] = units[start + places[k]]
            lattice.target_costs[t, k] = costs[t, places[k]]


@bare_kernel
def _subtract_savings(
    merits: Array, first_rank: int, other_costs: Array, ranks: Array, join: float, places: Array
) -> None:
    """Credit the neighbours of an adjacent column's good units. `ranks` says where those lie."""
    best_with_a_join = rows.lowest(other_costs) + join
    for i in places[: rows.list_up_to(other_costs, best_with_a_join, places)]:
        place = ranks[i] - first_rank
        if 0 <= place < len(merits):
            merits[place] -= max(best_with_a_join - other_costs[i], np.float32(0))


def _with_bans(costs: Array, windows: Array, usual_joins: Array, ranks: list[int]) -> Array:
    ban = min(_BAN * (float(np.ptp(costs)) + float(usual_joins.max()) + 1), _DEAREST_BAN)
    costs = costs.copy()  # the array is the plug-in's
    starts, ends = windows.T
    for rank in ranks:
        columns = np.flatnonzero((starts <= rank) & (rank < ends))
        costs[columns, rank - starts[columns]] += ban
    return costs


@bare_kernel
def _pad(costs: Array, windows: Array, padded: Array) -> None:
    for t in range(len(costs)):
        rows.fill(padded[t], costs[t, : windows[t, 1] - windows[t, 0]])


@bare_kernel
def _fetch_ahead(window: Array, units: Array, neighbours: Array) -> None:
    for rank in range(window[0], window[1], lanes.LINE_BYTES // units.itemsize):
        lanes.prefetch(neighbours, (_BEFORE, rank))
        lanes.prefetch(neighbours, (_AFTER, rank))
        lanes.prefetch(units, rank)
