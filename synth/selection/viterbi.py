"""The Viterbi search. A kernel takes each step, given the join cost's matrix for it."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.distances import WIDTH, distances_by_number
from costs.kernel import bare_kernel, lanes
from synth.selection.lattice import Lattice
from synth.utterance import Selection
from voices.store import units as measures

#: The columns of `Joins.weights`.
TERMS = PENALTY, SPECTRUM, NATURAL, PITCH, ENERGY = range(5)
_FLOATS_IN_A_LINE = 16  # of the processor's cache


class Embeddings(NamedTuple):
    """A spectral cost that is the distance between two float32 rows, or its square."""

    ends: Array  # a row for each unit
    starts: Array
    squared: bool


class Joins(NamedTuple):
    """What joins cost in one sentence. Going from unit u to u + 1 is free, and any other join is

    PENALTY + SPECTRUM * max(spectral - NATURAL, 0)
            + PITCH * |pitch step| * both voicings + ENERGY * |energy step|
    """

    spectral: Callable[[int, Array, Array], Array]  # (step, left units, right units) to a matrix
    prosody: Array  # as `Voice.prosody`
    weights: Array  # (steps, TERMS): a row for each step from one column to the next
    embeddings: Embeddings | None = None  # if `spectral` is no more than their distance


class _Paths(NamedTuple):
    """The cheapest path to each candidate, as far as the search has come. Rows are padded."""

    came_from: Array  # (columns, n) its place in the column before
    join_costs: Array  # (columns, n) from there
    totals: Array  # (n,) in the latest column, less the cheapest one's
    alive: Array  # the places of the beam's survivors in that column, at its start
    survivors: Array  # and their units
    matrix: Array  # (n, n) room for the costs from each survivor to each of the next candidates


def best_path(lattice: Lattice, joins: Joins, beam: int) -> Selection:
    """Find the cheapest path that stays among each column's `beam` best."""
    columns, width = len(lattice.units), lanes.padded(lattice.units.shape[1], WIDTH)
    paths = _Paths(
        came_from=np.zeros((columns, width), np.int32),
        join_costs=np.zeros((columns, width), np.float32),
        totals=np.zeros(width, np.float32),
        alive=np.empty(width, np.int32),
        survivors=np.empty(width, np.int32),
        matrix=np.empty((width, width), np.float32),
    )
    terms = joins.prosody, joins.weights, beam
    # A cost that a whole column shares chooses nothing, and a large one would drown the totals.
    given, lowest = lattice, lattice.target_costs.min(axis=1, keepdims=True)
    lattice = lattice._replace(target_costs=lattice.target_costs - lowest)
    if joins.embeddings:
        room = np.zeros((joins.embeddings.starts.shape[1], WIDTH), np.float32)
        joins_scored = _all_steps(lattice, paths, *terms, *joins.embeddings, room)
    else:  # only the survivors' rows are asked for, column by column
        joins_scored, count = 0, _prune(lattice, paths, 0, beam)
        for step, size in enumerate(lattice.sizes[1:].tolist()):
            spectral = joins.spectral(step, paths.survivors[:count], lattice.units[step + 1, :size])
            paths.matrix[:count, :size] = spectral
            joins_scored += spectral.size
            count = _step(lattice, paths, *terms, step, count)
    places = np.empty(columns, int)
    _trace_back(paths.came_from, int(paths.totals[: lattice.sizes[-1]].argmin()), places)
    join_costs = paths.join_costs[np.arange(columns), places].astype(float)
    return _selection(given, places, join_costs, joins_scored)


def n_best(lattice: Lattice, joins: Joins, count: int) -> list[Selection]:
    """Find the `count` cheapest paths exactly, by keeping that many to every candidate."""
    units, target_costs, sizes = lattice
    totals = [target_costs[0, : sizes[0], None].astype(float)]  # each is (candidates, paths)
    came_from = []  # each path's place among the flattened totals of the column before
    matrices = []
    for step, (before, size) in enumerate(pairwise(sizes)):
        left, right = units[step, :before], units[step + 1, :size]
        spectral = joins.spectral(step, left, right).astype(np.float32)
        matrix = np.pad(spectral, ((0, 0), (0, -size % WIDTH)))
        _add_terms(matrix, left, right, joins.prosody, joins.weights, step)
        matrices.append(matrix[:, :size])
        extended = (totals[-1] + matrices[-1].T[:, :, None]).reshape(size, -1)
        came_from.append(np.argsort(extended, axis=1, kind="stable")[:, :count].copy())
        kept = np.take_along_axis(extended, came_from[-1], axis=1)
        totals.append(kept + target_costs[step + 1, :size, None])

    paths, joins_scored = [], int(sizes[:-1] @ sizes[1:])
    for last in np.argsort(totals[-1], axis=None, kind="stable")[:count]:
        spots = [last]
        for sources in reversed(came_from):
            spots.insert(0, sources.flat[spots[0]])
        places = np.array(spots) // [column.shape[1] for column in totals]
        steps = zip(matrices, pairwise(places), strict=True)
        join_costs = np.array([0, *(matrix[pair] for matrix, pair in steps)], float)
        paths.append(_selection(lattice, places, join_costs, joins_scored))
    return paths


def _selection(lattice: Lattice, places: Array, join_costs: Array, joins_scored: int) -> Selection:
    """Describe the path through one place in each column."""
    path = np.arange(len(places)), places
    return Selection(lattice.units[path], lattice.target_costs[path], join_costs, joins_scored)


@bare_kernel
def _all_steps(
    lattice: Lattice,
    paths: _Paths,
    prosody: Array,
    weights: Array,
    beam: int,
    ends: Array,
    starts: Array,
    squared: bool,
    room: Array,
) -> int:
    units, _, sizes = lattice
    joins_scored, count = 0, _prune(lattice, paths, np.int64(0), beam)  # type: ignore[arg-type]
    for step in range(len(units) - 1):
        # Candidates lie all over the voice, so the next step's are fetched during this one.
        coming = min(step + 2, len(units) - 1)
        for unit in units[coming, : sizes[coming]]:
            lanes.prefetch(prosody, (unit, 0, 0))
            for k in range(0, starts.shape[1], _FLOATS_IN_A_LINE):
                lanes.prefetch(starts, (unit, k))
                lanes.prefetch(ends, (unit, k))
        left, right = paths.survivors[:count], units[step + 1, : sizes[step + 1]]
        distances_by_number(ends, left, starts, right, squared, room, paths.matrix)
        joins_scored += len(left) * len(right)
        count = _step(lattice, paths, prosody, weights, beam, step, count)
    return joins_scored


@bare_kernel
def _step(
    lattice: Lattice,
    paths: _Paths,
    prosody: Array,
    weights: Array,
    beam: int,
    step: int,
    count: int,
) -> int:
    # Extends the `count` survivors, whose spectral costs are in the matrix, to the next column.
    came_from, join_costs, totals, alive, survivors, matrix = paths
    right = lattice.units[step + 1, : lattice.sizes[step + 1]]
    _add_terms(matrix, survivors[:count], right, prosody, weights, step)
    for j in range(0, len(right), WIDTH):
        best = join = lanes.full(WIDTH, np.inf)
        source = lanes.full(WIDTH, alive[0])
        for i in range(count):
            cost = lanes.load(matrix, (i, j), WIDTH)
            total = totals[alive[i]] + cost
            source = lanes.where(total < best, alive[i], source)
            join = lanes.where(total < best, cost, join)
            best = lanes.minimum(total, best)
        lanes.store(came_from, (step + 1, j), source)
        lanes.store(join_costs, (step + 1, j), join)
        lanes.store(matrix, (0, j), best)  # not to `totals`, which the next lanes still need
    for j in range(0, len(right), WIDTH):
        lanes.store(totals, j, lanes.load(matrix, (0, j), WIDTH))
    return _prune(lattice, paths, step + 1, beam)


@bare_kernel
def _add_terms(
    matrix: Array, left: Array, right: Array, prosody: Array, weights: Array, step: int
) -> None:
    # Turns a padded matrix of spectral costs into whole join costs, by the formula of `Joins`.
    penalty, spectrum = weights[step, PENALTY], weights[step, SPECTRUM]
    for j in range(0, len(right), WIDTH):
        is_real = lanes.numbered(WIDTH) < len(right) - j
        units = lanes.gather(right, lanes.minimum(lanes.numbered(WIDTH) + j, len(right) - 1))
        energies = lanes.gather(prosody, (units, measures.START, measures.ENERGY))
        pitches = lanes.gather(prosody, (units, measures.START, measures.PITCH))
        voicings = lanes.gather(prosody, (units, measures.START, measures.VOICING))
        check = lanes.full(WIDTH, 0)
        for i, unit in enumerate(left):
            spectral = lanes.where(is_real, lanes.load(matrix, (i, j), WIDTH), 0)
            check += spectrum * spectral
            join = penalty + spectrum * lanes.maximum(spectral - weights[step, NATURAL], 0)
            energy_step = abs(prosody[unit, measures.END, measures.ENERGY] - energies)
            pitch_step = abs(prosody[unit, measures.END, measures.PITCH] - pitches)
            both_voiced = prosody[unit, measures.END, measures.VOICING] * voicings
            join += weights[step, ENERGY] * energy_step
            join += weights[step, PITCH] * both_voiced * pitch_step
            lanes.store(matrix, (i, j), lanes.where(units == np.int32(unit + 1), 0, join))
        if not abs(lanes.total(check)) < np.inf:
            raise ValueError("matrix must be finite")


@bare_kernel
def _prune(lattice: Lattice, paths: _Paths, column: int, beam: int) -> int:
    # Adds a column's target costs to the totals, and returns how many of its paths survive.
    totals, size = paths.totals, lattice.sizes[column]
    for j in range(len(totals)):
        totals[j] = totals[j] + lattice.target_costs[column, j] if j < size else np.inf
    lowest = lanes.full(WIDTH, np.inf)
    for j in range(0, size, WIDTH):
        lowest = lanes.minimum(lowest, lanes.load(totals, j, WIDTH))
    for j in range(0, size, WIDTH):  # so that float32 stays exact in a long sentence
        lanes.store(totals, j, lanes.load(totals, j, WIDTH) - lanes.lowest(lowest))
    # Counting the better ones is quadratic, but in lanes it beats sorting at this size.
    count = 0
    for j in range(size):
        better = 0
        for k in range(0, size, WIDTH):
            better += lanes.count(lanes.load(totals, k, WIDTH) < totals[j])
        paths.alive[count], paths.survivors[count] = j, lattice.units[column, j]
        count += better < beam
    return count


@bare_kernel
def _trace_back(came_from: Array, place: int, places: Array) -> None:
    for t in range(len(came_from) - 1, -1, -1):
        places[t], place = place, came_from[t, place]
