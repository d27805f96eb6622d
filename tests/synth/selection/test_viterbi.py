from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synth.selection import viterbi
from synth.selection.lattice import Lattice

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

        return viterbi.Joins(spectral, self.prosody, self.weights)

    def search(self, beam):
        def all_spectral(units):
            steps = np.arange(len(units) - 1)[:, None, None]
            return self.spectral[steps, units[:-1, :, None], units[1:, None]]

        path = viterbi.best_path(self.lattice, self.joins(), beam)
        at_once = viterbi.best_path(
            self.lattice, self.joins()._replace(all_spectral=all_spectral), beam
        )
        assert all(map(np.array_equal, path, at_once))
        return path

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
    paths = viterbi.n_best(problem.lattice, problem.joins(), count)
    cheapest = sorted(map(problem.cost, product(*map(range, problem.lattice.sizes))))[:count]
    assert list(map(total, paths)) == pytest.approx(cheapest, abs=1e-4)
    assert len({tuple(path.units) for path in paths}) == len(paths)
    for path in paths:
        joins = [problem.join(t, *pair) for t, pair in enumerate(pairwise(path.units))]
        np.testing.assert_allclose(path.join_costs, [0, *joins], atol=1e-5)
