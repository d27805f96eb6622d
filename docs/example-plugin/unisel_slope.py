"""A join cost that allows for a spectrum in motion, as in a diphthong."""

from typing import Self

import numpy as np

from costs import Edges, JoinCost, NaturalJoins
from costs.kernel import Array
from costs.spectra import mfcc


class Slope(JoinCost):
    """Distance between MFCCs that are carried on, at their recent slope, to the join."""

    spread_: Array

    def __init__(self, reach: float = 0.25) -> None:
        self.reach = reach  # in frames

    def fit(self, natural: NaturalJoins) -> Self:
        steps = [self._at_join(left) - self._at_join(right) for left, right in natural.values()]
        self.spread_ = np.concatenate(steps).std(axis=0) + 1e-3
        return self

    def embed(self, edges: Edges) -> Array:
        return self._at_join(edges) / self.spread_

    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        return np.linalg.norm(left[:, None] - right, axis=2)

    def _at_join(self, edges: Edges) -> Array:
        length = edges.frames.shape[1]
        inner = edges.samples[:, :length] if edges.side == "left" else edges.samples[:, -length:]
        near, far = mfcc(edges.frames, edges.sample_rate), mfcc(inner, edges.sample_rate)
        return near + self.reach * (near - far)
