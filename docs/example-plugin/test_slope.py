from unisel_slope import Slope

from costs import check_join_cost


def test_the_engine_can_rely_on_it():
    check_join_cost(Slope())
