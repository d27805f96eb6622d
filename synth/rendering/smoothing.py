"""Bending pitch and loudness on both sides of a voiced join, so that they meet half way.

Pitch is bent by resampling. That moves the formants too, but by a few percent and briefly.
"""

import numpy as np

from costs.audio import FULL_SCALE
from costs.kernel import Array, kernel
from voices.store.units import END, PITCH, START, VOICING

RAMP_SECONDS = 0.03  # a bend fades out over this, or by the middle of a shorter run
_MOST_OCTAVES = 1.5 / 12  # for each side
_TRACKING_ERROR = 5 / 12  # a larger step is more likely creak or a wrong octave
_MOST_DECIBELS = 4
_CEILING = 0.99 * FULL_SCALE
_TAPS, _PHASES = 8, 64
_DISTANCES = np.arange(_PHASES)[:, None] / _PHASES - (np.arange(_TAPS) - _TAPS // 2 + 1)
_SINC = np.sinc(_DISTANCES) * np.sinc(_DISTANCES / (_TAPS / 2))  # Lanczos
_SINC = (_SINC / _SINC.sum(axis=1, keepdims=True)).astype(np.float32)


def voiced_joins(prosody: Array) -> Array:
    """Tell, from each unit to the next, whether both sides are voiced."""
    return prosody[:-1, END, VOICING] * prosody[1:, START, VOICING] > 0.5


def bends(prosody: Array) -> Array:
    """Return the (units, 2, 2) factors on gain and on pitch at each unit's start and end.

    `prosody` is (units, 2, 3): dB, octaves and voicing at the start and at the end.
    """
    before, after = prosody[:-1, END], prosody[1:, START]
    steps = (after - before)[:, :VOICING]
    steps[~voiced_joins(prosody)] = 0
    steps[np.abs(steps[:, PITCH]) >= _TRACKING_ERROR, PITCH] = 0
    limits = np.array([_MOST_DECIBELS, _MOST_OCTAVES])
    factors = np.ones((len(prosody), 2, 2))
    factors[:-1, END] = np.array([10 ** (1 / 20), 2]) ** (steps / 2).clip(-limits, limits)
    factors[1:, START] = 1 / factors[:-1, END]
    return factors


@kernel
def bend_runs(
    audio: Array, starts: Array, ends: Array, runs: Array, factors: Array, ramp: int, margin: int
) -> tuple[Array, Array, Array]:
    """Copy each run of spans that meet, with `margin` samples around it, and bend its ends.

    Returns the copies end to end, as float32 on the scale of `audio`, and the spans in them.
    """
    length = 0
    for i in range(len(starts)):
        length += ends[i] - starts[i] + 2 * margin + ramp
    out = np.empty(length, np.float32)
    new_starts, new_ends = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    at = 0
    for run in range(len(runs) - 1):
        first, last = runs[run], runs[run + 1] - 1
        size = min(ramp, (ends[last] - starts[first]) // 2)
        start, end = starts[first] + size, ends[last] - size  # of the untouched middle
        head, tail = factors[first, 0], factors[last, 1]
        head_size, tail_size = int(2 * size / (1 + head[1])), int(2 * size / (1 + tail[1]))
        begin = at + margin
        middle = begin + head_size
        finish = middle + end - start + tail_size
        _bend(audio, start - 1, -1, head, head_size, out[at:middle])
        source, copy = audio[start:end], out[middle:]
        for k in range(len(source)):
            copy[k] = source[k]
        _bend(audio, end, 1, tail, tail_size, out[finish - tail_size : finish + margin])
        for i in range(first, last + 1):
            new_starts[i] = new_ends[i - 1] if i > first else begin
            new_ends[i] = min(max(middle + ends[i] - start, begin), finish) if i < last else finish
        at = finish + margin
    return out[:at], new_starts, new_ends


@kernel
def _bend(audio: Array, anchor: int, way: int, factors: Array, ramp: int, out: Array) -> None:
    # Works outwards from the anchor, so that the untouched middle stays on whole samples.
    gain, speed = factors[0], factors[1]
    place = float(anchor)
    for k in range(len(out)):
        share = min(k / max(ramp, 1), 1.0)
        whole = int(np.floor(place))
        value = np.float32(0)
        if speed == 1 and 0 <= whole < len(audio):
            value = np.float32(audio[whole])
        elif _TAPS <= whole < len(audio) - _TAPS:
            phase, nearby = int((place - whole) * _PHASES), audio[whole - _TAPS // 2 + 1 :]
            for tap in range(_TAPS):
                value += _SINC[phase, tap] * np.float32(nearby[tap])
        louder = value * (1 + share * (gain - 1))
        out[k if way > 0 else len(out) - 1 - k] = min(max(louder, -_CEILING), _CEILING)
        place += way * (1 + share * (speed - 1))
