"""The rise at the end of a yes/no question.

Few corpora have questions enough for the search to find a rise, and ARCTIC has none.
"""

import numpy as np

from costs.audio.pitch_marks import bridge_unvoiced
from costs.common.arrays import Array

_RISE_SEMITONES = 6  # above the pitch at which the rise starts
_MOST_SEMITONES = 9  # of change; beyond it, little is left of each period


def rise(f0: Array) -> Array:
    """Return the factors on a pitch track that make it climb from its first voiced frame on."""
    if len(voiced := np.flatnonzero(f0)) < 2:
        return np.ones(len(f0))
    climb = np.interp(np.arange(len(f0)), voiced[[0, -1]], (0, 1)) ** 1.5
    wanted = np.median(f0[voiced[:5]]) * 2 ** (_RISE_SEMITONES / 12 * climb)
    ratios = (wanted / bridge_unvoiced(f0)).clip(1, 2 ** (_MOST_SEMITONES / 12))
    ratios[: voiced[0]] = 1
    return ratios
