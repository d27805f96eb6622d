"""A small perceptron over categorical inputs, run by numba. `learning` trains it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.common.formats import field
from costs.kernel import bare_kernel, lanes
from costs.kernel.products import STRIP, in_strips

_BLOCK = 256  # rows at a time, so that predicting a whole voice takes little memory


@dataclass(frozen=True)
class Network:
    """ReLU layers with a linear output. An input row lists which one-hot inputs are on."""

    weights: list[Array]
    biases: list[Array]

    def predict(self, inputs: Array) -> Array:
        """Map (n, features) input numbers to (n, outputs)."""
        if len(inputs) > _BLOCK:
            firsts = range(0, len(inputs), _BLOCK)
            return np.concatenate([self.predict(inputs[i : i + _BLOCK]) for i in firsts])
        first, *others = self._layers
        # Most of a layer's inputs are 0, and skipping them beats BLAS. So each row lists the rest.
        numbers, counts = inputs.astype(np.int32, order="C"), np.full(len(inputs), inputs.shape[1])
        values = _weighted_sums(first, numbers, np.ones(inputs.shape, np.float32), counts)
        for layer in others:
            numbers = np.empty(values.shape, np.int32)
            _keep_positive(numbers, values, counts)
            values = _weighted_sums(layer, numbers, values, counts)
        return values[:, : len(self.biases[-1])]

    @cached_property
    def _layers(self) -> list[Array]:
        return [in_strips(layer) for layer in self.to_arrays().values()]

    def to_arrays(self, prefix: str = "") -> dict[str, Array]:
        """Give each layer as one matrix whose last row is the biases."""
        layers = enumerate(zip(self.weights, self.biases, strict=True))
        return {f"{prefix}layer{i}": np.vstack(layer) for i, layer in layers}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str = "") -> Self:
        count = sum(name.startswith(f"{prefix}layer") for name in arrays)
        layers = [
            field(arrays, f"{prefix}layer{i}", np.ndarray).astype(np.float32) for i in range(count)
        ]
        return cls([layer[:-1] for layer in layers], [layer[-1] for layer in layers])


def first_inputs(sizes: Sequence[int]) -> Array:
    """Return the number of each feature's first one-hot input, given how many values each has."""
    return np.cumsum([0, *sizes[:-1]], dtype=np.int32)


def _weighted_sums(strips: Array, numbers: Array, values: Array, counts: Array) -> Array:
    """Apply a layer. Row i has `counts[i]` inputs that are not 0, with these numbers and values."""
    sums = np.empty((len(counts), len(strips) * STRIP), np.float32)
    _sum_rows(strips, numbers, values, counts, sums)
    return sums


@bare_kernel
def _keep_positive(numbers: Array, values: Array, counts: Array) -> None:
    """Apply ReLU: move each row's positive values to its front, and note which and how many."""
    for i in range(len(values)):
        count = np.uintp(0)
        for j in range(values.shape[1]):
            value = values[i, j]
            numbers[i, count], values[i, count] = j, value
            count += np.uintp(value > 0)  # no branch, which would be mispredicted
        counts[i] = count


@bare_kernel
def _sum_rows(strips: Array, numbers: Array, values: Array, counts: Array, sums: Array) -> None:
    # Add up the active inputs' rows of weights, for a strip of outputs at a time.
    bias_row = strips.shape[1] - 1
    for strip in range(len(strips)):
        for i in range(len(counts)):
            total = lanes.load(strips, (strip, bias_row, 0), STRIP)
            for j in range(counts[i]):
                total += values[i, j] * lanes.load(strips, (strip, numbers[i, j], 0), STRIP)
            lanes.store(sums, (i, strip * STRIP), total)
