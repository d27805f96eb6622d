"""The Viterbi search: Python calls the join cost on each column, and a kernel does the rest."""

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


class Joins(NamedTuple):
    """What joins cost in one sentence. Going from unit u to u + 1 is free, and any other join is

    PENALTY + SPECTRUM * max(spectral - NATURAL, 0)
            + PITCH * |pitch step| * both voicings + ENERGY * |energy step|
    """

    spectral: Callable[[int, Array, Array], Array]  # (step, left units, right units) to a matrix
    prosody: Array  # as `Voice.prosody`
    weights: Array  # (steps, TERMS): a row for each step from one column to the next


def best_path(lattice: Lattice, joins: Joins, beam: int) -> Selection:
    """Find the cheapest path that stays among each column's `beam` best."""
    units, target_costs, sizes = lattice
    spectral_costs, prosody, weights = joins
    totals = target_costs.astype(np.float64)  # of the cheapest path to each candidate
    came_from = np.zeros(units.shape, np.int32)
    alive = np.empty(units.shape[1], np.int32)  # the survivors' places in their column
    left = _prune(totals[0, : sizes[0]], units[0], beam, alive)
    joins_scored = 0
    for step, size in enumerate(sizes[1:].tolist()):
        spectral = spectral_costs(step, left, units[step + 1, :size])
        joins_scored += spectral.size
        left = _step(step, spectral, left, units, totals, came_from, alive, prosody, weights, beam)
    places = _trace_back(came_from, totals[-1, : sizes[-1]])
    return _selection(lattice, places, totals[np.arange(len(units)), places], joins_scored)


def n_best(lattice: Lattice, joins: Joins, count: int) -> list[Selection]:
    """Find the `count` cheapest paths exactly, by keeping that many to every candidate."""
    units, target_costs, sizes = lattice
    totals = [target_costs[0, : sizes[0], None].astype(float)]  # each is (candidates, paths)
    came_from = []  # each path's place among the flattened totals of the column before
    for step, (before, size) in enumerate(pairwise(sizes)):
        left, right = units[step, :before], units[step + 1, :size]
        spectral = joins.spectral(step, left, right)
        costs = _join_costs(spectral, left, right, joins.prosody, joins.weights[step])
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
    spectral: Array, left: Array, right: Array, prosody: Array, weights: Array
) -> Array:
    check = np.float32(0)
    for value in spectral.ravel():
        check += value
    if not abs(check) < np.inf:
        raise ValueError("matrix must be finite")
    starts = np.empty((prosody.shape[2], len(right)), np.float32)
    for j in range(len(right)):
        for k in range(len(starts)):
            starts[k, j] = prosody[right[j], measures.START, k]
    costs = np.empty(spectral.shape, np.float32)
    penalty, spectrum, natural = weights[PENALTY], weights[SPECTRUM], weights[NATURAL]
    for i in range(len(left)):
        end, successor = prosody[left[i], measures.END], left[i] + 1
        energy, pitch = end[measures.ENERGY], end[measures.PITCH]
        energy_weight, pitch_weight = weights[ENERGY], weights[PITCH] * end[measures.VOICING]
        for j in range(len(right)):
            join = penalty + spectrum * max(spectral[i, j] - natural, np.float32(0))
            join += energy_weight * abs(energy - starts[measures.ENERGY, j])
            step = abs(pitch - starts[measures.PITCH, j])
            join += pitch_weight * starts[measures.VOICING, j] * step
            costs[i, j] = np.float32(0) if right[j] == successor else join
    return costs


@kernel
def _step(
    step: int,
    spectral: Array,
    left: Array,
    units: Array,
    totals: Array,
    came_from: Array,
    alive: Array,
    prosody: Array,
    weights: Array,
    beam: int,
) -> Array:
    size = spectral.shape[1]
    right, source = units[step + 1, :size], came_from[step + 1]
    costs = _join_costs(spectral, left, right, prosody, weights[step])
    best = np.empty(size, np.float32)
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
