"""Predicts how each half of a phone should sound in its context, and how much that varies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.common.formats import field
from costs.common.progress import Progress
from voices.language.context import feature_sizes
from voices.language.inventory import Inventory
from voices.store.model import learning
from voices.store.model.network import Network, first_inputs
from voices.store.units import HALVES, MEASURES

OUTPUTS = HALVES * len(MEASURES)
_HIDDEN, _HIDDEN_FOR_VARIANCES = (256, 256), (64,)
_EPOCHS, _MOST_STEPS = 25, 10_000
_BATCH = 64  # phones, or twice that in a large corpus
_LARGE_CORPUS = 20_000  # phones
_DROPOUT = 0.25
_PULL_TO_START, _PULL_TO_NOTHING = 0.5, 0.1
_LEAST_SPREAD = np.float32(1e-3)  # a measure that never varies must not divide by 0
_LARGEST_ERROR = 4  # squared deviations; an outlier should not widen its context's variance


@dataclass(frozen=True)
class TargetModel:
    """Two small networks, from a phone's context to the mean and variance of each measure.

    They work in standard deviations from the voice's mean: see `standardise`.
    """

    centre: Array
    spread: Array
    means: Network
    log_variances: Network
    first_inputs: Array  # for each feature, the number of its first one-hot input

    def standardise(self, measures: Array) -> Array:
        return (measures - self.centre) / self.spread

    def predict(self, contexts: Array) -> tuple[Array, Array]:
        """Return the means and log variances of n phones' halves, each (2n, len(MEASURES))."""
        inputs = contexts + self.first_inputs
        means, log_variances = self.means.predict(inputs), self.log_variances.predict(inputs)
        return means.reshape(-1, len(MEASURES)), log_variances.reshape(-1, len(MEASURES))

    @classmethod
    def train(
        cls,
        contexts: Array,
        measures: Array,
        inventory: Inventory,
        progress: Progress,
        start: TargetModel | None = None,
    ) -> Self:
        """Learn from phones' contexts and their halves' measures, perhaps starting from a model.

        Another speaker's model is a good `start`. Context changes a sound in much the same way for
        all who speak a language, and a few minutes of speech are too little to learn that from.
        """
        centre, spread = measures.mean(axis=0), measures.std(axis=0) + _LEAST_SPREAD
        sizes = feature_sizes(inventory)
        inputs = contexts + first_inputs(sizes)
        outputs = ((measures - centre) / spread).reshape(len(contexts), OUTPUTS)
        batch = _BATCH if len(inputs) < _LARGE_CORPUS else 2 * _BATCH
        steps = min(_EPOCHS * len(inputs) // batch + 1, _MOST_STEPS)
        pull = _PULL_TO_START if start else _PULL_TO_NOTHING

        means = learning.train(
            start.means if start else learning.random_network([sum(sizes), *_HIDDEN, OUTPUTS]),
            inputs,
            outputs,
            learning.squared_error,
            learning.Schedule(steps, batch, dropout=_DROPOUT, pull=pull),
            progress(range(steps), "learning targets", steps),
        )
        fresh = learning.random_network([sum(sizes), *_HIDDEN_FOR_VARIANCES, OUTPUTS])
        log_variances = learning.train(
            start.log_variances if start else fresh,
            inputs,
            np.minimum((outputs - means.predict(inputs)) ** 2, _LARGEST_ERROR),
            learning.log_of_mean,
            learning.Schedule(steps // 4 + 1, batch, dropout=_DROPOUT, pull=pull),
        )
        return cls(centre, spread, means, log_variances, first_inputs(sizes))

    def to_arrays(self, prefix: str = "") -> dict[str, Array]:
        return {
            f"{prefix}centre": self.centre,
            f"{prefix}spread": self.spread,
            **self.means.to_arrays(f"{prefix}means_"),
            **self.log_variances.to_arrays(f"{prefix}variances_"),
        }

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, Array], inventory: Inventory, prefix: str = ""
    ) -> Self:
        return cls(
            field(arrays, f"{prefix}centre", np.ndarray).astype(np.float32),
            field(arrays, f"{prefix}spread", np.ndarray).astype(np.float32),
            Network.from_arrays(arrays, f"{prefix}means_"),
            Network.from_arrays(arrays, f"{prefix}variances_"),
            first_inputs(feature_sizes(inventory)),
        )
