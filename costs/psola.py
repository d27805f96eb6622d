"""Changing pitch and timing by pitch-synchronous overlap-add (TD-PSOLA). Formants stay."""

import numpy as np

from costs.kernel import Array, kernel
from costs.pitch import HOP_SECONDS
from costs.pitch_marks import pitch_marks

_UNVOICED_SECONDS = 0.005  # between grains where there is no pitch
_HAIR = 1e-3  # of a sample; a mark that is this near has been reached
# A grain is a short faded piece of the old audio. Its columns: where it goes, the two places that
# it is mixed from, the second's share of the mix, and how far it may reach.
_PLACE, _SOURCE, _NEXT_SOURCE, _SHARE, _REACH = range(5)


def psola(
    audio: Array,
    sample_rate: int,
    f0: Array,
    ratios: Array | float = 1.0,
    timing: tuple[Array, Array] | None = None,
) -> Array:
    """Return float32 audio whose pitch, `f0` every 10 ms, is multiplied by `ratios`.

    `f0` is in Hz, and 0 where unvoiced. `ratios` is one number, or one for each of `f0`. `timing`
    stretches the audio: it has rising sample numbers from 0 to the end, and the new place of each.
    """
    old, new = np.array(timing or [(0, len(audio))] * 2, float)
    hop = HOP_SECONDS * sample_rate
    marks = pitch_marks(audio, sample_rate, f0)
    voiced = np.convolve(f0, np.ones(3))[1:-1] > 0  # the tracker is late to hear a voice start
    frames = np.rint((marks[:-1] + marks[1:]) / 2 / hop).astype(int).clip(max=len(f0) - 1)
    period_ratios = np.where(voiced, ratios, 0)[frames]
    step = _UNVOICED_SECONDS * sample_rate
    grains = _plan(marks, period_ratios.astype(float), old, new, step)
    margin = int(grains[:, _REACH].max()) + 2
    return _overlap_add(np.pad(audio.astype(np.float32), margin), margin, grains)[: round(new[-1])]


@kernel
def _plan(marks: Array, ratios: Array, old: Array, new: Array, step: float) -> Array:
    # `ratios` has one for each period between marks, and 0 for one that is unvoiced.
    grains = [(0.0, 0.0, 0.0, 0.0, step)]
    place, period, part, seed = step, 0, 0, 1
    while grains[-1][_PLACE] < new[-1]:
        while part + 2 < len(new) and new[part + 1] <= place:
            part += 1
        speed = (old[part + 1] - old[part]) / max(new[part + 1] - new[part], 1e-9)
        source = min(old[part] + (place - new[part]) * speed, old[-1])
        while period < len(ratios) and marks[period + 1] <= source + _HAIR:
            period += 1
        if period < len(ratios) and ratios[period] and marks[period] <= source + _HAIR:
            start, end = marks[period], marks[period + 1]
            length = end - start
            grains.append((place, start, end, max(source - start, 0) / length, length))
            place += max(length / ratios[period], 2)
            continue
        seed = (seed * 75 + 74) % 65537  # a tiny random generator, the same on every machine
        jitter = (seed / 65537 - 0.5) * 2 * step * max(1 - speed, 0)  # or repeated noise buzzes
        shifted = min(max(source + jitter, 0), old[-1])
        grains.append((place, shifted, shifted, 0.0, 2 * step))
        wait = step
        for onset in range(period, len(ratios)):  # a voiced stretch starts on its first mark
            until = (marks[onset] - source) / speed
            if not until < 1.5 * step:
                break
            if until > _HAIR and ratios[onset]:
                wait = until
                break
        place += wait
    return np.array(grains)


@kernel
def _overlap_add(padded: Array, margin: int, grains: Array) -> Array:
    out = np.zeros(int(grains[-1, _PLACE]) + 2, np.float32)
    for g in range(len(grains) - 1):
        left, right = grains[g], grains[g + 1]
        gap = right[_PLACE] - left[_PLACE]
        voiced = left[_SOURCE] != left[_NEXT_SOURCE] and right[_SOURCE] != right[_NEXT_SOURCE]
        for way, grain in ((1, left), (-1, right)):
            place, share = grain[_PLACE], np.float32(grain[_SHARE])
            reach = grain[_REACH] if voiced else min(gap, grain[_REACH])
            first = max(int(np.ceil(min(place, place + way * reach))), 0)
            last = int(np.ceil(max(place, place + way * reach)))
            one = padded[margin + first + round(grain[_SOURCE] - place) :]
            other = padded[margin + first + round(grain[_NEXT_SOURCE] - place) :]
            target, start, slope = out[first:last], np.float32(first - place), np.float32(1 / reach)
            for k in range(len(target)):
                x = np.float32(1) - abs(start + np.float32(k)) * slope
                fade = x * x * (np.float32(3) - np.float32(2) * x)
                target[k] += fade * (one[k] + share * (other[k] - one[k]))
    return out
