"""The interface between the search and a join cost."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from costs.kernel import Array
from costs.spectra import decibels, frame_length
from costs.state import PlugIn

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


class JoinCost(PlugIn):
    """The spectral term of the cost of joining two units. Lower is better; any scale will do.

    As in scikit-learn, the settings are the constructor's arguments, and what `fit` learns goes
    in attributes whose names end in an underscore. The engine stores and restores those, so they
    must be arrays, numbers, or dicts of such values.

    >>> class Loudness(JoinCost):
    ...     def embed(self, edges):
    ...         return edges.energy[:, None]  # (n, 1), in dB
    ...
    ...     def matrix(self, left, right, phones):
    ...         return abs(left - right.T)  # (m, n)
    >>> Loudness().matrix(np.array([[-20.0]]), np.array([[-20.0], [-26.0]]), ("AA", "AA"))
    array([[0., 6.]])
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


def checked_embed(cost: JoinCost, edges: Edges) -> Array:
    """Call a cost's `embed`, and raise ValueError unless it gives a row of numbers an edge."""
    rows = np.ascontiguousarray(cost.embed(edges))
    if rows.ndim != 2 or len(rows) != len(edges) or rows.dtype.kind not in "buifc":
        raise ValueError(
            f"embed must give ({len(edges)}, d) numbers, not {rows.shape} {rows.dtype}"
        )
    return rows


def checked_matrix(cost: JoinCost, left: Array, right: Array, phones: tuple[str, str]) -> Array:
    """Call a cost's `matrix`, and return it as the float32 array that the search reads."""
    matrix = np.ascontiguousarray(cost.matrix(left, right, phones), np.float32)
    if matrix.shape != (len(left), len(right)):
        raise ValueError(f"matrix must have the shape {len(left), len(right)}, not {matrix.shape}")
    return matrix


def pairwise_costs(matrix: Callable[[Array, Array], Array], left: Array, right: Array) -> Array:
    """Return the diagonal of `matrix(left, right)`, over its last two axes, in linear time."""
    blocks = (slice(first, first + 16) for first in range(0, len(left), 16))
    diagonals = [np.diagonal(matrix(left[b], right[b]), axis1=-2, axis2=-1) for b in blocks]
    return np.concatenate(diagonals, axis=-1)
