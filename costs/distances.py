"""Distance kernels: each of m left rows against each of n right rows, as (m, n) float32."""

from typing import Any

import numpy as np

from costs.kernel import Array, kernel

# Spectra are kept as 12-bit logarithms, a quarter the size of float32 powers and their logs.
_LEVELS = 4096
_LOG_STEP = 1 / 128


def euclidean(left: Array, right: Array) -> Array:
    """Return the distances between float32 rows."""
    _require_same_width(left, right)
    return _euclidean(left, right)


def squared_euclidean(left: Array, right: Array) -> Array:
    """Return the squares of those distances."""
    _require_same_width(left, right)
    return _squared_euclidean(left, right)


def squared_between_rows(left: Array, right: Array, numbers: Array) -> Array:
    """Return the squared distances from the rows of `left` that each row of (k + 1, n) `numbers`
    names, to the rows of `right` that its next row names, as (k, n, n)."""
    _require_same_width(left, right)
    if not 0 <= numbers.min() <= numbers.max() < min(len(left), len(right)):
        raise IndexError("a number names no row")
    ones, others = _augmented(left, right, numbers)
    return ones[:-1] @ others[1:].transpose(0, 2, 1)


def code_spectra(powers: Array) -> Array:
    """Normalise each row of powers to sum to 1, and code it as uint16 for `symmetric_kl`."""
    logs = np.log(powers / powers.sum(axis=1, keepdims=True))
    return np.minimum(np.rint(logs / -_LOG_STEP), _LEVELS - 1).astype(np.uint16)


def symmetric_kl(left: Array, right: Array) -> Array:
    """Return the sum of (p - q) log(p / q), between rows from `code_spectra`."""
    _require_same_width(left, right)
    return _symmetric_kl(left, right)


def log_dot(left: Array, right: Array) -> Array:
    """Return the logarithm of float64 rows' dot products, or 0 where that would be negative."""
    _require_same_width(left, right)
    return _log_dot(left, right)


def five_distances(left: Array, right: Array, ends: Array) -> Array:
    """Return (5, m, n): two `symmetric_kl`, two `euclidean` and a `log_dot`, in one call.

    A row is the bytes of those five kinds of row in turn, and `ends` tells where each ends.
    """
    _require_same_width(left, right)
    if ends[-1] > left.shape[1]:
        raise ValueError(f"rows of {left.shape[1]} bytes cannot hold {ends[-1]}")
    return _five_distances(left, right, ends)


def _require_same_width(left: Array, right: Array) -> None:
    if left.shape[1] != right.shape[1]:
        raise ValueError(f"rows of {left.shape[1]} and {right.shape[1]} values cannot be compared")


@kernel
def _transposed(rows: Array) -> Array:
    # Short rows cannot fill vector registers, so inner loops run across the right-hand rows.
    columns = np.empty((rows.shape[1], len(rows)), rows.dtype)
    for j in range(len(rows)):
        for k in range(rows.shape[1]):
            columns[k, j] = rows[j, k]
    return columns


@kernel
def _squared_euclidean(left: Array, right: Array) -> Array:
    columns, distances = _transposed(right), np.zeros((len(left), len(right)), np.float32)
    for i in range(len(left)):
        for k in range(len(columns)):
            value = left[i, k]
            for j in range(len(right)):
                distances[i, j] += (value - columns[k, j]) ** 2
    return distances


@kernel
def _augmented(left: Array, right: Array, numbers: Array) -> tuple[Array, Array]:
    # |a - b|^2 is the dot product of [-2a, |a|^2, 1] and [b, 1, |b|^2].
    (count, n), width = numbers.shape, left.shape[1]
    ones = np.empty((count, n, width + 2), np.float32)
    others = np.empty((count, n, width + 2), np.float32)
    for s in range(count):
        for i in range(n):
            row, a_length, b_length = np.uintp(numbers[s, i]), np.float32(0), np.float32(0)
            for k in range(width):
                a, b = left[row, k], right[row, k]
                ones[s, i, k], others[s, i, k] = np.float32(-2) * a, b
                a_length, b_length = a_length + a * a, b_length + b * b
            ones[s, i, width], ones[s, i, width + 1] = a_length, 1
            others[s, i, width], others[s, i, width + 1] = 1, b_length
    return ones, others


@kernel
def _euclidean(left: Array, right: Array) -> Array:
    distances = _squared_euclidean(left, right)
    for i in range(len(left)):
        for j in range(len(right)):
            distances[i, j] = np.sqrt(distances[i, j])
    return distances


@kernel
def _log_dot(left: Array, right: Array) -> Array:
    dots = np.empty((len(left), len(right)), np.float32)
    for i in range(len(left)):
        for j in range(len(right)):
            total = 0.0
            for k in range(left.shape[1]):
                total += left[i, k] * right[j, k]
            dots[i, j] = np.log(np.float32(max(total, 1.0)))
    return dots


@kernel
def _exp(x: float) -> float:
    # A short series for x / 64, squared six times. It vectorises, as neither libm nor a table does.
    f32: Any = np.float32
    y = max(x, f32(-_LEVELS * _LOG_STEP)) * f32(1 / 64)
    y = f32(1) + y * (f32(1) + y * (f32(1 / 2) + y * (f32(1 / 6) + y * f32(1 / 24))))
    for _ in range(6):
        y *= y
    return y


@kernel
def _decode(codes: Array) -> tuple[Array, Array]:
    # Padded with zeros to whole pairs of rows and whole vector registers.
    shape = (len(codes) + len(codes) % 2, (codes.shape[1] + 15) // 16 * 16)
    powers, logs = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for i in range(len(codes)):
        for k in range(codes.shape[1]):
            logs[i, k] = np.float32(codes[i, k]) * np.float32(-_LOG_STEP)
            powers[i, k] = _exp(logs[i, k])
    return powers, logs


@kernel
def _symmetric_kl(left: Array, right: Array) -> Array:
    (p, log_p), (q, log_q) = _decode(left), _decode(right)
    distances = np.empty((len(left), len(right)), np.float32)
    for j in range(0, len(right), 2):  # two rows by two, which halves the loads
        for i in range(0, len(left), 2):
            a = b = c = d = np.float32(0)
            for k in range(p.shape[1]):
                a += (p[i, k] - q[j, k]) * (log_p[i, k] - log_q[j, k])
                b += (p[i, k] - q[j + 1, k]) * (log_p[i, k] - log_q[j + 1, k])
                c += (p[i + 1, k] - q[j, k]) * (log_p[i + 1, k] - log_q[j, k])
                d += (p[i + 1, k] - q[j + 1, k]) * (log_p[i + 1, k] - log_q[j + 1, k])
            # Beyond an odd last row, the sums from padding are written first, and so overwritten.
            below, beside = min(i + 1, len(left) - 1), min(j + 1, len(right) - 1)
            distances[below, beside] = d
            distances[below, j] = c
            distances[i, beside] = b
            distances[i, j] = a
    return distances


@kernel
def _bytes(rows: Array, start: int, end: int) -> Array:
    part = np.empty((len(rows), end - start), np.uint8)
    for i in range(len(rows)):
        row = rows[i, start:end]
        for k in range(len(row)):
            part[i, k] = row[k]
    return part


@kernel
def _five_distances(left: Array, right: Array, ends: Array) -> Array:
    five = np.empty((5, len(left), len(right)), np.float32)
    for k in range(5):
        start = ends[k - 1] if k else 0
        one, other = _bytes(left, start, ends[k]), _bytes(right, start, ends[k])
        if k < 2:
            found = _symmetric_kl(one.view(np.uint16), other.view(np.uint16))
        elif k < 4:
            found = _euclidean(one.view(np.float32), other.view(np.float32))
        else:
            found = _log_dot(one.view(np.float64), other.view(np.float64))
        for i in range(len(left)):
            for j in range(len(right)):
                five[k, i, j] = found[i, j]
    return five
