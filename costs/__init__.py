"""Signal analysis, and join costs: the interface, the built-in ones and their evaluation."""

from costs.checks import check_join_cost
from costs.join_cost import Edges, JoinCost, NaturalJoins

__all__ = ["Edges", "JoinCost", "NaturalJoins", "check_join_cost"]
