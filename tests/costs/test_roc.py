import numpy as np
import pytest

from costs.roc import Roc, percent_margin

CONTINUOUS = np.arange(600) < 300


def scores(seed):
    return np.random.default_rng(seed).normal(2.0 * ~CONTINUOUS)


def test_the_margin_matches_the_spread_of_repeated_experiments():
    percents = [Roc.of(scores(seed), CONTINUOUS).percent_at() for seed in range(200)]
    margins = [percent_margin(scores(seed), CONTINUOUS, np.arange(600)) for seed in range(10)]
    assert np.mean(margins) == pytest.approx(1.96 * np.std(percents), rel=0.2)


def test_copies_within_a_group_do_not_narrow_the_margin():
    joins = scores(0), CONTINUOUS, np.arange(600)
    copies = (np.tile(column, 4) for column in joins)
    assert percent_margin(*copies) == pytest.approx(percent_margin(*joins))
