"""Join costs by name."""

from costs.errors import UniselError
from costs.join_cost import JoinCost
from costs.spectral_costs import Euclidean

DEFAULT_JOIN_COST = "euclidean"
JOIN_COSTS: dict[str, type[JoinCost]] = {"euclidean": Euclidean}


def make_join_cost(name: str) -> JoinCost:
    if name not in JOIN_COSTS:
        raise UniselError(f"there is no join cost {name!r}; choose from {', '.join(JOIN_COSTS)}")
    return JOIN_COSTS[name]()
