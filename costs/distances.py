"""Distance kernels: each of m left rows against each of n right rows, as (m, n) float32."""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel, lanes

WIDTH = 32  # lanes across the right-hand rows
_BINS = 16  # lanes along a spectrum
# Spectra are kept as 12-bit logarithms, a quarter the size of float32 powers and their logs. With
# 8 bits, rounding would outweigh the distance between two frames of a steady vowel.
_LEVELS = 4096
_LOG_STEP = 1 / 128


def euclidean(left: Array, right: Array) -> Array:
    """Return the distances between float32 rows."""
    return _euclidean(left, right, squared=False)


def squared_euclidean(left: Array, right: Array) -> Array:
    """Return the squares of those distances."""
    return _euclidean(left, right, squared=True)


def code_spectra(powers: Array) -> Array:
    """Normalise each row of powers to sum to 1, and code it as uint16 for `symmetric_kl`."""
    logs = np.log(powers / powers.sum(axis=1, keepdims=True))
    return np.minimum(np.rint(logs / -_LOG_STEP), _LEVELS - 1).astype(np.uint16)


def symmetric_kl(left: Array, right: Array) -> Array:
    """Return the sum of (p - q) log(p / q), between rows from `code_spectra`."""
    out = _matrix_for(left, right)
    _symmetric_kl(left, right, 0, left.shape[1], out)
    return out


def log_dot(left: Array, right: Array) -> Array:
    """Return the logarithm of float64 rows' dot products, or 0 where that would be negative."""
    out = _matrix_for(left, right)
    _log_dot(left, right, 0, left.shape[1], out)
    return out


def five_distances(left: Array, right: Array, spans: Array) -> Array:
    """Return (5, m, n): two `symmetric_kl`, two `euclidean` and a `log_dot`, in one call.

    A row is the bytes of those five kinds of row. `spans` tells where each starts and ends.
    """
    _require_same_width(left, right)
    return _five_distances(np.ascontiguousarray(left), np.ascontiguousarray(right), spans)


def _euclidean(left: Array, right: Array, *, squared: bool) -> Array:
    _require_same_width(left, right)
    out = np.empty((len(left), lanes.padded(len(right), WIDTH)), np.float32)
    columns = np.zeros((left.shape[1], WIDTH), np.float32)
    lefts, rights = np.arange(len(left)), np.arange(len(right))
    distances_by_number(left, lefts, right, rights, squared, columns, out)
    return out[:, : len(right)]


def _matrix_for(left: Array, right: Array) -> Array:
    _require_same_width(left, right)
    return np.empty((len(left), len(right)), np.float32)


def _require_same_width(left: Array, right: Array) -> None:
    if left.shape[1] != right.shape[1]:
        raise ValueError(f"rows of {left.shape[1]} and {right.shape[1]} values cannot be compared")


@bare_kernel
def distances_by_number(
    left: Array,
    lefts: Array,
    right: Array,
    rights: Array,
    squared: bool,
    columns: Array,
    out: Array,
) -> None:
    """Fill `out` with the Euclidean distances from rows `lefts` of a table to rows `rights`.

    Its rows are padded to a multiple of `WIDTH`. `columns` is (d, WIDTH) room to work in.
    """
    for first in range(0, len(rights), WIDTH):
        # A row may be too short to fill the lanes, so each lane takes one of the right-hand rows.
        for j in range(min(len(rights) - first, WIDTH)):
            row = right[rights[first + j]]
            for k in range(len(columns)):
                columns[k, j] = row[k]
        for i in range(0, len(lefts), 2):  # two sums need not wait for each other
            below = min(i + 1, len(lefts) - 1)
            one = other = lanes.full(WIDTH, 0)
            for k in range(len(columns)):
                column = lanes.load(columns, (k, 0), WIDTH)
                a, b = column - left[lefts[i], k], column - left[lefts[below], k]
                one, other = one + a * a, other + b * b
            lanes.store(out, (i, first), one if squared else lanes.sqrt(one))
            lanes.store(out, (below, first), other if squared else lanes.sqrt(other))


@bare_kernel
def _log_dot(left: Array, right: Array, start: int, end: int, out: Array) -> None:
    for i in range(len(left)):
        for j in range(len(right)):
            one, other, total = left[i, start:end], right[j, start:end], 0.0
            for k in range(len(one)):
                total += one[k] * other[k]
            out[i, j] = np.log(np.float32(max(total, 1.0)))


@kernel
def _symmetric_kl(left: Array, right: Array, start: int, end: int, out: Array) -> None:
    # Compares the codes from `start` to `end` of each row.
    rows, bins = len(left) + len(right), end - start + (start - end) % _BINS
    room = np.empty(rows * 2 * bins + _BINS, np.float32)
    skipped = -np.int64(room.ctypes.data) // room.itemsize % _BINS  # to a line of the cache
    decoded = room[skipped : skipped + rows * 2 * bins].reshape(rows, 2, bins)
    _decode(left, start, end, decoded[: len(left)])
    _decode(right, start, end, decoded[len(left) :])
    _divergences(decoded[: len(left)], decoded[len(left) :], out)


@bare_kernel
def _decode(codes: Array, start: int, end: int, decoded: Array) -> None:
    # Gives each row its powers and their logarithms. Padding is alike in all, and so adds nothing.
    for i in range(len(codes)):
        for k in range(end - start, decoded.shape[2]):
            decoded[i, 1, k] = 0
        for k in range(end - start):
            decoded[i, 1, k] = np.float32(codes[i, np.uintp(start + k)]) * np.float32(-_LOG_STEP)
        for k in range(0, decoded.shape[2], _BINS):
            lanes.store(decoded, (i, 0, k), lanes.exp(lanes.load(decoded, (i, 1, k), _BINS)))


@bare_kernel
def _divergences(left: Array, right: Array, out: Array) -> None:
    for j in range(0, len(right), 2):  # two rows by two, which halves the loads
        for i in range(0, len(left), 2):
            below, beside = min(i + 1, len(left) - 1), min(j + 1, len(right) - 1)
            a = b = c = d = lanes.full(_BINS, 0)
            for k in range(0, left.shape[2], _BINS):
                a += _divergence(left, i, right, j, k)
                b += _divergence(left, i, right, beside, k)
                c += _divergence(left, below, right, j, k)
                d += _divergence(left, below, right, beside, k)
            out[i, j], out[i, beside] = lanes.total(a), lanes.total(b)
            out[below, j], out[below, beside] = lanes.total(c), lanes.total(d)


@bare_kernel
def _divergence(left: Array, i: int, right: Array, j: int, k: int) -> Array:
    p, log_p = lanes.load(left, (i, 0, k), _BINS), lanes.load(left, (i, 1, k), _BINS)
    q, log_q = lanes.load(right, (j, 0, k), _BINS), lanes.load(right, (j, 1, k), _BINS)
    return (p - q) * (log_p - log_q)


@kernel
def _five_distances(left: Array, right: Array, spans: Array) -> Array:
    if spans[-1, 1] > left.shape[1]:
        raise ValueError("the rows are too short for their spans")
    m, n = len(left), len(right)
    five = np.empty((5, m, n), np.float32)
    left_codes, right_codes = left.view(np.uint16), right.view(np.uint16)
    for k in range(2):
        start, end = spans[k, 0] // left_codes.itemsize, spans[k, 1] // left_codes.itemsize
        _symmetric_kl(left_codes, right_codes, start, end, five[k])

    padded, numbers = np.empty((m, n + -n % WIDTH), np.float32), np.arange(max(m, n))
    one, other = left.view(np.float32), right.view(np.float32)
    for k in range(2, 4):
        start, end = spans[k, 0] // one.itemsize, spans[k, 1] // one.itemsize
        columns = np.zeros((end - start, WIDTH), np.float32)
        distances_by_number(
            one[:, start:end], numbers[:m], other[:, start:end], numbers[:n], False, columns, padded
        )
        for i in range(m):
            for j in range(n):
                five[k, i, j] = padded[i, j]

    wide_left, wide_right = left.view(np.float64), right.view(np.float64)
    start, end = spans[4, 0] // wide_left.itemsize, spans[4, 1] // wide_left.itemsize
    _log_dot(wide_left, wide_right, start, end, five[4])
    return five
