import numpy as np
import pytest
from scipy import stats

from synth.evaluation.speech_comparison import Rate


def test_a_plain_mean_and_its_change_have_the_margins_of_t_tests():
    before, after = np.random.default_rng(0).normal(size=(2, 12)).cumsum(axis=0)
    one, other = Rate(before, np.ones(12)), Rate(after, np.ones(12))
    for (value, margin), test in (
        (one.estimate(), stats.ttest_1samp(before, 0)),
        (other.change_from(one), stats.ttest_rel(after, before)),
    ):
        assert (value - margin, value + margin) == pytest.approx(test.confidence_interval())


def test_the_margin_of_a_ratio_covers_the_truth_95_times_in_100():
    random = np.random.default_rng(0)
    experiments = random.uniform(1, 6, (1000, 30))
    estimates = [Rate(random.poisson(4 * seconds), seconds).estimate() for seconds in experiments]
    assert np.mean([abs(v - 4) < margin for v, margin in estimates]) == pytest.approx(
        0.95, abs=0.02
    )
