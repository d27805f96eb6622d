"""Finding the lowest costs in a row, many at a time.

A row is float32, and is padded with infinity to a multiple of `WIDTH`. So whole lanes can be read
from it, and the padding is never chosen.
"""

from typing import Any

import numpy as np

from costs import distances
from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes

WIDTH = distances.WIDTH  # lanes; the search has that kernel write its rows
LISTING_WIDTH = 64  # the same, for the functions that list places; their rows are long


@bare_kernel
def fill(row: Array, costs: Array) -> None:
    """Copy some costs to the start of a row, and pad the rest."""
    padding = row[len(costs) :]
    for i in range(len(costs)):
        row[i] = costs[i]
    for i in range(len(padding)):
        padding[i] = np.inf


@bare_kernel
def lowest(row: Array) -> Any:
    lows = lanes.full(WIDTH, np.inf)
    for i in range(0, len(row), WIDTH):
        lows = lanes.minimum(lows, lanes.load(row, i, WIDTH))
    return lanes.lowest(lows)


@bare_kernel
def count_below(row: Array, limit: float) -> int:
    count = 0
    for i in range(0, len(row), WIDTH):
        count += lanes.count(lanes.load(row, i, WIDTH) < limit)
    return count


@bare_kernel
def list_up_to(row: Array, limit: float, places: Array) -> int:
    """Write to `places` where the costs are at most `limit`, in order. Return how many are."""
    count = 0
    for first in range(0, len(row), LISTING_WIDTH):
        found = lanes.bits(lanes.load(row, first, LISTING_WIDTH) <= limit)
        while found:
            places[count] = first + lanes.first_bit(found)
            count, found = count + 1, found & (found - 1)
    return count


@bare_kernel
def list_lowest(row: Array, most: int, places: Array) -> int:
    """Write to `places` where the `most` lowest costs are, in order. Return how many there are.

    This bisects for a limit with just `most` costs below it, which is quicker than sorting.
    Where ties leave no such limit, the first of the tied costs are taken.
    """
    low, high = lowest(row), _highest(row)
    ties_wanted = most  # of the costs from `low` to `high`; all that are below `low` are wanted
    limit = np.float32(0.875) * low + np.float32(0.125) * high  # few costs are near the lowest
    if not low < limit < high:
        limit = np.float32(0.5) * low + np.float32(0.5) * high
    while low < limit < high:  # until no float32 lies between the two
        below = count_below(row, limit)
        if below <= most:
            low, ties_wanted = limit, most - below
        if below >= most:
            high = limit
        limit = np.float32(0.5) * low + np.float32(0.5) * high

    count = 0
    for place in places[: list_up_to(row, high, places)]:
        is_tied = row[place] >= low
        if count < most and (ties_wanted > 0 or not is_tied):
            places[count] = place
            count, ties_wanted = count + 1, ties_wanted - is_tied
    return count


@bare_kernel
def _highest(row: Array) -> Any:
    negated = lanes.full(WIDTH, np.inf)
    for i in range(0, len(row), WIDTH):
        costs = lanes.load(row, i, WIDTH)
        negated = lanes.minimum(negated, lanes.where(costs < np.inf, 0 - costs, np.inf))
    return -lanes.lowest(negated)
