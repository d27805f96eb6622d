"""Dynamic time warping: pairing the items of two sequences, in order, at the least cost."""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel

_STEPS = ((1, 1), (0, 1), (1, 0))  # on in both sequences, or in only one; the earlier wins a tie


def warp(differences: Array, gap_cost: float) -> tuple[float, list[tuple[int, int]]]:
    """Return the cost of the cheapest path through an (m, n) matrix, and the cells on it.

    The path leads from the first cell to the last. Each cell costs its difference, and a step that
    advances in only one sequence costs `gap_cost` more.

    >>> warp(np.array([[0.0, 0.0, 9.0], [9.0, 9.0, 1.0]]), gap_cost=0.5)
    (1.5, [(0, 0), (0, 1), (1, 2)])
    """
    totals, steps = _cheapest_steps(differences, differences + gap_cost)
    path = [(len(totals) - 1, totals.shape[1] - 1)]
    while (cell := path[-1]) != (0, 0):
        down, across = _STEPS[steps[cell]]
        path.append((cell[0] - down, cell[1] - across))
    return float(totals[-1, -1]), path[::-1]


@kernel
def _cheapest_steps(costs: Array, costs_with_gap: Array) -> tuple[Array, Array]:
    """Return the cheapest total on reaching each cell, and which of `_STEPS` led there."""
    totals, steps = np.full(costs.shape, np.inf), np.zeros(costs.shape, np.uint8)
    totals[0, 0] = costs[0, 0]
    for i in range(costs.shape[0]):
        for j in range(costs.shape[1]):
            for step in range(len(_STEPS)):
                down, across = _STEPS[step]
                if i >= down and j >= across:
                    cost = costs[i, j] if down == across else costs_with_gap[i, j]
                    total = totals[i - down, j - across] + cost
                    if total < totals[i, j]:
                        totals[i, j], steps[i, j] = total, step
    return totals, steps
