"""The interface between the search and a join cost, and the checks that guard it.

A join cost works in two steps. `embed` describes the edge of every unit as a row of numbers, once.
`matrix` then compares such rows, while the search runs.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, cast

import numpy as np

from costs import distances
from costs.common.arrays import Array
from costs.phones import Phone
from costs.plugins.state import PlugIn
from costs.spectra import FRAME_SECONDS, frame_length

_LONGEST_EDGE = 10  # seconds
_LARGEST_FACTOR = 1_000_000
Side = Literal["left", "right"]


@dataclass(frozen=True)
class Edges:
    """The ends of n units that would stand left of a join, or the starts of n to its right.

    A cross-fade mixes both sides of each cut, so an edge has the audio inside its unit, `samples`,
    and the audio that its recording goes on with, `beyond`. Both are float32 in time order.
    """

    samples: Array  # (n, length): up to a left edge, or from a right one
    beyond: Array  # (n, length): after a left edge, or before a right one
    sample_rate: int
    side: Side
    f0: Array  # (n,) Hz in the frame that touches the join; 0 where unvoiced
    energy: Array  # (n,) dB below full scale in that frame
    recording: Array  # (n,) the name of each edge's recording
    time: Array  # (n,) seconds from the start of that recording to the cut
    audio_of: Callable[[str], Array]  # gives all the float32 samples of a recording, by name

    def __getitem__(self, rows: slice | Array) -> Self:
        arrays = {n: v[rows] for n, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **cast(dict[str, Any], arrays))

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def frames(self) -> Array:
        """The (n, 20 ms) of `samples` that touch the join."""
        return touching_frames(self.samples, self.sample_rate, self.side)

    @property
    def around(self) -> Array:
        """The (n, 2 * length) samples of the recording, with the cut in their middle."""
        sides = (self.samples, self.beyond) if self.side == "left" else (self.beyond, self.samples)
        return np.hstack(sides)


def touching_frames(samples: Array, sample_rate: int, side: Side) -> Array:
    length = frame_length(sample_rate)
    return samples[:, -length:] if side == "left" else samples[:, :length]


#: For each phone, pairs of frames that were neighbours inside it: the left ones and the right.
NaturalJoins = Mapping[Phone, tuple[Edges, Edges]]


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
    >>> from costs.phones import PAUSE
    >>> Loudness().matrix(np.array([[-20.0]]), np.array([[-20.0], [-26.0]]), (PAUSE, PAUSE))
    array([[0., 6.]])
    """

    #: If true, the engine adds no pitch and energy terms of its own.
    covers_prosody = False
    #: Otherwise, a factor on those terms. Lower it for a cost that hears such steps itself.
    prosody_weight = 1.0
    #: A factor on the search's candidates and beam, for a cost that is slow to compute.
    search_width = 1.0
    #: A factor on this cost in the search. Raise it for a cost that follows the ear closely.
    search_weight = 1.0
    #: The length of `Edges.samples`, and of `Edges.beyond`.
    edge_seconds = 0.04
    #: Set it if `embed` reads only `Edges.around`. A cut is then embedded once, not once a side.
    same_on_both_sides = False

    def fit(self, natural: NaturalJoins) -> Self:
        """Learn from a voice, before `embed` is called. Optional."""
        return self

    @abstractmethod
    def embed(self, edges: Edges) -> Array:
        """Describe n edges as an (n, d) array. Called once per voice, in batches, and cached."""

    @abstractmethod
    def matrix(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        """Return the (m, n) costs of joining each of m left embeddings to each of n right ones.

        `phones` stand on either side of the join: the same one twice, except at a phone's edge.
        Each is a name that also has features, such as `phones[0].broad_class`.
        """

    def discontinuity(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        """Return what `unisel costs compare` ranks joins by, if that differs from `matrix`."""
        return self.matrix(left, right, phones)


class Distance(JoinCost):
    """A join cost that is the Euclidean distance between float32 embeddings, or its square.

    It needs only `embed`. The search then takes a whole sentence in one compiled call, which is
    several times as fast as calling `matrix` for each column.
    """

    squared = False

    def matrix(self, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
        squares = distances.squared_euclidean(left, right)
        return squares if self.squared else np.sqrt(squares)


def check_factors(cost: JoinCost) -> None:
    """Raise ValueError unless the search can use the factors that a cost sets."""
    for name in ("prosody_weight", "search_width", "search_weight"):
        if not 0 <= (factor := getattr(cost, name)) <= _LARGEST_FACTOR:
            raise ValueError(f"{name} must be from 0 to {_LARGEST_FACTOR:,}, not {factor}")


def edge_length(cost: JoinCost, sample_rate: int) -> int:
    """Return how many samples a cost asks to see on each side of a cut."""
    if not FRAME_SECONDS <= cost.edge_seconds <= _LONGEST_EDGE:
        raise ValueError(f"edge_seconds must be from {FRAME_SECONDS} to {_LONGEST_EDGE}")
    return round(cost.edge_seconds * sample_rate)


def checked_embed(cost: JoinCost, edges: Edges) -> Array:
    """Call a cost's `embed`, and raise ValueError unless it gives a row of numbers an edge."""
    rows = np.ascontiguousarray(cost.embed(edges))
    if rows.ndim != 2 or len(rows) != len(edges) or rows.dtype.kind not in "buifc":
        raise ValueError(
            f"embed must give ({len(edges)}, d) numbers, not {rows.shape} {rows.dtype}"
        )
    return rows


def checked_matrix(cost: JoinCost, left: Array, right: Array, phones: tuple[Phone, Phone]) -> Array:
    return as_cost_matrix(cost.matrix(left, right, phones), (len(left), len(right)))


def as_cost_matrix(costs: Array, shape: tuple[int, int]) -> Array:
    """Return what a plug-in's `matrix` gave as floats. Its scale may be beyond float32's."""
    matrix = np.asarray(costs)
    if matrix.dtype != np.float32:
        matrix = matrix.astype(float, copy=False)
    if matrix.shape != shape:
        raise ValueError(f"matrix must have the shape {shape}, not {matrix.shape}")
    return matrix


def pairwise_costs(matrix: Callable[[Array, Array], Array], left: Array, right: Array) -> Array:
    """Return the cost of each left row with its own right row: the diagonal of `matrix`.

    Only small blocks along the diagonal are computed. Any axes before the last two are kept.
    """
    blocks = (slice(first, first + 16) for first in range(0, len(left), 16))
    diagonals = [np.diagonal(matrix(left[b], right[b]), axis1=-2, axis2=-1) for b in blocks]
    return np.concatenate(diagonals, axis=-1)
