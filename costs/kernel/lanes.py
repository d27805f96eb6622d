"""Lanes: a few numbers side by side, on which one instruction of the processor works at once.

numba vectorises a simple loop by itself, but it keeps the sums of nested loops in memory. Lanes
stay in registers. Inside a kernel they act like a short array with a fixed width: `+ - * /`,
`abs` and comparisons work on them, and a plain number stands for itself in every lane. All is done
in float32, except that integers of one type are compared exactly. What each function means is
written here in numpy, and `lanes_code` gives numba the same in instructions for any processor.

>>> from costs.kernel import lanes
>>> error = lanes.load(np.arange(8, dtype=np.int8), 2, 4) - 3
>>> lanes.where(error > 0, error * error, 0).tolist()
[0.0, 0.0, 1.0, 4.0]
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Lanes = NDArray[Any]
Index = int | tuple[int, ...]
WIDEST = 64  # lanes
LINE_BYTES = 64  # that the processor fetches from memory at a time


def load(array: NDArray[Any], index: Index, width: int) -> Lanes:
    """Return `width` numbers along the last axis, from `index` on.

    A width is a power of 2 up to `WIDEST`, and a global constant of the kernel's file.
    """
    return array[_stretch(index, width)].copy()


def gather(array: NDArray[Any], index: Any) -> Lanes:
    """Return the items of an array that the lanes of `index`, or of its first part, name."""
    places, *rest = index if isinstance(index, tuple) else (index,)
    return array[(places.astype(int), *rest)]


def store(array: NDArray[Any], index: Index, values: Lanes) -> None:
    """Write the lanes along the last axis, from `index` on."""
    array[_stretch(index, len(values))] = values


def full(width: int, value: Any) -> Lanes:
    return np.full(width, value, np.float32)


def numbered(width: int) -> Lanes:
    """Return 0, 1, 2, ..."""
    return np.arange(width, dtype=np.float32)


def where(mask: Lanes, one: Any, other: Any) -> Lanes:
    return np.where(mask, one, other).astype(np.float32)


def maximum(one: Any, other: Any) -> Lanes:
    return where(one > other, one, other)


def minimum(one: Any, other: Any) -> Lanes:
    return where(one < other, one, other)


def sqrt(values: Lanes) -> Lanes:
    return np.sqrt(values, dtype=np.float32)


def exp(values: Lanes) -> Lanes:
    """Right to five digits, from -80 to 80. It holds other values to that range."""
    return np.exp(values.clip(-80, 80), dtype=np.float32)


def total(values: Lanes) -> Any:
    return values.sum(dtype=np.float32)


def lowest(values: Lanes) -> Any:
    return np.float32(values.min())


def count(mask: Lanes) -> int:
    """Return how many lanes of a comparison are true."""
    return int(mask.sum())


def bits(mask: Lanes) -> int:
    """Return a comparison as one number, in which bit i tells of lane i."""
    return int(np.packbits(np.pad(mask, (0, 64 - len(mask))), bitorder="little").view("<i8")[0])


def first_bit(number: int) -> int:
    """Return the place of the lowest bit that is set. `number &= number - 1` then clears it."""
    return (number & -number).bit_length() - 1


def prefetch(array: NDArray[Any], index: Index) -> None:
    """Have the line around an item brought from memory meanwhile. Any index is harmless."""


def padded(size: int, width: int) -> int:
    """Return how long a row must be, to be read as lanes of this width. Not for use in kernels."""
    return size + -size % width


def _stretch(index: Index, width: int) -> tuple[Any, ...]:
    *rows, start = index if isinstance(index, tuple) else (index,)
    return (*rows, slice(start, start + width))
