"""The Viterbi search. A kernel takes each step, given the join cost's matrix for it."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from costs.kernel import Array, kernel
from synth.selection.lattice import Lattice
from synth.utterance import Selection
from voices.store import units as measures

#: The columns of `Joins.weights`.
TERMS = PENALTY, SPECTRUM, NATURAL, PITCH, ENERGY = range(5)
_WIDEST_AT_ONCE = 64  # candidates; all their pairs take memory and time, where a beam spares most


class Joins(NamedTuple):
    """What joins cost in one sentence. Going from unit u to u + 1 is free, and any other join is

    PENALTY + SPECTRUM * max(spectral - NATURAL, 0)
            + PITCH * |pitch step| * both voicings + ENERGY * |energy step|
    """

    spectral: Callable[[int, Array, Array], Array]  # (step, left units, right units) to a matrix
    prosody: Array  # as `Voice.prosody`
    weights: Array  # (steps, TERMS): a row for each step from one column to the next
    #: If the cost can give them at once: (columns, n) units to the (steps, n, n) matrices.
    all_spectral: Callable[[Array], Array] | None = None


class _Paths(NamedTuple):
    """The cheapest path to each candidate, as far as the search has come."""

    totals: Array  # (columns, n) what it costs
    came_from: Array  # (columns, n) its place in the column before
    alive: Array  # the places of the beam's survivors in the latest column, at its start


def best_path(lattice: Lattice, joins: Joins, beam: int) -> Selection:
    """Find the cheapest path that stays among each column's `beam` best."""
    units, target_costs, sizes = lattice
    columns, width = units.shape
    totals, alive = target_costs.astype(np.float64), np.empty(width, np.int32)
    paths = _Paths(totals, np.zeros(units.shape, np.int32), alive)
    count = _prune(totals[0, : sizes[0]], beam, alive)
    terms = joins.prosody, joins.weights, beam
    if joins.all_spectral and width <= _WIDEST_AT_ONCE:
        joins_scored = _all_steps(joins.all_spectral(units), count, units, sizes, *paths, *terms)
    else:  # only the survivors' rows are asked for, column by column
        joins_scored, rows = 0, np.arange(width, dtype=np.int32)
        for step, size in enumerate(sizes[1:].tolist()):
            spectral = joins.spectral(step, units[step].take(alive[:count]), units[step + 1, :size])
            joins_scored += spectral.size
            count = _step(step, spectral, rows[:count], units, size, *paths, *terms)
    places = _trace_back(paths.came_from, totals[-1, : sizes[-1]])
    return _selection(lattice, places, totals[np.arange(columns), places], joins_scored)


def n_best(lattice: Lattice, joins: Joins, count: int) -> list[Selection]:
    """Find the `count` cheapest paths exactly, by keeping that many to every candidate."""
    units, target_costs, sizes = lattice
    totals = [target_costs[0, : sizes[0], None].astype(float)]  # each is (candidates, paths)
    came_from = []  # each path's place among the flattened totals of the column before
    for step, (before, size) in enumerate(pairwise(sizes)):
        left, right = units[step, :before], units[step + 1, :size]
        spectral = joins.spectral(step, left, right)
        rows = np.arange(before, dtype=np.int32)
        costs = _join_costs(spectral, rows, left, right, joins.prosody, joins.weights[step])
        extended = (totals[-1] + costs.T[:, :, None]).reshape(size, -1)
        came_from.append(np.argsort(extended, axis=1, kind="stable")[:, :count].copy())
        kept = np.take_along_axis(extended, came_from[-1], axis=1)
        totals.append(kept + target_costs[step + 1, :size, None])

    paths, joins_scored = [], int(sizes[:-1] @ sizes[1:])
    for last in np.argsort(totals[-1], axis=None, kind="stable")[:count]:
        spots = [last]
        for sources in reversed(came_from):
            spots.insert(0, sources.flat[spots[0]])
        places = np.array(spots) // [column.shape[1] for column in totals]
        so_far = np.array([column.flat[spot] for column, spot in zip(totals, spots, strict=True)])
        paths.append(_selection(lattice, places, so_far, joins_scored))
    return paths


def _selection(lattice: Lattice, places: Array, totals: Array, joins_scored: int) -> Selection:
    """Describe the path through one place in each column, given what it has cost up to each."""
    columns = np.arange(len(places))
    units, target_costs = lattice.units[columns, places], lattice.target_costs[columns, places]
    join_costs = np.zeros(len(places))
    join_costs[1:] = totals[1:] - totals[:-1] - target_costs[1:]
    join_costs[1:][units[1:] == units[:-1] + 1] = 0  # exactly, whatever the rounding
    return Selection(units, target_costs, join_costs, joins_scored)


@kernel
def _join_costs(
    spectral: Array, rows: Array, left: Array, right: Array, prosody: Array, weights: Array
) -> Array:
    # Left unit i has the row `rows[i]` of `spectral`.
    starts = np.empty((prosody.shape[2], len(right)), np.float32)
    for j in range(len(right)):
        for k in range(len(starts)):
            starts[k, j] = prosody[right[j], measures.START, k]
    costs, check = np.empty((len(left), len(right)), np.float32), np.float32(0)
    penalty, spectrum, natural = weights[PENALTY], weights[SPECTRUM], weights[NATURAL]
    for i in range(len(left)):
        unit, row = left[i], rows[i]
        energy = prosody[unit, measures.END, measures.ENERGY]
        pitch = prosody[unit, measures.END, measures.PITCH]
        pitch_weight = weights[PITCH] * prosody[unit, measures.END, measures.VOICING]
        energy_weight, successor = weights[ENERGY], np.int32(unit + 1)
        for j in range(len(right)):
            check += spectral[row, j]
            join = penalty + spectrum * max(spectral[row, j] - natural, np.float32(0))
            join += energy_weight * abs(energy - starts[measures.ENERGY, j])
            step = abs(pitch - starts[measures.PITCH, j])
            join += pitch_weight * starts[measures.VOICING, j] * step
            costs[i, j] = np.float32(0) if right[j] == successor else join
    if not abs(check) < np.inf:
        raise ValueError("matrix must be finite")
    return costs


@kernel
def _all_steps(
    spectral: Array,
    count: int,
    units: Array,
    sizes: Array,
    totals: Array,
    came_from: Array,
    alive: Array,
    prosody: Array,
    weights: Array,
    beam: int,
) -> int:
    joins_scored = 0
    for step in range(len(spectral)):
        rows, size = alive[:count], sizes[step + 1]
        joins_scored += count * size
        count = _step(
            step,
            spectral[step],
            rows,
            units,
            size,
            totals,
            came_from,
            alive,
            prosody,
            weights,
            beam,
        )
    return joins_scored


@kernel
def _step(
    step: int,
    spectral: Array,
    rows: Array,
    units: Array,
    size: int,
    totals: Array,
    came_from: Array,
    alive: Array,
    prosody: Array,
    weights: Array,
    beam: int,
) -> int:
    # Extends the survivors to the next column's `size` candidates, and returns how many survive.
    left = np.empty(len(rows), np.int32)
    for i in range(len(rows)):
        left[i] = units[step, alive[i]]
    costs = _join_costs(spectral, rows, left, units[step + 1, :size], prosody, weights[step])
    best, source = np.empty(size, np.float32), came_from[step + 1]
    for j in range(size):
        best[j], source[j] = np.inf, alive[0]
    base = totals[step, alive[0]]  # taken off, so that float32 stays exact in a long sentence
    for i in range(len(left)):
        place = alive[i]
        so_far = np.float32(totals[step, place] - base)
        for j in range(size):
            total = so_far + costs[i, j]
            source[j] = place if total < best[j] else source[j]
            best[j] = total if total < best[j] else best[j]
    for j in range(size):
        totals[step + 1, j] += base + best[j]
    return _prune(totals[step + 1, :size], beam, alive)


@kernel
def _prune(totals: Array, beam: int, alive: Array) -> int:
    # Counting the better ones is quadratic, but it vectorises, and so beats sorting at this size.
    count = 0
    for j in range(len(totals)):
        total, better = totals[j], 0
        for k in range(len(totals)):
            better += totals[k] < total
        alive[count] = j
        count += better < beam
    return count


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
