"""The interface between the search and a join cost."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from costs.kernel import Array
from costs.spectra import frame_length

EDGE_SECONDS = 0.04
Side = Literal["left", "right"]


@dataclass(frozen=True)
class Edges:
    """The ends of n units that would stand left of a join, or the starts of n to its right."""

    samples: Array  # (n, 40 ms) float32 in time order: up to a left edge, or from a right one
    sample_rate: int
    side: Side
    f0: Array  # (n,) Hz; 0 where unvoiced
    energy: Array  # (n,) dB below full scale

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

    Take settings in the constructor. Keep what `fit` learns as plain arrays, in attributes whose
    names end in an underscore: the engine stores and restores those.
    """

    #: If true, the engine adds no pitch and energy terms of its own.
    covers_prosody = False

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
