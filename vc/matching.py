"""Nearest neighbours among context vectors (eq. 4 and 13 of the TC-INCA paper).

The distance between two contexts is a sum along a diagonal of the distances between their frames.
So the vectors are never built, and a longer context costs little more.
"""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel

_ROWS, _COLUMNS = 128, 768  # of a tile of distances, which should stay in the cache


class Frames(NamedTuple):
    values: Array  # (n, d) float32, in the order of time
    utterances: Array  # (n,) the number of each frame's utterance

    def centres(self, context: int) -> Array:
        """Return the frames that have `context` / 2 more of their utterance on each side."""
        count = max(len(self.utterances) - context, 0)
        return np.flatnonzero(self.utterances[:count] == self.utterances[context:]) + context // 2


def nearest(queries: Frames, keys: Frames, context: int) -> Array:
    """For each of `queries.centres(context)`, return the centre of the nearest of `keys`."""
    # |q - k|^2 = |q|^2 + 2 * (|k|^2 / 2 - q.k), and the first term is the same for every key.
    left = np.column_stack([-queries.values, np.ones(len(queries.values))]).astype(np.float32)
    right = np.column_stack([keys.values, np.square(keys.values).sum(axis=1) / 2]).astype("f4")
    # A context that would cross from one utterance into the next gets an infinite distance.
    barred = np.full(len(right) - context, np.inf, np.float32)
    barred[keys.centres(context) - context // 2] = 0
    best = np.full(len(left) - context, np.inf, np.float32)
    found = np.zeros(len(best), np.int64)
    for j in range(0, len(barred), _COLUMNS):
        tile = np.ascontiguousarray(right[j : j + _COLUMNS + context].T)
        for i in range(0, len(best), _ROWS):
            distances = left[i : i + _ROWS + context] @ tile
            _keep_nearest(distances, context, barred[j : j + _COLUMNS], j, best[i:], found[i:])
    return found[queries.centres(context) - context // 2] + context // 2


def context_cost(one: Array, other: Array, pairs: tuple[Array, Array], context: int) -> float:
    """Return the sum of the squared distances between the contexts of paired frames."""
    offsets = range(-context // 2, context // 2 + 1)
    steps = (one[pairs[0] + offset] - other[pairs[1] + offset] for offset in offsets)
    return float(sum(np.square(step).sum(dtype=float) for step in steps))


@kernel
def _keep_nearest(
    distances: Array, context: int, barred: Array, first: int, best: Array, found: Array
) -> None:
    sums = np.empty(len(barred), np.float32)
    for i in range(len(distances) - context):
        for j in range(len(sums)):
            sums[j] = barred[j] + distances[i, j]
        for k in range(1, context, 2):
            one, other = distances[i + k, k:], distances[i + k + 1, k + 1 :]
            for j in range(len(sums)):
                sums[j] += one[j] + other[j]
        least, better = best[i], np.int32(0)
        for j in range(len(sums)):  # a quick, vectorised count, which is usually 0
            better += sums[j] < least
        if better:
            for j in range(len(sums)):
                if sums[j] < best[i]:
                    best[i], found[i] = sums[j], first + j
