"""A small perceptron over categorical inputs, run by numba. `learning` trains it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from costs.kernel import Array, kernel


@dataclass(frozen=True)
class Network:
    """ReLU layers with a linear output. An input row lists which one-hot inputs are on."""

    weights: list[Array]
    biases: list[Array]

    def predict(self, inputs: Array) -> Array:
        """Map (n, features) input numbers to (n, outputs)."""
        values = _sum_rows(self.weights[0], self.biases[0], inputs)
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            values = _layer(weights, biases, values)
        return values

    def to_arrays(self, prefix: str = "") -> dict[str, Array]:
        """Give each layer as one matrix whose last row is the biases."""
        layers = enumerate(zip(self.weights, self.biases, strict=True))
        return {f"{prefix}layer{i}": np.vstack(layer) for i, layer in layers}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str = "") -> Self:
        count = sum(name.startswith(f"{prefix}layer") for name in arrays)
        layers = [arrays[f"{prefix}layer{i}"].astype(np.float32) for i in range(count)]
        return cls([layer[:-1] for layer in layers], [layer[-1] for layer in layers])


def first_inputs(sizes: Sequence[int]) -> Array:
    """Return the number of each feature's first one-hot input, given how many values each has."""
    return np.cumsum([0, *sizes[:-1]], dtype=np.int32)


@kernel
def _sum_rows(weights: Array, biases: Array, inputs: Array) -> Array:
    sums, ones = (
        np.empty((len(inputs), len(biases)), np.float32),
        np.ones(inputs.shape[1], np.float32),
    )
    for i in range(len(inputs)):
        _weighted_sum(weights, biases, inputs[i], ones, sums[i])
    return sums


@kernel
def _layer(weights: Array, biases: Array, values: Array) -> Array:
    # ReLU silences most values. Skipping those beats BLAS here, and wakes none of its threads.
    sums = np.empty((len(values), len(biases)), np.float32)
    active, factors = np.empty(values.shape[1], np.int32), np.empty(values.shape[1], np.float32)
    for i in range(len(values)):
        count = np.uintp(0)
        for j in range(values.shape[1]):
            active[count], factors[count] = j, values[i, j]
            count += np.uintp(values[i, j] > 0)  # no branch, which would be mispredicted
        _weighted_sum(weights, biases, active[:count], factors, sums[i])
    return sums


@kernel
def _weighted_sum(weights: Array, biases: Array, rows: Array, factors: Array, out: Array) -> None:
    # Adds four rows at a time, which spares most of the loads and stores of `out`.
    for k in range(len(out)):
        out[k] = biases[k]
    fours = len(rows) // 4 * 4
    for j in range(0, fours, 4):
        a, b, c, d = rows[j], rows[j + 1], rows[j + 2], rows[j + 3]
        p, q, r, s = factors[j], factors[j + 1], factors[j + 2], factors[j + 3]
        for k in range(len(out)):
            out[k] += p * weights[a, k] + q * weights[b, k] + r * weights[c, k] + s * weights[d, k]
    for j in range(fours, len(rows)):
        a, p = rows[j], factors[j]
        for k in range(len(out)):
            out[k] += p * weights[a, k]
