"""What the search trades against what, and how much of the voice it looks at."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import ceil
from numbers import Integral, Real
from typing import Any, Self

from costs.common.errors import UniselError

_HEAVIEST = 1000  # far beyond any use
_WIDEST = 10_000  # candidates or paths; a column's joins take memory as their product


@dataclass(frozen=True)
class Weights:
    """The terms of a path's cost. They add up along the path, one column for each half-phone."""

    # Target cost: squared errors against the target model, in its predicted deviations.
    spectrum: float = 0.85  # the cepstra over the unit's length
    energy: float = 0.25
    pitch: float = 0.4  # against the planned tune
    voicing: float = 0.1
    duration: float = 0.5
    # Predictions are averages, and so are duller and briefer than any clear unit.
    contrast: float = 1.45  # a factor on how far predicted cepstra lie from the voice's mean
    energy_contrast: float = 1.3
    pitch_contrast: float = 1  # on the tune, for the search and for retuning
    lengthening: float = 0.4  # deviations added to predicted durations
    # Target cost: a unit that could be taken for another phone.
    ambiguity: float = 10
    # Target cost: contexts that differ. The partner is the neighbour on this half's side.
    transition: float = 4  # between the cepstra that the model predicts at the ends of each
    partner: float = 0.6  # each of being another phone, and having another manner
    partner_place: float = 3.5
    far_neighbour: float = 0.15
    stress: float = 1
    place_in_syllable: float = 3
    word_start: float = 3.5
    word_end: float = 0.8
    function_word: float = 1
    phrase_start: float = 0.4
    phrase_end: float = 0.4
    punctuation: float = 0.6  # after the last word of a phrase
    after_s: float = 8  # P, T and K lose their aspiration there
    # Join cost, unless the two units were neighbours in their recording.
    join: float = 0.3
    phone_edge_join: float = 1.8  # more, where the join splits a diphone
    join_spectrum: float = 2.2  # a natural join's spectral cost is 0, and a random one's is 1
    join_pitch: float = 2.4  # per semitone
    join_energy: float = 0.24  # per dB
    # After the search, how far each unit is brought towards its target. 0 leaves it as it is.
    retiming: float = 0.6  # the share of the way to its predicted length
    retuning: float = 1  # the share of the way to the tune, within small limits
    mending: float = 1  # a factor on the filter that a small voice gets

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
