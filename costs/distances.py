"""Distance kernels: every row of one array against every row of another."""

import numpy as np

from costs.kernel import Array, kernel


def euclidean(left: Array, right: Array) -> Array:
    """Return the (m, n) distances between float32 rows, (m, d) and (n, d)."""
    if left.shape[1] != right.shape[1]:
        raise ValueError(f"rows of {left.shape[1]} and {right.shape[1]} values cannot be compared")
    return _euclidean(left, right)


@kernel
def _euclidean(left: Array, right: Array) -> Array:
    # Rows are too short to fill vector registers, so the inner loops run across `right`.
    columns = np.empty((right.shape[1], len(right)), np.float32)
    for j in range(len(right)):
        for k in range(right.shape[1]):
            columns[k, j] = right[j, k]
    distances = np.zeros((len(left), len(right)), np.float32)
    for i in range(len(left)):
        for k in range(left.shape[1]):
            value = left[i, k]
            for j in range(len(right)):
                distances[i, j] += (value - columns[k, j]) ** 2
        for j in range(len(right)):
            distances[i, j] = np.sqrt(distances[i, j])
    return distances
