"""What the search trades against what, and how much of the voice it looks at."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Self

_HEAVIEST = 1e6  # so that the sum along a path stays finite in float32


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
        if not all(0 <= weight < _HEAVIEST for weight in vars(self).values()):
            raise ValueError("weights must lie between 0 and a million")


@dataclass(frozen=True)
class Pruning:
    """How many units stay in the running at each step. Larger sizes are slower."""

    scanned: int = 480  # units that get a target cost in each column
    candidates: int = 32  # of those, how many enter the lattice
    beam: int = 16  # paths that survive each column

    def __post_init__(self) -> None:
        if min(self.scanned, self.candidates, self.beam) < 1:  # the kernels rely on this
            raise ValueError("scanned, candidates and beam must be at least 1")

    def with_width(self, factor: float) -> Self:
        candidates, beam = (max(ceil(factor * size), 1) for size in (self.candidates, self.beam))
        return replace(self, candidates=candidates, beam=beam)
