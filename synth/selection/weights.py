"""What the search trades against what, and how much of the voice it looks at."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import ceil
from numbers import Integral, Real
from typing import Any, Self

from costs.errors import UniselError

_HEAVIEST = 1000  # far beyond any use
_WIDEST = 10_000  # candidates or paths; a column's joins take memory as their product


@dataclass(frozen=True)
class Weights:
    """The terms of a path's cost. They add up along the path, one column for each half-phone."""

    # Target cost: squared errors against the target model, in its predicted deviations.
    spectrum: float = 0.8  # shared among all the cepstra
    energy: float = 0.1
    pitch: float = 0.15
    voicing: float = 0.1
    duration: float = 0.4
    # A factor on predicted cepstra. Predictions are averages, and duller than any clear unit.
    contrast: float = 1.45
    # Target cost: contexts that differ.
    diphone_partner: float = 1.3  # the neighbour on this half's side
    far_neighbour: float = 0.15
    word_edge: float = 0.8  # each of being first and being last in the word
    stress: float = 0.45
    position: float = 0.35  # each of place in the syllable, function word, and end of the phrase
    after_s: float = 0.8  # P, T and K lose their aspiration there
    # Join cost, unless the two units were neighbours in their recording.
    join: float = 0.2
    phone_edge_join: float = 1.3  # more, where the join splits a diphone
    join_spectrum: float = 0.5  # a natural join's spectral cost is 0, and a random one's is 1
    join_pitch: float = 0.45  # per semitone
    join_energy: float = 0.05  # per dB

    def __post_init__(self) -> None:
        for name, weight in vars(self).items():
            if not (isinstance(weight, Real) and 0 <= float(weight) <= _HEAVIEST):
                raise UniselError(f"the weight {name} must be from 0 to {_HEAVIEST}, not {weight}")


@dataclass(frozen=True)
class Pruning:
    """How many units stay in the running at each step. Larger sizes are slower."""

    scanned: int = 480  # units that get a target cost in each column
    candidates: int = 32  # of those, how many enter the lattice
    beam: int = 16  # paths that survive each column

    def __post_init__(self) -> None:
        for name, size in vars(self).items():  # the kernels rely on this
            if not (isinstance(size, Integral) and 1 <= int(size) <= _WIDEST):
                raise UniselError(f"{name} must be a whole number from 1 to {_WIDEST}, not {size}")

    def with_width(self, factor: float) -> Self:
        candidates, beam = (
            min(max(ceil(factor * size), 1), _WIDEST) for size in (self.candidates, self.beam)
        )
        return replace(self, candidates=candidates, beam=beam)


def from_names(values: Mapping[str, float]) -> tuple[Weights, Pruning]:
    """Return the default weights and pruning sizes, with some changed by name.

    >>> weights, pruning = from_names({"join_pitch": 1, "beam": 4})
    >>> weights.join_pitch, pruning.beam
    (1, 4)
    """
    weights, sizes = ([field.name for field in fields(kind)] for kind in (Weights, Pruning))
    if unknown := [name for name in values if name not in weights + sizes]:
        choices = ", ".join(weights + sizes)
        raise UniselError(f"there is no weight {unknown[0]!r}; choose from {choices}")
    whole: dict[str, Any] = {
        n: int(v) if v % 1 == 0 else v for n, v in values.items() if n in sizes
    }
    return Weights(**{n: v for n, v in values.items() if n in weights}), Pruning(**whole)
