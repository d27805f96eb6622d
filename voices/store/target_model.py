"""Predicts how each half of a phone should sound in its context, and how much that varies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from costs.kernel import Array
from costs.progress import Progress
from voices.language.context import feature_sizes
from voices.language.inventory import Inventory
from voices.network import Network, first_inputs
from voices.store.units import HALVES, MEASURES

OUTPUTS = HALVES * len(MEASURES)
_LEARNING_RATES = (2e-3, 2e-3, 1e-3, 3e-4, 1e-4)
_EPOCHS = 4  # at each rate
_BATCHES_AN_EPOCH = 100  # so that a small corpus still gets enough updates
_SMALLEST_BATCH, _LARGEST_BATCH = 32, 256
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
    first_inputs: Array  # each feature's, where the networks have an input for each of its values

    def standardise(self, measures: Array) -> Array:
        return (measures - self.centre) / self.spread

    def predict(self, contexts: Array) -> tuple[Array, Array]:
        """Return the means and log variances of n phones' halves, each (2n, len(MEASURES))."""
        inputs = contexts + self.first_inputs
        shape = (-1, len(MEASURES))
        return (
            self.means.predict(inputs).reshape(shape),
            self.log_variances.predict(inputs).reshape(shape),
        )

    @classmethod
    def train(
        cls, contexts: Array, measures: Array, inventory: Inventory, progress: Progress
    ) -> Self:
        from sklearn.neural_network import MLPRegressor

        centre, spread = measures.mean(axis=0), measures.std(axis=0) + _LEAST_SPREAD
        sizes = list(feature_sizes(inventory))
        inputs = contexts + first_inputs(sizes)
        outputs = ((measures - centre) / spread).reshape(len(contexts), OUTPUTS)
        batch = max(len(inputs) // _BATCHES_AN_EPOCH, _SMALLEST_BATCH)
        batch = min(batch, _LARGEST_BATCH, len(inputs))

        def fit(what: str, wanted: Array, rates: tuple[float, ...], **settings: object) -> Network:
            estimator = MLPRegressor(batch_size=batch, random_state=0, **settings)
            stages = progress(rates, f"learning {what}", len(rates))
            return Network.train(estimator, inputs, sum(sizes), wanted, stages)

        means = fit(
            "targets",
            outputs,
            _LEARNING_RATES,
            hidden_layer_sizes=(256, 256),
            max_iter=_EPOCHS,
            alpha=0.3,
        )
        errors = np.minimum((outputs - means.predict(inputs)) ** 2, _LARGEST_ERROR)
        # Poisson loss has a log link, so the network's raw output is the log of the mean error.
        log_variances = fit(
            "variances",
            errors,
            _LEARNING_RATES[1:4],
            hidden_layer_sizes=(64,),
            max_iter=2,
            loss="poisson",
            alpha=0.1,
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
            arrays[f"{prefix}centre"].astype(np.float32),
            arrays[f"{prefix}spread"].astype(np.float32),
            Network.from_arrays(arrays, f"{prefix}means_"),
            Network.from_arrays(arrays, f"{prefix}variances_"),
            first_inputs(list(feature_sizes(inventory))),
        )
