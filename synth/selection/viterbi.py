"""The Viterbi search: Python calls the join cost on each column, and a kernel does the rest."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from costs.kernel import Array, kernel
from synth.selection.target_cost import Lattice


class Selection(NamedTuple):
    """A path through the lattice, with one item for each column."""

    units: Array
    target_costs: Array
    join_costs: Array  # into each unit from the one before
    joins_scored: int  # how many pairs of units the search weighed

    @property
    def joined(self) -> Array:
        """Whether each unit meets a join, rather than following the one before in its recording."""
        return np.append(False, np.diff(self.units) != 1)


#: The columns of `join_weights`, which has a row for each step from one column to the next.
PENALTY, SPECTRUM, NATURAL, PITCH, ENERGY = range(5)


def best_path(
    lattice: Lattice,
    spectral_costs: Callable[[int, Array, Array], Array],
    prosody: Array,
    join_weights: Array,
    beam: int,
) -> Selection:
    """Find the cheapest path that stays among each column's `beam` best.

    `spectral_costs(step, left_units, right_units)` gives a float32 matrix. `prosody` is
    (units, 2, 3): the energy, pitch and voicing at each unit's start and end. Going from unit u
    to u + 1 is free, and any other join costs

        PENALTY + SPECTRUM * max(spectral - NATURAL, 0)
                + PITCH * |pitch step| * both voicings + ENERGY * |energy step|
    """
    units, target_costs, sizes = lattice
    totals = target_costs.astype(np.float64)
    came_from = np.zeros(units.shape, np.int32)
    alive = np.empty(units.shape[1], np.int32)  # the survivors' places in their column
    left = _prune(totals[0, : sizes[0]], units[0], beam, alive)
    joins_scored = 0
    for step, size in enumerate(sizes[1:].tolist()):
        spectral = spectral_costs(step, left, units[step + 1, :size])
        joins_scored += spectral.size
        left = _step(step, spectral, units, totals, came_from, alive, prosody, join_weights, beam)

    columns, places = np.arange(len(units)), _trace_back(came_from, totals[-1, : sizes[-1]])
    chosen, chosen_costs = units[columns, places], target_costs[columns, places]
    joins = np.diff(totals[columns, places], prepend=0) - chosen_costs
    joins[np.diff(chosen, prepend=chosen[0] - 1) == 1] = 0  # exactly, whatever the rounding
    return Selection(chosen, chosen_costs, joins, joins_scored)


@kernel
def _step(
    step: int,
    spectral: Array,
    units: Array,
    totals: Array,
    came_from: Array,
    alive: Array,
    prosody: Array,
    join_weights: Array,
    beam: int,
) -> Array:
    survivors, size = spectral.shape
    check = np.float32(0)
    for value in spectral.ravel():
        check += value
    if not abs(check) < np.inf:
        raise ValueError("matrix must be finite")
    right, weights = units[step + 1], join_weights[step]
    penalty, spectrum, natural = weights[PENALTY], weights[SPECTRUM], weights[NATURAL]
    starts = np.empty((3, size), np.float32)
    for j in range(size):
        for k in range(3):
            starts[k, j] = prosody[right[j], 0, k]
    best = np.empty(size, np.float32)
    source = came_from[step + 1]
    for j in range(size):
        best[j], source[j] = np.inf, alive[0]

    base = totals[step, alive[0]]  # taken off, so that float32 stays exact in a long sentence
    for i in range(survivors):
        place = alive[i]
        so_far, successor = np.float32(totals[step, place] - base), units[step, place] + 1
        end = prosody[successor - 1, 1]
        energy, pitch = end[0], end[1]
        energy_weight, pitch_weight = weights[ENERGY], weights[PITCH] * end[2]
        for j in range(size):
            join = penalty + spectrum * max(spectral[i, j] - natural, np.float32(0))
            join += energy_weight * abs(energy - starts[0, j])
            join += pitch_weight * starts[2, j] * abs(pitch - starts[1, j])
            total = so_far if right[j] == successor else so_far + join
            source[j] = place if total < best[j] else source[j]
            best[j] = total if total < best[j] else best[j]
    for j in range(size):
        totals[step + 1, j] += base + best[j]
    return _prune(totals[step + 1, :size], right, beam, alive)


@kernel
def _prune(totals: Array, units: Array, beam: int, alive: Array) -> Array:
    # Counting the better ones is quadratic, but it vectorises, and so beats sorting at this size.
    survivors = np.empty(len(totals), np.int32)
    count = 0
    for j in range(len(totals)):
        total, better = totals[j], 0
        for k in range(len(totals)):
            better += totals[k] < total
        alive[count], survivors[count] = j, units[j]
        count += better < beam
    return survivors[:count]


@kernel
def _trace_back(came_from: Array, last_totals: Array) -> Array:
    place = 0
    for j in range(len(last_totals)):
        if last_totals[j] < last_totals[place]:
            place = j
    places = np.empty(len(came_from), np.int64)
    for t in range(len(came_from) - 1, -1, -1):
        places[t], place = place, came_from[t, place]
    return places
