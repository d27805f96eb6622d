import numpy as np
import pytest

from voices.store.model import learning
from voices.store.model.network import Network, first_inputs

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.integers(0, [3, 5, 4], (2000, 3)) + first_inputs([3, 5, 4])
START = learning.random_network([12, 16, 9, 1])


def with_random_biases(sizes):
    random = np.random.default_rng(1)
    biases = [random.normal(0, 0.3, size).astype("f4") for size in sizes[1:]]
    return Network(learning.random_network(sizes).weights, biases)


def by_matrix_products(weights, biases, inputs):
    values = np.eye(12)[inputs].sum(axis=1) @ weights[0] + biases[0]
    for layer_weights, layer_biases in zip(weights[1:], biases[1:], strict=True):
        values = np.maximum(values, 0) @ layer_weights + layer_biases
    return values


@pytest.mark.parametrize("sizes", [[12, 3], [12, 16, 9, 1], [12, 256, 131, 92]])
def test_predicts_as_matrix_products_do(sizes):
    network = with_random_biases(sizes)
    expected = by_matrix_products(network.weights, network.biases, INPUTS)
    assert expected.std(axis=0).min() > 0.001  # the inputs reach every output
    for each in (network, Network.from_arrays(network.to_arrays())):
        np.testing.assert_allclose(each.predict(INPUTS), expected, atol=1e-5)


def test_back_propagation_gives_the_slopes_of_the_loss():
    network, inputs = with_random_biases([12, 6, 5, 2]), INPUTS[:20]
    wanted = np.random.default_rng(2).normal(0, 0.1, (20, 2)).astype("f4")
    slopes = learning._slopes(network, inputs, wanted, np.subtract, np.ones((20, 6), "f4"))
    arrays = [array.astype(float) for array in (*network.weights, *network.biases)]

    def loss():
        return np.sum((by_matrix_products(arrays[:3], arrays[3:], inputs) - wanted) ** 2) / 2 / 20

    for array, slope in zip(arrays, slopes, strict=True):
        assert slope.any()
        for place in np.ndindex(array.shape):
            before = loss()
            array[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slope[place], abs=1e-5)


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
