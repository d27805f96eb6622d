from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from synth.selection import viterbi
from synth.selection.fitted_cost import Embeddings
from synth.selection.joins import Joins, Terms
from synth.selection.lattice import Lattice
from synth.selection.n_best import n_best

UNITS = 9  # so few that natural neighbours are common


class Problem:
    def __init__(self, seed, columns, width):
        random = np.random.default_rng(seed)

        def uniform(*shape):
            return random.random(shape, np.float32)

        units = np.array([random.permutation(UNITS)[:width] for _ in range(columns)], np.int32)
        self.lattice = Lattice(
            units, uniform(columns, width), random.integers(1, width + 1, columns)
        )
        self.spectral = uniform(columns, UNITS, UNITS)
        self.prosody = uniform(UNITS, 2, 3)
        self.weights = uniform(columns - 1, 5)

    def joins(self):
        def spectral(step, left, right):
            return self.spectral[step][np.ix_(left, right)]

        return Joins(spectral, Terms(self.prosody, self.weights))

    def search(self, beam):
        return viterbi.best_path(self.lattice, self.joins(), beam)

    def join(self, step, left, right):
        if right == left + 1:
            return 0.0
        penalty, spectrum, natural, pitch, energy = self.weights[step].astype(float)
        end, start = self.prosody[left, 1], self.prosody[right, 0]
        return (
            penalty
            + spectrum * max(self.spectral[step, left, right] - natural, 0)
            + energy * abs(end[0] - start[0])
            + pitch * abs(end[1] - start[1]) * end[2] * start[2]
        )

    def cost(self, places):
        units = [self.lattice.units[t, place] for t, place in enumerate(places)]
        joins = sum(self.join(t, *pair) for t, pair in enumerate(pairwise(units)))
        return joins + sum(float(self.lattice.target_costs[t, p]) for t, p in enumerate(places))


def total(path):
    return path.target_costs.sum() + path.join_costs.sum()


@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(1, 4))
def test_the_unpruned_search_equals_brute_force(seed, columns, width):
    problem = Problem(seed, columns, width)
    path = problem.search(beam=width)
    cheapest = min(map(problem.cost, product(*map(range, problem.lattice.sizes))))
    assert total(path) == pytest.approx(cheapest, abs=1e-4)
    joins = [problem.join(t, *pair) for t, pair in enumerate(pairwise(path.units))]
    np.testing.assert_allclose(path.join_costs, [0, *joins], atol=1e-5)


@given(st.integers(0, 2**32), st.integers(1, 4))
def test_a_beam_keeps_exactly_the_best_paths(seed, beam):
    problem = Problem(seed, 8, UNITS)
    paths = [()]
    for size in problem.lattice.sizes:
        extended = [min(((*p, place) for p in paths), key=problem.cost) for place in range(size)]
        paths = sorted(extended, key=problem.cost)[:beam]
    assert total(problem.search(beam)) == pytest.approx(problem.cost(paths[0]), abs=1e-4)


@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(1, 4), st.integers(1, 30))
def test_the_n_best_paths_equal_brute_force(seed, columns, width, count):
    problem = Problem(seed, columns, width)
    paths = n_best(problem.lattice, problem.joins(), count)
    cheapest = sorted(map(problem.cost, product(*map(range, problem.lattice.sizes))))[:count]
    assert list(map(total, paths)) == pytest.approx(cheapest, abs=1e-4)
    assert len({tuple(path.units) for path in paths}) == len(paths)
    for path in paths:
        joins = [problem.join(t, *pair) for t, pair in enumerate(pairwise(path.units))]
        np.testing.assert_allclose(path.join_costs, [0, *joins], atol=1e-5)


@pytest.mark.parametrize("squared", [False, True])
@given(st.integers(0, 2**32), st.integers(2, 6), st.integers(1, 70), st.integers(1, 40))
def test_embeddings_give_the_best_path_by_their_distances(squared, seed, columns, width, size):
    random = np.random.default_rng(seed)
    ends, starts = random.normal(size=(2, 80, size)).astype(np.float32)
    units = np.array([random.permutation(80)[:width] for _ in range(columns)], np.int32)
    costs, sizes = random.random(units.shape, np.float32), random.integers(1, width + 1, columns)
    prosody, weights = (random.random(s, np.float32) for s in [(80, 2, 3), (columns - 1, 5)])

    def spectral(step, left, right):
        return cdist(ends[left], starts[right], "sqeuclidean" if squared else "euclidean").astype(
            "f4"
        )

    lattice, joins = Lattice(units, costs, sizes), Joins(spectral, Terms(prosody, weights))
    compiled = joins._replace(spectral=None, embeddings=Embeddings(ends, starts, squared))
    (exact,) = n_best(lattice, joins, 1)
    assert total(viterbi.best_path(lattice, compiled, width)) == pytest.approx(total(exact), 1e-4)
    one, other = (viterbi.best_path(lattice, each, 3) for each in (joins, compiled))
    assert total(one) == pytest.approx(total(other), 1e-4)
    assert one.joins_scored == other.joins_scored
