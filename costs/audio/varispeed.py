"""Playing audio a little faster or slower, as a tape would. Pitch and formants move together.

That suits only small changes, of a semitone or so. But it cuts nothing, and so it sounds cleaner
than PSOLA. A sample that falls between two old ones is a sum of its neighbours, weighted by a sinc.
"""

from typing import Any

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes

_TAPS = 8  # neighbours
_STEPS = 256  # places between two samples for which their weights are tabled
_BEHIND = _TAPS // 2 - 1  # of the neighbours lie before the sample just passed
_DISTANCES = np.arange(_STEPS)[:, None] / _STEPS + _BEHIND - np.arange(_TAPS)
_SINCS = np.sinc(_DISTANCES) * np.cos(np.pi * _DISTANCES / _TAPS) ** 2  # in a Hann window
_WEIGHTS = (_SINCS / _SINCS.sum(axis=1, keepdims=True)).astype(np.float32)


def varispeed(audio: Array, hop: float, speeds: Array) -> tuple[Array, Array]:
    """Play float32 audio at `speeds[t]` from sample `t * hop` on. The speeds must reach its end.

    Returns the new audio, and the sample in it at which each speed begins, with the total last.

    >>> faster, starts = varispeed(np.zeros(300, "f4"), 100, np.array([1, 1.25, 1]))
    >>> starts.tolist()
    [0, 100, 180, 280]
    """
    slowest = min(speeds.min(), 1)  # the two ends are copied, whatever their speeds
    out = np.empty(int(len(audio) / slowest) + len(speeds) + 1, np.float32)
    starts = np.zeros(len(speeds) + 1, np.int64)
    _play(audio, hop, speeds, _WEIGHTS, out, starts)
    return out[: starts[-1]], starts


@bare_kernel
def _play(
    audio: Array, hop: float, speeds: Array, weights: Array, out: Array, starts: Array
) -> None:
    place = 0.0  # in the old audio
    for t in range(len(speeds)):
        end, speed = min((t + 1) * hop, len(audio)), speeds[t]
        if speed == 1 or place < _TAPS or end > len(audio) - _TAPS:
            # A copy needs no neighbours. It starts up to half a sample off, which is not heard.
            source, target = audio[round(place) : round(end)], out[starts[t] :]
            for k in range(len(source)):
                target[k] = source[k]
            count = len(source)
            place = round(place) + count
        else:
            count = max(int(np.ceil((end - place) / speed)), 0)
            target = out[starts[t] :]
            for k in range(count):
                step: Any = np.uintp((place + k * speed - _BEHIND) * _STEPS)
                first, between = step // np.uintp(_STEPS), step % np.uintp(_STEPS)
                neighbours = lanes.load(audio, first, _TAPS)
                target[k] = lanes.total(neighbours * lanes.load(weights, (between, 0), _TAPS))
            place += count * speed
        starts[t + 1] = starts[t] + count
