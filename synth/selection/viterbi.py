"""The Viterbi search, which finds the cheapest path through a lattice.

Let total[t, j] be the cost of the cheapest path that ends at candidate j of column t. Such a path
extends the cheapest path to some candidate i of the column before, which gives the *recurrence*:

    total[0, j] = target[0, j]
    total[t, j] = target[t, j] + min over i of (total[t - 1, i] + join(i, j))

The best i is kept as j's *back-pointer*. Following those from the last column's lowest total gives
the path. To save time, i ranges only over the *beam*: the few lowest totals of its column.
"""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.distances import distances_by_number
from costs.kernel import bare_kernel, lanes
from synth.selection import rows
from synth.selection.fitted_cost import Embeddings
from synth.selection.joins import Joins, Terms, add_terms
from synth.selection.lattice import Lattice
from synth.selection.rows import WIDTH
from synth.utterance import Selection


class _Paths(NamedTuple):
    """The cheapest path to each candidate, as far as the search has come."""

    totals: Array  # (n,) in the latest column
    back_pointers: Array  # (columns, n): a place in the column before
    join_costs: Array  # (columns, n): from that place


class _Beam(NamedTuple):
    """The latest column's candidates that are still in the running, at the start of each array."""

    width: int  # how many there are to be; ties may add more
    places: Array  # in their column
    units: Array
    totals: Array
    join_costs: Array  # (n, n): from each of them to each candidate of the next column


def best_path(lattice: Lattice, joins: Joins, beam_width: int) -> Selection:
    """Find the cheapest path that stays among each column's `beam_width` best."""
    paths, beam = _empty(lattice, beam_width)
    # What a whole column shares chooses nothing, and a large share would drown float32's digits.
    shared = lattice.target_costs.min(axis=1, keepdims=True)
    relative = lattice._replace(target_costs=lattice.target_costs - shared)
    if joins.embeddings:
        scratch = np.zeros((joins.embeddings.starts.shape[1], WIDTH), np.float32)
        scored = _forward_compiled(relative, paths, beam, joins.terms, joins.embeddings, scratch)
    else:
        scored = _forward(relative, paths, beam, joins)

    places = np.empty(len(lattice.units), int)
    _trace_back(paths.back_pointers, int(paths.totals.argmin()), places)
    path = np.arange(len(places)), places
    join_costs = paths.join_costs[path].astype(float)
    return Selection(lattice.units[path], lattice.target_costs[path], join_costs, scored)


def _forward(lattice: Lattice, paths: _Paths, beam: _Beam, joins: Joins) -> int:
    """Go through the columns from left to right, and return how many joins were scored."""
    scored, alive = 0, _finish_column(lattice, paths, beam, 0)
    for t, size in enumerate(lattice.sizes[1:].tolist(), start=1):
        left, right = beam.units[:alive], lattice.units[t, :size]
        beam.join_costs[:alive, :size] = joins.spectral(t - 1, left, right)
        scored += alive * size
        alive = _step(lattice, paths, beam, joins.terms, t, alive)
    return scored


@bare_kernel
def _step(lattice: Lattice, paths: _Paths, beam: _Beam, terms: Terms, t: int, alive: int) -> int:
    """Reach column t, given the beam's spectral costs to it. Return the size of the new beam."""
    candidates = lattice.units[t, : lattice.sizes[t]]
    add_terms(beam.join_costs, beam.units[:alive], candidates, terms, t - 1)
    _extend_paths(paths, beam, t, alive)
    return _finish_column(lattice, paths, beam, t)


@bare_kernel
def _extend_paths(paths: _Paths, beam: _Beam, t: int, alive: int) -> None:
    """The recurrence's minimum over i. It is taken for a lane's width of candidates j at once."""
    for j in range(0, len(paths.totals), WIDTH):
        best_total = best_join = lanes.full(WIDTH, np.inf)
        back_pointer = lanes.full(WIDTH, beam.places[0])
        for i in range(alive):
            join = lanes.load(beam.join_costs, (i, j), WIDTH)
            total = beam.totals[i] + join
            is_better = total < best_total
            best_total = lanes.where(is_better, total, best_total)
            best_join = lanes.where(is_better, join, best_join)
            back_pointer = lanes.where(is_better, beam.places[i], back_pointer)
        lanes.store(paths.totals, j, best_total)
        lanes.store(paths.join_costs, (t, j), best_join)
        lanes.store(paths.back_pointers, (t, j), back_pointer)


@bare_kernel
def _finish_column(lattice: Lattice, paths: _Paths, beam: _Beam, t: int) -> int:
    """Add column t's target costs to the totals, and choose the beam. Return its size."""
    totals, size = paths.totals, lattice.sizes[t]
    for j in range(size):
        totals[j] += lattice.target_costs[t, j]
    totals[size:] = np.inf
    lowest = rows.lowest(totals)  # only differences matter, and small numbers keep more digits

    alive = 0
    for j in range(size):
        # Each is written down, but is kept only if it is among the best. That spares a branch.
        beam.places[alive], beam.units[alive] = j, lattice.units[t, j]
        beam.totals[alive] = totals[j] - lowest
        alive += rows.count_below(totals, totals[j]) < beam.width
    return alive


@bare_kernel
def _trace_back(back_pointers: Array, place: int, places: Array) -> None:
    """Fill `places` with the path that ends at `place` in the last column."""
    for t in range(len(places) - 1, -1, -1):
        places[t] = place
        place = back_pointers[t, place]


@bare_kernel
def _forward_compiled(
    lattice: Lattice,
    paths: _Paths,
    beam: _Beam,
    terms: Terms,
    embeddings: Embeddings,
    scratch: Array,
) -> int:
    """`_forward` for a cost that is a distance between embeddings, with no Python in the loop."""
    ends, starts, squared = embeddings
    scored, alive = 0, _finish_column(lattice, paths, beam, np.int64(0))  # type: ignore[arg-type]
    for t in range(1, len(lattice.units)):
        _fetch_ahead(lattice, min(t + 1, len(lattice.units) - 1), terms, embeddings)
        left, right = beam.units[:alive], lattice.units[t, : lattice.sizes[t]]
        distances_by_number(ends, left, starts, right, squared, scratch, beam.join_costs)
        scored += len(left) * len(right)
        alive = _step(lattice, paths, beam, terms, t, alive)
    return scored


@bare_kernel
def _fetch_ahead(lattice: Lattice, t: int, terms: Terms, embeddings: Embeddings) -> None:
    """A column's candidates lie all over the voice, and memory is slow."""
    ends, starts, _ = embeddings
    for unit in lattice.units[t, : lattice.sizes[t]]:
        lanes.prefetch(terms.prosody, (unit, 0, 0))
        for k in range(0, starts.shape[1], lanes.LINE_BYTES // starts.itemsize):
            lanes.prefetch(starts, (unit, k))
            lanes.prefetch(ends, (unit, k))


def _empty(lattice: Lattice, beam_width: int) -> tuple[_Paths, _Beam]:
    columns, n = len(lattice.units), lanes.padded(lattice.units.shape[1], WIDTH)
    paths = _Paths(
        totals=np.zeros(n, np.float32),
        back_pointers=np.zeros((columns, n), np.int32),
        join_costs=np.zeros((columns, n), np.float32),
    )
    beam = _Beam(
        beam_width,
        places=np.empty(n, np.int32),
        units=np.empty(n, np.int32),
        totals=np.empty(n, np.float32),
        join_costs=np.zeros((n, n), np.float32),
    )
    return paths, beam
