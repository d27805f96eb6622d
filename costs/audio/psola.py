"""Changing pitch and timing by pitch-synchronous overlap-add (TD-PSOLA). Formants stay.

The new audio is a sum of *grains*, which are short, faded pieces of the old:

    new[n] = sum over grains of fade(n - place) * old[n - place + source]

In voiced sound a grain's source is a pitch mark. Placing grains closer raises the pitch, and
repeating or skipping some changes the length. Every cut harms the sound a little, so the old audio
plays straight on for as long as it stays near the wanted timing.
"""

import numpy as np

from costs.audio.pitch_marks import pitch_marks
from costs.audio.varispeed import varispeed
from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel
from costs.pitch import HOP_SECONDS

_UNVOICED_SECONDS = 0.005  # between grains where there is no pitch
# How far the audio may drift from the wanted timing before it is cut.
_UNVOICED_DRIFT = 2.5  # of those steps
_VOICED_DRIFT = 1.0  # periods
_LEAST_MIXED_RATIO = 0.9  # lower pitch skips periods, and mixing two would only blur them
_MARGIN = 32  # samples of silence, since `varispeed` copies the two ends of its audio
_TOLERANCE = 1e-3  # of a sample; a mark that is this near has been reached
# A grain is a row of five numbers. A voiced grain is a mix of those at two neighbouring marks, and
# its share is the second one's part in the mix. Its reach is the longest that a fade may be.
_PLACE, _SOURCE, _NEXT_SOURCE, _SHARE, _REACH = range(5)


def psola(
    audio: Array,
    sample_rate: int,
    f0: Array,
    ratios: Array | float = 1.0,
    timing: tuple[Array, Array] | None = None,
    formants: float = 1.0,
) -> Array:
    """Return float32 audio whose pitch, `f0` every 10 ms, is multiplied by `ratios`.

    `f0` is in Hz, and 0 where unvoiced. `ratios` is one number, or one for each of `f0`. `timing`
    stretches the audio: it has rising sample numbers from 0 to the end, and the new place of each.
    `formants` is a factor on the formants' frequencies. The result is played that much faster,
    which moves the pitch too, so the grains make only the rest of the change.
    """
    old, new = np.array(timing or [(0, len(audio))] * 2, float)
    audio, f0 = np.ascontiguousarray(audio, np.float32), np.ascontiguousarray(f0, np.float32)
    marks = pitch_marks(audio, sample_rate, f0)
    hop, step = HOP_SECONDS * sample_rate, _UNVOICED_SECONDS * sample_rate
    period_ratios = _by_period(np.full(len(f0), ratios / formants, float), f0, marks, hop)
    audio = _overlap_add(audio, _plan(marks, period_ratios, old, new * formants, step))
    if formants != 1:
        audio = np.pad(audio, (_MARGIN, 3 * _MARGIN))
        speeds = np.full(len(audio) // _MARGIN + 1, formants)
        audio = varispeed(audio, float(_MARGIN), speeds)[0][_MARGIN:]
    return audio[: round(new[-1])]


@kernel
def _by_period(ratios: Array, f0: Array, marks: Array, hop: float) -> Array:
    """Return the ratio for each period between two marks, and 0 for one that is unvoiced."""
    found, last = np.empty(max(len(marks) - 1, 0)), len(f0) - 1
    for i in range(len(found)):
        t = min(int((marks[i] + marks[i + 1]) / 2 / hop + 0.5), last)
        # The frames on either side count too, since a pitch tracker notices voicing late.
        nearby = f0[max(t - 1, 0)] + f0[t] + f0[min(t + 1, last)]
        found[i] = ratios[t] if nearby > 0 else 0
    return found


@kernel
def _plan(marks: Array, ratios: Array, old: Array, new: Array, step: float) -> Array:
    """Return the grains in order. Each turn of the loop chooses a source for the next place."""
    grains = [(0.0, 0.0, 0.0, 0.0, step)]
    place = source = step  # `source` is where the old audio would go on, with no cut
    part, period, seed, new_pitch = 0, -1, 1, False
    was_voiced, stretch_start = False, 0.0  # of the voiced or unvoiced stretch that is playing
    while grains[-1][_PLACE] < new[-1]:
        # Find the source that the timing asks for.
        while part + 2 < len(new) and new[part + 1] <= place:
            part += 1
        speed = (old[part + 1] - old[part]) / max(new[part + 1] - new[part], 1e-9)
        wanted = old[part] + (place - new[part]) * speed
        if new_pitch:  # every grain is a cut anyway, so nothing is gained by playing on
            source = max(wanted, stretch_start)

        # Jump there if the audio has drifted too far, but never back out of this stretch.
        period = _period_at(source, marks, period)
        voiced = 0 <= period < len(ratios) and ratios[period] > 0
        if voiced != was_voiced:
            was_voiced, stretch_start = voiced, source
        elif voiced:
            leeway = _VOICED_DRIFT * (marks[period + 1] - marks[period])
            source = source if abs(wanted - source) < leeway else wanted
        elif abs(wanted - source) > _UNVOICED_DRIFT * step:
            # Noise that repeats at even steps would buzz, so slowed noise jumps a little at random.
            seed = (seed * 75 + 74) % 65537  # a tiny random generator, the same on every machine
            source = wanted + (seed / 65537 - 0.5) * 2 * step * max(1 - speed, 0)
        source = min(max(source, stretch_start), old[-1])

        # Add the grain, and move on by a new period or an unvoiced step.
        period = _period_at(source, marks, period)
        voiced = 0 <= period < len(ratios) and ratios[period] > 0
        new_pitch = voiced and ratios[period] != 1
        if voiced:
            start, end = marks[period], marks[period + 1]
            share = max(source - start, 0) / (end - start)
            if ratios[period] < _LEAST_MIXED_RATIO:
                share = np.rint(share)
            grains.append((place, start, end, share, end - start))
            place += max((end - start) / ratios[period], 2)
            source = marks[min(period + 1 + (share > 0.5), len(marks) - 1)]
        else:
            grains.append((place, source, source, 0.0, 2 * step))
            gap = _unvoiced_gap(source, marks, ratios, period, step)
            place, source = place + gap, source + gap
    return np.array(grains)


@bare_kernel
def _period_at(source: float, marks: Array, guess: int) -> int:
    """Return the number of the last mark that `source` has reached, or -1."""
    while guess >= 0 and marks[guess] > source + _TOLERANCE:
        guess -= 1
    while guess + 1 < len(marks) and marks[guess + 1] <= source + _TOLERANCE:
        guess += 1
    return guess


@bare_kernel
def _unvoiced_gap(source: float, marks: Array, ratios: Array, period: int, step: float) -> float:
    """Return `step`, or the way to the first mark of a voiced stretch if that is about as near."""
    for later in range(period + 1, len(ratios)):
        if marks[later] - source >= 1.5 * step:
            break
        if ratios[later]:
            return marks[later] - source
    return step


@kernel
def _overlap_add(audio: Array, grains: Array) -> Array:
    """Between each grain and the next, fade the one out and the other in."""
    out = np.zeros(int(grains[-1, _PLACE]) + 2, np.float32)
    for g in range(len(grains) - 1):
        left, right = grains[g], grains[g + 1]
        gap = right[_PLACE] - left[_PLACE]
        shift = round(left[_SOURCE] - left[_PLACE])
        unmixed = left[_SHARE] + right[_SHARE] < _TOLERANCE
        if shift == round(right[_SOURCE] - right[_PLACE]) and unmixed and gap < left[_REACH] + 1:
            # There is no cut here. The two fades would add up to 1, so a copy does the same.
            first = max(int(np.ceil(left[_PLACE])), -shift)
            source, target = audio[first + shift :], out[first : int(np.ceil(right[_PLACE]))]
            for k in range(min(len(target), len(source))):
                target[k] += source[k]
            continue
        # A voiced fade lasts one old period, whatever the new one is. That keeps the formants.
        voiced = left[_SOURCE] != left[_NEXT_SOURCE] and right[_SOURCE] != right[_NEXT_SOURCE]
        for direction, grain in ((1, left), (-1, right)):
            reach = grain[_REACH] if voiced else min(gap, grain[_REACH])
            _add_half_grain(audio, grain, direction, reach, out)
    return out


@bare_kernel
def _add_half_grain(audio: Array, grain: Array, direction: int, reach: float, out: Array) -> None:
    """Add the half of a grain that follows its place (direction 1) or leads up to it (-1).

    The fade is 3x² - 2x³, where x falls from 1 at the place to 0 at `reach` samples from it. That
    is close to a Hann window, and needs no cosine.
    """
    place, share = grain[_PLACE], np.float32(grain[_SHARE])
    shift, next_shift = round(grain[_SOURCE] - place), round(grain[_NEXT_SOURCE] - place)
    first = max(int(np.ceil(min(place, place + direction * reach))), -shift, 0)
    last = max(int(np.ceil(max(place, place + direction * reach))), 0)
    one, other, target = audio[first + shift :], audio[first + next_shift :], out[first:last]
    start, slope = np.float32(first - place), np.float32(1 / reach)
    for k in range(min(len(target), len(other))):
        x = np.float32(1) - abs(start + np.float32(np.int32(k))) * slope
        fade = x * x * (np.float32(3) - np.float32(2) * x)
        target[k] += fade * (one[k] + share * (other[k] - one[k]))
