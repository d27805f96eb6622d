"""Each phone's three states, for its start, middle and end, and how each state sounds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import coo_array

from costs.common.arrays import Array
from costs.phones import PhoneSet
from voices.language import ipa

STATES = 3  # in a phone; state k of phone p has the number STATES * p + k
# In fitting, the earlier model's values count for this many frames.
_PRIOR_MEAN, _PRIOR_VARIANCE, _PRIOR_COVARIANCE = 10, 50, 500
_LEAST_VARIANCE = 0.2


@dataclass(frozen=True)
class Model:
    """A Gaussian for each state. They share their correlations, and differ in mean and spread."""

    phones: PhoneSet
    means: Array  # (states, features)
    covariance: Array  # (features, features), of frames around their states' means
    variances: Array  # (states, features), once that covariance is whitened away

    @classmethod
    def flat(cls, phones: PhoneSet, features: int) -> Self:
        """Return a model in which all states are alike."""
        shape = (STATES * len(phones), features)
        return cls(phones, np.zeros(shape), np.eye(features), np.ones(shape))

    def adapted_to(self, phones: PhoneSet) -> Self:
        """Return a model of other phones. Each starts as the most alike of this model's."""
        own = range(1, len(self.phones))
        likes = [0, *(min(own, key=lambda i: ipa.distance(p, self.phones[i])) for p in phones[1:])]
        states = (STATES * np.array(likes)[:, None] + np.arange(STATES)).ravel()
        return type(self)(phones, self.means[states], self.covariance, self.variances[states])

    def scores(self, features: Array) -> Array:
        """Return each frame's log likelihood in each state, less that in its likeliest state."""
        whitener, weights, constants = self._terms
        white = features @ whitener
        scores = np.hstack([white, white**2]) @ weights + constants
        return scores - scores.max(axis=1, keepdims=True)

    def fitted(self, examples: Iterable[tuple[Array, Array]]) -> Self:
        """Learn from frames and their states. A state with few frames stays near this model's."""
        features, states = map(np.concatenate, zip(*examples, strict=True))
        ones, frames = np.ones(len(states), np.float32), np.arange(len(states))
        summing = coo_array((ones, (states, frames)), (len(self.means), len(states))).tocsr()
        counts = summing.sum(axis=1)[:, None]

        def blend(sums: Array, count: Array | int, prior: Array, weight: int) -> Array:
            return (sums + weight * prior) / (count + weight)

        means = blend(summing @ features, counts, self.means, _PRIOR_MEAN)
        features -= means.astype(np.float32)[states]
        speech = features[states >= STATES]  # pauses may be many, and digitally silent
        covariance = blend(speech.T @ speech, len(speech), self.covariance, _PRIOR_COVARIANCE)
        squares = summing @ (features @ _whitener(covariance)) ** 2
        variances = blend(squares, counts, self.variances, _PRIOR_VARIANCE)
        return type(self)(self.phones, means, covariance, np.maximum(variances, _LEAST_VARIANCE))

    @cached_property
    def _terms(self) -> tuple[Array, Array, Array]:
        """Expand the Gaussians' squares, so that one matrix product scores all states."""
        whitener = _whitener(self.covariance)
        means, precisions = self.means @ whitener, 1 / self.variances
        weights = np.hstack([means * precisions, -precisions / 2]).T
        constants = -(means**2 * precisions + np.log(self.variances)).sum(axis=1) / 2
        return whitener, weights.astype(np.float32), constants.astype(np.float32)


def _whitener(covariance: Array) -> Array:
    return np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float32)
