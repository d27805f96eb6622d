"""A one-class Gaussian mixture: fitted by scikit-learn, scored by a kernel."""

import warnings
from typing import Any

import numpy as np

from costs.kernel import Array, kernel

_FOLDS = 3
_PAIRS_PER_COMPONENT = 30  # a 5-dimensional one has 21 parameters
_RIDGE = 1e-3  # of each feature's variance; unvoiced pitch steps are all exactly 0


def fit_mixture(features: Array, rejection: float, most_components: int) -> Array:
    """Fit the most complex consistent mixture to (n, d) features, and return it as `pack` does.

    A model is consistent (Tax and Müller, 2004) if a threshold that rejects `rejection` of its
    training data rejects as much of held-out data, within two binomial standard deviations.
    """
    from threadpoolctl import threadpool_limits

    scales = features.std(axis=0, dtype=float) + 1e-6
    scaled = features / scales
    tolerance = 2 * np.sqrt(rejection * (1 - rejection) / len(scaled))
    with threadpool_limits(1):  # on matrices this small, threads only wait for each other
        counts = range(min(most_components, len(scaled) // _PAIRS_PER_COMPONENT), 1, -1)
        consistent = (
            count
            for count in counts
            if abs(held_out_rejection(scaled, count, rejection) - rejection) <= tolerance
        )
        return pack(_fitted(scaled, next(consistent, 1)), scales)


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
    """Turn a `GaussianMixture` over features / scales into one (components, d, d + 2) array.

    Row j of a component has the weights of its j-th whitened feature, then that one's offset, and
    then its share of the component's log constant.
    """
    weights = model.precisions_cholesky_.transpose(0, 2, 1)  # lower triangular
    offsets = -np.einsum("kjd,kd->kj", weights, model.means_)
    weights = weights / scales
    constants = np.log(weights.diagonal(axis1=1, axis2=2) / np.sqrt(2 * np.pi))
    constants += np.log(model.weights_)[:, None] / len(scales)
    return np.dstack([weights, offsets, constants]).astype(np.float32)


def surprise(features: Array, mixture: Array) -> Array:
    """Return -log density for each column of (d, n) float32 features."""
    if mixture.shape[1:] != (len(features), len(features) + 2):
        raise ValueError(f"the mixture is not one over {len(features)} features")
    peaks, sums = _density(np.ascontiguousarray(features), mixture)
    return -peaks - np.log(sums)


def _fitted(features: Array, components: int) -> Any:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    if len(features) < 2:  # scikit-learn wants two
        features = features.repeat(2, axis=0)
    settings = {"reg_covar": _RIDGE, "tol": 5e-3, "init_params": "k-means++", "random_state": 0}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return GaussianMixture(components, covariance_type="full", **settings).fit(features)


@kernel
def _density(features: Array, mixture: Array) -> tuple[Array, Array]:
    # The density is exp(peaks) * sums. Every inner loop runs across the n points.
    size, n = features.shape
    logs, whitened = np.zeros((len(mixture), n), np.float32), np.empty(n, np.float32)
    peaks, sums = np.empty(n, np.float32), np.zeros(n, np.float32)
    for k in range(len(mixture)):
        for j in range(size):
            offset, constant = mixture[k, j, size], mixture[k, j, size + 1]
            for i in range(n):
                whitened[i] = offset
            for d in range(j + 1):
                weight = mixture[k, j, d]
                for i in range(n):
                    whitened[i] += weight * features[d, i]
            for i in range(n):
                logs[k, i] += constant - np.float32(0.5) * whitened[i] ** 2
        for i in range(n):
            peaks[i] = max(peaks[i], logs[k, i]) if k else logs[k, i]
    for k in range(len(mixture)):
        for i in range(n):
            sums[i] += _exp(logs[k, i] - peaks[i])
    return peaks, sums


@kernel
def _exp(x: float) -> float:
    # For x <= 0, within 1e-5: a Taylor series to the 32nd power, which vectorises as libm cannot.
    f: Any = np.float32
    y = max(x, f(-20)) * f(1 / 32)
    y = f(1) + y * (f(1) + y * (f(1 / 2) + y * (f(1 / 6) + y * f(1 / 24))))
    for _ in range(5):
        y *= y
    return y
