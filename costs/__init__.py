"""Signal analysis, and join costs: the interface, the built-in ones and their evaluation."""

from costs.checks import check_join_cost
from costs.join_cost import Distance, Edges, JoinCost, NaturalJoins

__all__ = ["Distance", "Edges", "JoinCost", "NaturalJoins", "check_join_cost"]
