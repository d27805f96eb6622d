"""GMM conversion by least squares (Stylianou, Cappé and Moulines, 1998)."""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from costs.common.arrays import Array

_FITTED_FRAMES = 10_000  # at most; more do not improve a mixture of this size
_EM_ROUNDS = 15
_FARTHEST = 5  # deviations; a frame beyond them, such as digital silence, is not extrapolated to


@dataclass(frozen=True)
class Mixture:
    """A full-covariance GMM over the first d values of a frame."""

    whiteners: Array  # (components, d + 1, d): [x, 1] @ whitener is standard normal
    constants: Array  # (components,) log weight and log normalisation
    standardiser: Array  # (2, d): the mean and the deviation of all frames

    @classmethod
    def fit(cls, frames: Array, components: int) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        model = GaussianMixture(components, reg_covar=1e-4, max_iter=_EM_ROUNDS, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(frames[:: len(frames) // _FITTED_FRAMES + 1].astype(float))
        roots = model.precisions_cholesky_
        whiteners = np.concatenate([roots, -model.means_[:, None] @ roots], axis=1)
        constants = np.log(roots.diagonal(axis1=1, axis2=2) / np.sqrt(2 * np.pi)).sum(axis=1)
        standardiser = np.stack([frames.mean(axis=0), frames.std(axis=0) + 1e-6])
        arrays = (whiteners, constants + np.log(model.weights_), standardiser)
        return cls(*(array.astype(np.float32) for array in arrays))

    def log_densities(self, frames: Array) -> Array:
        """Return the (n, components) log of each component's weight times its density."""
        inputs = _with_ones(frames[:, : self.whiteners.shape[2]])
        whitened = inputs @ self.whiteners  # (components, n, d)
        return self.constants - np.einsum("mnd,mnd->nm", whitened, whitened) / 2

    def regressors(self, frames: Array) -> Array:
        """Return (n, components * (d + 1)): the standardised [x, 1] times each posterior."""
        logs = self.log_densities(frames)
        posteriors = np.exp((logs - logs.max(axis=1, keepdims=True)).clip(min=-20))  # no denormals
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        mean, deviation = self.standardiser
        scores = ((frames[:, : len(mean)] - mean) / deviation).clip(-_FARTHEST, _FARTHEST)
        return np.einsum("nm,nd->nmd", posteriors, _with_ones(scores), order="C").reshape(
            len(frames), -1
        )


@dataclass(frozen=True)
class Regression:
    """F(x) = [x, 1] @ base + the sum over components m of P(m | x) * [x, 1] @ correction_m."""

    mixture: Mixture
    base: Array
    corrections: Array

    @classmethod
    def linear(cls, mixture: Mixture, matrix: Array, offset: Array | float = 0) -> Self:
        base = np.vstack([matrix, np.broadcast_to(offset, len(matrix))]).astype(np.float32)
        rows = mixture.whiteners.shape[0] * mixture.whiteners.shape[1]
        return cls(mixture, base, np.zeros((rows, len(matrix)), np.float32))

    def __call__(self, frames: Array) -> Array:
        return _with_ones(frames) @ self.base + self.mixture.regressors(frames) @ self.corrections

    def fit(
        self, frames: Array, sources: Array, wanted: Array, weights: Array, ridge: float = 0
    ) -> Self:
        """Keep the base, and correct it so that `frames[sources]` come nearest to `wanted`.

        `ridge` pulls the corrections' slopes towards 0. Matches are noisy, and a free fit to
        them shrinks every sound towards the average one.
        """
        totals, sums = np.bincount(sources, weights, len(frames)), np.zeros_like(frames)
        errors = wanted - (_with_ones(frames) @ self.base)[sources]
        np.add.at(sums, sources, errors * weights[:, None].astype(np.float32))
        regressors = self.mixture.regressors(frames)
        moments = regressors.T @ sums
        regressors *= np.sqrt(totals, dtype=np.float32)[:, None]
        diagonal = np.full(self.mixture.whiteners.shape[:2], ridge + 1.0)
        diagonal[:, -1] = 1  # each component's offset stays nearly free
        corrections = np.linalg.solve(
            regressors.T @ regressors + np.diag(diagonal.ravel()), moments
        )
        return replace(self, corrections=corrections.astype(np.float32))

    def with_moments(self, frames: Array, mean: Array, deviation: Array) -> Self:
        """Rescale each output so that `frames` get this mean and global deviation."""
        converted = self(frames)
        scale = deviation / (converted.std(axis=0) + 1e-6)
        base = self.base * scale
        base[-1] += mean - converted.mean(axis=0) * scale
        return replace(self, base=base, corrections=self.corrections * scale)


def _with_ones(frames: Array) -> Array:
    return np.column_stack([frames, np.ones(len(frames), frames.dtype)])
