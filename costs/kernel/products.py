"""Products of small matrices. BLAS is slower at these sizes, and rounds by its count of threads."""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes

STRIP = 64  # outputs that are summed at once


def in_strips(weights: Array) -> Array:
    """Cut an (inputs, outputs) matrix into (strips, inputs, STRIP), padded with zeros.

    A strip is small enough for the processor's nearest cache, and starts where a line of it does.
    """
    padded = np.pad(weights, ((0, 0), (0, -weights.shape[1] % STRIP)))
    room = np.empty(padded.size + STRIP, padded.dtype)
    start = -room.ctypes.data // room.itemsize % STRIP
    strips = room[start : start + padded.size].reshape(-1, len(padded), STRIP)
    strips[:] = padded.reshape(len(padded), -1, STRIP).transpose(1, 0, 2)
    return strips


def product(values: Array, strips: Array) -> Array:
    """Return `values @ weights` as float32, given the weights in strips. It has their padding.

    >>> product(np.float32([[1, 10]]), in_strips(np.int8([[1, 2, 3], [4, 5, 6]])))[:, :4]
    array([[41., 52., 63.,  0.]], dtype=float32)
    """
    if values.shape[1] != strips.shape[1]:
        raise ValueError(f"{values.shape[1]} values cannot be given {strips.shape[1]} weights")
    out = np.empty((len(values), len(strips) * STRIP), np.float32)
    multiply(values, strips, out)
    return out


@bare_kernel
def multiply(values: Array, strips: Array, out: Array) -> None:
    """Write that product to `out`."""
    for strip in range(len(strips)):
        for i in range(len(values)):
            total = lanes.full(STRIP, 0)
            for k in range(values.shape[1]):
                total += values[i, k] * lanes.load(strips, (strip, k, 0), STRIP)
            lanes.store(out, (i, strip * STRIP), total)
