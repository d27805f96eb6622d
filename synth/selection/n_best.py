"""The n cheapest paths through a lattice, exactly.

This is the Viterbi search with no beam, and with n paths kept to each candidate in place of one.
"""

from itertools import pairwise

import numpy as np

from costs.common.arrays import Array
from synth.selection import rows
from synth.selection.joins import Joins, add_terms
from synth.selection.lattice import Lattice
from synth.utterance import Selection


def n_best(lattice: Lattice, joins: Joins, count: int) -> list[Selection]:
    units, target_costs, sizes = lattice
    matrices = [whole_costs(lattice, joins, step) for step in range(len(sizes) - 1)]
    totals = [target_costs[0, : sizes[0], None].astype(float)]  # each is (candidates, paths)
    back_pointers = []  # each path's place among the flattened totals of the column before
    for t, matrix in enumerate(matrices, start=1):
        extended = (totals[-1] + matrix.T[:, :, None]).reshape(sizes[t], -1)
        back_pointers.append(np.argsort(extended, axis=1, kind="stable")[:, :count].copy())
        kept = np.take_along_axis(extended, back_pointers[-1], axis=1)
        totals.append(kept + target_costs[t, : sizes[t], None])

    selections, scored = [], sum(matrix.size for matrix in matrices)
    for last in np.argsort(totals[-1], axis=None, kind="stable")[:count]:
        flat_places = [last]
        for pointers in reversed(back_pointers):
            flat_places.insert(0, pointers.flat[flat_places[0]])
        places = np.array(flat_places) // [column.shape[1] for column in totals]
        steps = zip(matrices, pairwise(places), strict=True)
        join_costs = np.array([0, *(matrix[pair] for matrix, pair in steps)], float)
        path = np.arange(len(places)), places
        selections.append(Selection(units[path], target_costs[path], join_costs, scored))
    return selections


def whole_costs(lattice: Lattice, joins: Joins, step: int) -> Array:
    """Return the cost of every join from one column to the next."""
    left, right = (lattice.units[t, : lattice.sizes[t]] for t in (step, step + 1))
    spectral = joins.spectral(step, left, right).astype(np.float32)
    matrix = np.pad(spectral, ((0, 0), (0, -len(right) % rows.WIDTH)))
    add_terms(matrix, left, right, joins.terms, step)
    return matrix[:, : len(right)]
