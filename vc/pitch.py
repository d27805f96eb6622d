"""A speaker's pitch, and moving it to another's by mean and deviation."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from costs.audio.pitch_marks import bridge_unvoiced
from costs.common.arrays import Array
from costs.pitch import FULL_RANGE

_RANGE = (0.6, 1.9)  # times the lower and the upper quartile
_LEAST_DEVIATION = 0.03
_MOST_DEVIATIONS = 3  # beyond these, pitch moves in parallel: it is creak, or a question's rise
_RATIOS = (0.3, 3.0)  # the least and the most by which pitch is multiplied


class Pitch(NamedTuple):
    lowest: float  # Hz; the tracker looks no further
    highest: float
    mean: float  # of the natural logarithm
    deviation: float

    @property
    def limits(self) -> tuple[float, float]:
        return self.lowest, self.highest

    @classmethod
    def of(cls, tracks: Sequence[Array], limits: tuple[float, float]) -> Self:
        logs = np.log(_voiced(tracks), dtype=float)
        return cls(*limits, float(logs.mean()), max(float(logs.std()), _LEAST_DEVIATION))


def usual_range(tracks: Sequence[Array]) -> tuple[float, float]:
    """Return limits in Hz that leave out most errors of an octave."""
    lowest, highest = (np.percentile(_voiced(tracks), (25, 75)) * _RANGE).clip(*FULL_RANGE)
    return float(lowest), float(highest)


def pitch_ratios(f0: Array, source: Pitch, target: Pitch) -> Array:
    """Return the factor on each frame of the source's pitch track that gives the target's."""
    if not f0.any():
        return np.ones(len(f0))
    scores = (np.log(bridge_unvoiced(f0)) - source.mean) / source.deviation
    scores = scores.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    widening = scores * (target.deviation - source.deviation)
    return np.exp(target.mean - source.mean + widening).clip(*_RATIOS)


def _voiced(tracks: Sequence[Array]) -> Array:
    return np.concatenate([f0[f0 > 0] for f0 in tracks])
