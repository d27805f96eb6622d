"""The baseline that every join cost should beat."""

import numpy as np

from costs.common.arrays import Array
from costs.join_cost import Edges, JoinCost


class NoSpectrum(JoinCost):
    """No spectral term: only the engine's penalty, pitch and energy terms are left."""

    same_on_both_sides = True

    def embed(self, edges: Edges) -> Array:
        return np.zeros((len(edges), 1), np.uint8)

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return np.zeros((len(left), len(right)), np.float32)
