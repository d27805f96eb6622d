"""The interface between the search and a join cost."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from costs.kernel import Array
from costs.spectra import decibels, frame_length

EDGE_SECONDS = 0.04
Side = Literal["left", "right"]


@dataclass(frozen=True)
class Edges:
    """The ends of n units that would stand left of a join, or the starts of n to its right."""

    samples: Array  # (n, 40 ms) float32 in time order: up to a left edge, or from a right one
    sample_rate: int
    side: Side
    f0: Array  # (n,) Hz in the frame that touches the join; 0 where unvoiced
    energy: Array  # (n,) dB below full scale in that frame

    @classmethod
    def measure(cls, samples: Array, sample_rate: int, side: Side, f0: Array) -> Self:
        """Make edges whose energy is that of their frames."""
        edges = cls(samples, sample_rate, side, f0, energy=f0)
        return replace(edges, energy=decibels(edges.frames))

    def __getitem__(self, rows: slice | Array) -> Self:
        return replace(self, samples=self.samples[rows], f0=self.f0[rows], energy=self.energy[rows])

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def frames(self) -> Array:
        """The (n, 20 ms) samples that touch the join."""
        length = frame_length(self.sample_rate)
        return self.samples[:, -length:] if self.side == "left" else self.samples[:, :length]


#: For each phone, pairs of frames that were neighbours inside it: the left ones and the right.
NaturalJoins = Mapping[str, tuple[Edges, Edges]]


class JoinCost(ABC):
    """The spectral term of the cost of joining two units. Lower is better; any scale will do.

    Take settings in the constructor. Keep what `fit` learns in attributes whose names end in an
    underscore, as arrays, numbers or dicts of those: the engine stores and restores them.
    """

    #: If true, the engine adds no pitch and energy terms of its own.
    covers_prosody = False
    #: A factor on the search's candidates and beam, for a cost that is slow to compute.
    search_width = 1.0

    def fit(self, natural: NaturalJoins) -> Self:
        """Learn from a voice, before `embed` is called. Optional."""
        return self

    @abstractmethod
    def embed(self, edges: Edges) -> Array:
        """Describe n edges as an (n, d) array. Called once per voice, in batches, and cached."""

    @abstractmethod
    def matrix(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        """Return the (m, n) costs of joining each of m left embeddings to each of n right ones.

        `phones` stand on either side of the join: the same one twice, except at a phone's edge.
        """

    def discontinuity(self, left: Array, right: Array, phones: tuple[str, str]) -> Array:
        """Return what `unisel costs compare` ranks joins by, if that differs from `matrix`."""
        return self.matrix(left, right, phones)


def pairwise_costs(matrix: Callable[[Array, Array], Array], left: Array, right: Array) -> Array:
    """Return the diagonal of `matrix(left, right)`, over its last two axes, in linear time."""
    blocks = (slice(first, first + 16) for first in range(0, len(left), 16))
    diagonals = [np.diagonal(matrix(left[b], right[b]), axis1=-2, axis2=-1) for b in blocks]
    return np.concatenate(diagonals, axis=-1)
