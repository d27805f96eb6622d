"""What is heard in a pause."""

import numpy as np

from costs.common.arrays import Array

_SILENCE = np.zeros(1024, np.float32)
_SILENCE.flags.writeable = False  # as the room tone is, so that one compiled kernel serves both


def pause_filling(unit: int, unit_count: int, room_tone: Array) -> Array:
    """Return the loop that fills a half-pause, which is this `unit` of a sentence.

    A sentence's two ends are silent, since a hiss with no speech after it is just noise.
    """
    return _SILENCE if unit in (0, unit_count - 1) else room_tone
