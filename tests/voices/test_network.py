import numpy as np
from sklearn.neural_network import MLPRegressor

from voices.network import Network, first_inputs


def test_predicts_as_scikit_learn_does():
    random = np.random.default_rng(0)
    inputs = random.integers(0, [3, 5, 4], (200, 3)) + first_inputs([3, 5, 4])
    estimator = MLPRegressor(hidden_layer_sizes=(16, 9), max_iter=3, random_state=0)
    network = Network.train(estimator, inputs, 12, random.normal(size=(200, 2)), [0.01])
    expected = estimator.predict(np.eye(12)[inputs].sum(axis=1))
    np.testing.assert_allclose(network.predict(inputs), expected, atol=1e-5)
