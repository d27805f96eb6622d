import numpy as np
import pytest

from voices.store.model import learning
from voices.store.model.network import first_inputs

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.integers(0, [3, 5, 4], (2000, 3)) + first_inputs([3, 5, 4])
START = learning.random_network([12, 16, 9, 1])


def test_predicts_as_matrix_products_do():
    values = np.eye(12)[INPUTS].sum(axis=1) @ START.weights[0]
    for weights in START.weights[1:]:
        values = np.maximum(values, 0) @ weights
    np.testing.assert_allclose(START.predict(INPUTS), values, atol=1e-5)


def test_learns_what_no_sum_of_inputs_can_and_the_same_each_time():
    wanted = (INPUTS[:, :1] % 2 == INPUTS[:, 1:2] % 2).astype("f4")
    schedule = learning.Schedule(1500, 32, rate=0.01, dropout=0.05)
    one, other = (
        learning.train(START, INPUTS, wanted, learning.squared_error, schedule) for _ in "ab"
    )
    assert np.abs(one.predict(INPUTS) - wanted).max() < 0.2
    assert np.array_equal(one.predict(INPUTS), other.predict(INPUTS))


def test_learns_the_logarithm_of_a_mean():
    means = 1 + INPUTS[:, :1]
    draws = RANDOM.exponential(means).astype("f4")
    network = learning.train(START, INPUTS, draws, learning.log_of_mean, learning.Schedule(600, 64))
    assert np.median(np.exp(network.predict(INPUTS)) / means) == pytest.approx(1, abs=0.1)


def test_a_strong_pull_keeps_the_weights_near_their_start():
    def moved(pull):
        schedule = learning.Schedule(300, 16, pull=pull)
        network = learning.train(START, INPUTS, INPUTS[:, :1], learning.squared_error, schedule)
        return np.abs(network.weights[1] - START.weights[1]).mean()

    assert moved(100) < 0.2 * moved(0)
