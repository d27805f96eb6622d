import numpy as np
import pytest

from costs import check_join_cost
from costs.builtin.spectral import Euclidean
from costs.plugins.registry import JOIN_COSTS
from costs.roc import Roc


@pytest.mark.parametrize("name", [name for name in JOIN_COSTS.built_in if name != "none"])
def test_built_in_costs_pass(name):
    check_join_cost(JOIN_COSTS.built_in[name]())


embed, matrix = Euclidean().embed, Euclidean().matrix


@pytest.mark.parametrize(
    ("methods", "rule"),
    [
        ({"embed": lambda _, e: embed(e).ravel()}, r"embed must give \(24, d\)"),
        ({"embed": lambda _, e: embed(e) - embed(e).mean(axis=0)}, "depend on its batch"),
        (
            {"embed": lambda _, e: np.log(np.abs(np.fft.rfft(e.frames)))},
            "finite on digital silence",
        ),
        ({"matrix": lambda _, *a: matrix(*a).T}, "depend on other rows|shape"),
        ({"matrix": lambda _, *a: matrix(*a) / matrix(*a).max()}, "depend on other rows"),
        (
            {"matrix": lambda _, *a: matrix(*a) + np.random.default_rng().random()},
            "same every time",
        ),
        ({"matrix": lambda _, *a: -matrix(*a)}, "natural joins must cost less"),
        ({"same_on_both_sides": True}, "the sides differ"),
        ({"edge_seconds": 0.001}, "edge_seconds must be"),
        ({"fit": lambda self, _: setattr(self, "mean", 1)}, "name it mean_"),
        ({"fit": lambda self, _: setattr(self, "model_", object())}, "model_ must be an array"),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_each_broken_rule_is_named(methods, rule):
    with pytest.raises(AssertionError, match=rule):
        check_join_cost(type("Broken", (Euclidean,), methods)())


def test_tp_at_10_percent_fp():
    scores, continuous = np.append(np.arange(100.0), np.arange(100) + 50.5), np.arange(200) < 100
    assert Roc.of(scores, continuous).percent_at() == pytest.approx(61)  # up to 60, as 10 to 59.5
    assert Roc.of(0 * scores, continuous).percent_at() == pytest.approx(10)
    assert Roc.of(1.0 - continuous, continuous).percent_at() == 100
