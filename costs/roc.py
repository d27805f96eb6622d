"""ROC curves as the OCC paper draws them: a positive is a join that is accepted as continuous."""

from typing import NamedTuple, Self

import numpy as np

from costs.kernel import Array


class Roc(NamedTuple):
    """Shares from 0 to 1, as the highest accepted score rises."""

    false_positives: Array  # of discontinuous joins, accepted
    true_positives: Array  # of continuous joins, accepted

    @classmethod
    def of(cls, scores: Array, continuous: Array) -> Self:
        from sklearn.metrics import roc_curve

        return cls(*roc_curve(continuous, -scores)[:2])

    def percent_at(self, false_positives: float = 0.1) -> float:
        """Return TP in percent. Between two points of the curve, ties are accepted at random."""
        return 100 * float(np.interp(false_positives + 1e-12, *self))
