"""Training a `Network` by gradient descent, with Adam (Kingma and Ba, 2015) and dropout.

scikit-learn's perceptron has no dropout, and cannot be held near another's weights. Both matter
when a voice has only minutes of speech to learn from.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel
from voices.store.model.network import Network

#: Takes a batch's outputs and what they should be to the gradient of the loss.
Gradient = Callable[[Array, Array], Array]
_LARGEST_ERROR = 2  # an outlier pulls no harder than this
_WARM_UP = 30  # steps
_LARGEST_LOG = 5


class Schedule(NamedTuple):
    steps: int
    batch: int
    rate: float = 2e-3  # at the start; it falls to 0
    dropout: float = 0.0  # the share of the first hidden layer that each example does without
    pull: float = 0.0  # weight decay, towards the starting weights and not towards 0


def squared_error(outputs: Array, wanted: Array) -> Array:
    """The gradient of the squared error, clipped as in Huber's loss."""
    return (outputs - wanted).clip(-_LARGEST_ERROR, _LARGEST_ERROR)


def log_of_mean(outputs: Array, wanted: Array) -> Array:
    """The gradient of Poisson's loss. The outputs learn the logarithm of the mean of `wanted`."""
    return np.exp(outputs.clip(max=_LARGEST_LOG)) - wanted


def random_network(sizes: Sequence[int]) -> Network:
    """Return small seeded weights for layers of these sizes, from the inputs to the outputs."""
    random = np.random.default_rng(0)
    weights = [random.normal(0, np.sqrt(1 / sum(shape)), shape) for shape in pairwise(sizes)]
    return Network([w.astype(np.float32) for w in weights], [np.zeros(n, "f4") for n in sizes[1:]])


def train(
    start: Network,
    inputs: Array,
    wanted: Array,
    gradient: Gradient,
    schedule: Schedule,
    steps: Iterable[int] | None = None,
) -> Network:
    """Learn to map `inputs`, as `Network.predict` takes them, to `wanted`. The result is seeded.

    `steps` counts up to the schedule's, and may show progress.
    """
    random = np.random.default_rng(0)
    firsts = [*start.weights, *start.biases]
    values = [array.copy() for array in firsts]
    means, squares = ([np.zeros_like(array) for array in firsts] for _ in range(2))
    network = Network(values[: len(start.weights)], values[len(start.weights) :])
    for step in range(schedule.steps) if steps is None else steps:
        rows = random.integers(len(inputs), size=schedule.batch)
        kept = random.random((schedule.batch, len(network.biases[0])), "f4") >= schedule.dropout
        scales = kept / np.float32(1 - schedule.dropout)
        slopes = _slopes(network, inputs[rows], wanted[rows], gradient, scales)
        rate = schedule.rate * (1 - step / schedule.steps) * min(step / _WARM_UP, 1)
        for arrays in zip(values, firsts, slopes, means, squares, strict=True):
            _adam(tuple(array.reshape(-1) for array in arrays), rate, schedule.pull)
    return network


def _slopes(
    network: Network, inputs: Array, wanted: Array, gradient: Gradient, scales: Array
) -> list[Array]:
    """Back-propagate one batch. Returns the loss's slope for the weights, and then the biases."""
    layers = [Network(network.weights[:1], network.biases[:1]).predict(inputs)]
    layers[0] = np.maximum(layers[0], 0) * scales
    for weights, biases in zip(network.weights[1:-1], network.biases[1:-1], strict=True):
        layers.append(np.maximum(layers[-1] @ weights + biases, 0))
    errors = gradient(layers[-1] @ network.weights[-1] + network.biases[-1], wanted) / len(inputs)

    for_weights: list[Array] = []
    for_biases: list[Array] = []
    for weights, below in zip(network.weights[:0:-1], layers[::-1], strict=True):
        for_weights.insert(0, below.T @ errors)
        for_biases.insert(0, errors.sum(axis=0))
        errors = errors @ weights.T * (below > 0)
    errors *= scales
    first = _sum_by_input(inputs, errors, len(network.weights[0]))
    return [first, *for_weights, errors.sum(axis=0), *for_biases]


@kernel
def _sum_by_input(inputs: Array, errors: Array, width: int) -> Array:
    sums = np.zeros((width, errors.shape[1]), np.float32)
    for i in range(len(inputs)):
        for j in range(inputs.shape[1]):
            row = sums[inputs[i, j]]
            for k in range(len(row)):
                row[k] += errors[i, k]
    return sums


@kernel
def _adam(arrays: tuple[Array, ...], rate: float, pull: float) -> None:
    values, firsts, slopes, means, squares = arrays
    f32 = np.float32
    for k in range(len(values)):
        slope = slopes[k] + f32(1e-12)  # keeps an unused weight's mean from slow denormal numbers
        means[k] += f32(0.1) * (slope - means[k])
        squares[k] += f32(0.01) * (slope * slope - squares[k])
        step = means[k] / (np.sqrt(squares[k]) + f32(1e-4))
        values[k] -= f32(rate) * (step + f32(pull) * (values[k] - firsts[k]))
