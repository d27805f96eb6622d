"""ROC curves, which show how well a score tells continuous joins from discontinuous ones.

A join is accepted if its score is below a threshold. TP is the share of continuous joins that are
accepted, and FP that of discontinuous ones: equations 2 and 3 of Karabetsos et al. (2010).
"""

from typing import NamedTuple, Self

import numpy as np

from costs.common.arrays import Array

_RESAMPLES = 400


class Roc(NamedTuple):
    """FP and TP, from 0 to 1, as the threshold rises."""

    false_positives: Array
    true_positives: Array

    @classmethod
    def of(cls, scores: Array, continuous: Array) -> Self:
        from sklearn.metrics import roc_curve

        return cls(*roc_curve(continuous, -scores)[:2])

    def percent_at(self, false_positives: float = 0.1) -> float:
        """Return TP in percent at this FP. Joins with tied scores are accepted at random."""
        # Where the curve rises straight up, the tiny step takes the top of the rise.
        return 100 * float(np.interp(false_positives + 1e-12, *self))


def percent_margin(scores: Array, continuous: Array, groups: Array) -> float:
    """Return half the width of the 95% interval of `Roc.percent_at()`, by the bootstrap.

    The three arrays have an item for each join, and both kinds of join must be among them.
    Joins of one group, such as a recording, are alike. So whole groups are drawn, not joins.
    """
    names, group_of = np.unique(groups, return_inverse=True)
    levels, level_of = np.unique(scores, return_inverse=True)
    random = np.random.default_rng(0)
    percents: list[float] = []
    while len(percents) < _RESAMPLES:
        draws = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
        # How many joins of each kind are accepted, from none up to every level of the score.
        bad, good = (
            np.bincount(level_of[kind] + 1, draws[group_of[kind]], len(levels) + 1).cumsum()
            for kind in (~continuous, continuous)
        )
        if bad[-1] and good[-1]:
            percents.append(Roc(bad / bad[-1], good / good[-1]).percent_at())
    low, high = np.quantile(percents, [0.025, 0.975])
    return float(high - low) / 2
