"""A Gaussian mixture, fitted by scikit-learn and scored by a kernel.

Its density is equation 1 of Karabetsos et al. (2010), for K components over N features:

    p(x) = sum over k of a_k exp(-(x - μ_k)' Σ_k⁻¹ (x - μ_k) / 2) / sqrt((2π)^N det Σ_k)

The *surprise* of x is -log p(x).
"""

import warnings
from typing import Any

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes

_WIDTH = 64  # lanes
_FOLDS = 3
_PAIRS_PER_COMPONENT = 30  # a 5-dimensional one has 21 parameters
_RIDGE = 1e-3  # added to each scaled variance, which is 0 for the pitch steps of unvoiced sounds


def fit_mixture(features: Array, rejection: float, most_components: int) -> Array:
    """Fit the most complex consistent mixture to (n, N) features, and return it as `pack` does.

    A model is consistent (Tax and Müller, 2004) if a threshold that rejects `rejection` of its
    training data rejects as much of held-out data, within two binomial standard deviations.
    """
    from threadpoolctl import threadpool_limits

    scales = features.std(axis=0, dtype=float) + 1e-6
    scaled = features / scales
    tolerance = 2 * np.sqrt(rejection * (1 - rejection) / len(scaled))
    with threadpool_limits(1):  # on matrices this small, threads only wait for each other
        for count in range(min(most_components, len(scaled) // _PAIRS_PER_COMPONENT), 1, -1):
            if abs(held_out_rejection(scaled, count, rejection) - rejection) <= tolerance:
                return pack(_fitted(scaled, count), scales)
        return pack(_fitted(scaled, 1), scales)


def held_out_rejection(features: Array, components: int, rejection: float) -> float:
    """Return the share of all rows that is rejected in cross-validation."""
    rejected = 0
    folds = np.arange(len(features)) % _FOLDS
    for fold in range(_FOLDS):
        training, held_out = features[folds != fold], features[folds == fold]
        model = _fitted(training, components)
        threshold = np.quantile(model.score_samples(training), rejection)
        rejected += np.sum(model.score_samples(held_out) < threshold)
    return rejected / len(features)


def pack(model: Any, scales: Array) -> Array:
    """Turn a `GaussianMixture` over features / scales into one (K, N, N + 2) array.

    With Σ_k⁻¹ = W'W, the features z = W x + b are *whitened*: they have mean 0 and variance 1. The
    log of the component's term in p(x) is then the sum over j of c[j] - z[j]² / 2. Row j of the
    component holds W[j], then b[j], then c[j].
    """
    weights = model.precisions_cholesky_.transpose(0, 2, 1)  # lower triangular
    offsets = -np.einsum("kjd,kd->kj", weights, model.means_)
    weights = weights / scales
    constants = np.log(weights.diagonal(axis1=1, axis2=2) / np.sqrt(2 * np.pi))
    constants += np.log(model.weights_)[:, None] / len(scales)
    return np.dstack([weights, offsets, constants]).astype(np.float32)


def surprise(features: Array, mixture: Array, floors: Array | None = None) -> Array:
    """Return -log p(x) for each column x of (N, n) float32 features, first raised to `floors`."""
    size, n = features.shape
    if mixture.shape[1:] != (size, size + 2):
        raise ValueError(f"the mixture is not one over {size} features")
    floors = np.full(size, -np.inf, np.float32) if floors is None else floors
    found, room = np.empty(n, np.float32), np.zeros((size + 2, _WIDTH), np.float32)
    _surprise(np.ascontiguousarray(features), mixture, floors, room, found)
    return found


def _fitted(features: Array, components: int) -> Any:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    if len(features) < 2:  # scikit-learn wants two
        features = features.repeat(2, axis=0)
    settings = {"reg_covar": _RIDGE, "tol": 5e-3, "init_params": "k-means++", "random_state": 0}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return GaussianMixture(components, covariance_type="full", **settings).fit(features)


@bare_kernel
def _surprise(features: Array, mixture: Array, floors: Array, room: Array, found: Array) -> None:
    """Each lane takes one x. `room` has a row for each feature, and two more for the result."""
    size, n = features.shape
    for first in range(0, n, _WIDTH):
        count = min(n - first, _WIDTH)
        for d in range(size):
            for i in range(count):
                room[d, i] = max(features[d, np.uintp(first + i)], floors[d])
        # p(x) may be too small for a float. So it is kept as exp(peak) * total, where `peak` is
        # the log of the largest term so far.
        peak, total = lanes.full(_WIDTH, -np.inf), lanes.full(_WIDTH, 0)
        for k in range(len(mixture)):
            log = lanes.full(_WIDTH, 0)  # of this component's term
            for j in range(size):
                z = lanes.full(_WIDTH, mixture[k, j, size])
                for d in range(j + 1):  # W is triangular
                    z += mixture[k, j, d] * lanes.load(room, (d, 0), _WIDTH)
                log += mixture[k, j, size + 1] - 0.5 * z * z
            ratio = lanes.exp(0 - abs(log - peak))  # of the smaller to the larger
            total = lanes.where(log > peak, total * ratio + 1, total + ratio)
            peak = lanes.maximum(log, peak)
        lanes.store(room, (size, 0), peak)
        lanes.store(room, (size + 1, 0), total)
        for i in range(count):
            found[first + i] = -room[size, i] - np.log(room[size + 1, i])
