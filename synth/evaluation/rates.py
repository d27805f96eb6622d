"""Figures that are summed over sentences, with their 95% margins."""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array


class Estimate(NamedTuple):
    value: float
    margin: float  # half the width of the 95% interval; infinite for a single sentence


class Rate(NamedTuple):
    """A ratio of two sums, such as joins per second. Each array has an item per sentence."""

    amounts: Array
    per: Array

    @property
    def value(self) -> float:
        return float(self.amounts.sum() / self.per.sum())

    def estimate(self) -> Estimate:
        return Estimate(self.value, _margin(self._errors()))

    def change_from(self, baseline: "Rate") -> Estimate:
        """Subtract a rate on the same sentences. Pairing them makes the margin smaller."""
        return Estimate(self.value - baseline.value, _margin(self._errors() - baseline._errors()))

    def _errors(self) -> Array:
        # How far each sentence pulls the ratio, to first order: the "delta method".
        return (self.amounts - self.value * self.per) / self.per.mean()


def _margin(errors: Array) -> float:
    from scipy import stats

    if len(errors) < 2:
        return np.inf
    return float(stats.t.ppf(0.975, len(errors) - 1) * errors.std(ddof=1) / np.sqrt(len(errors)))
