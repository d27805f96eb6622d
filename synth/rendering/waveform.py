"""From chosen units to samples: each phrase is joined, and set between its pauses."""

from typing import NamedTuple

import numpy as np

from costs.audio.samples import FULL_SCALE
from costs.common.arrays import Array
from costs.kernel import bare_kernel
from synth.rendering.joining import overlap_add

# How much of a recorded pause may be kept before speech, and after it.
_LEAD_IN_SECONDS, _DECAY_SECONDS = 0.1, 0.3
_FRAME_SECONDS = 0.01  # the level of a pause is followed in these steps
_TRUSTED_FRAMES = 5  # so near a word, even a rising sound is part of it, such as a stop's release
# Further out, a decay must keep falling. What does not is a breath, a lip noise or another word.
_SLOWEST_FALL = 10 ** (-0.3 / 10)  # in power, from one frame to the next
_MOST_RISE = 10 ** (6 / 10)
_FADING_SHARE = 0.5  # of what is kept, over which the room's tone takes its place


class Spans(NamedTuple):
    """Stretches of a voice's audio, to be joined in this order."""

    starts: Array  # samples
    ends: Array
    voiced: Array  # whether the join from each span to the next is voiced on both sides


def render(
    audio: Array, sample_rate: int, spans: Spans, pauses: Array, room_level: float
) -> tuple[Array, Array, Array]:
    """Join a sentence's spans of int16 `audio`. Each phrase dies away into silence.

    `pauses` gives the seconds that each half-pause is to last, and 0 for a unit of speech.
    Returns the float32 samples; the sample at which each unit starts, with the total last; and for
    each phrase, the samples at which its fade in starts and ends, and then its fade out.
    """
    pieces, places, fades, length = [], [], [], 0
    for first, last in np.flatnonzero(pauses).reshape(-1, 2).tolist():
        lead, trail = (round(pauses[i] * sample_rate) for i in (first, last))
        own = Spans(*(column[first : last + 1] for column in spans))
        speech, offsets = _with_own_pauses(audio, sample_rate, own, room_level)
        words_start, words_end = int(offsets[1]), int(offsets[-1])
        before, after = min(words_start, lead), min(len(speech) - words_end, trail)
        speech = speech[words_start - before : words_end + after]
        rise, fall = int(_FADING_SHARE * before), int(_FADING_SHARE * after)
        fade_ends(speech, rise, fall)

        start = length + lead - before
        end = start + len(speech)
        offsets[1:] += lead - words_start
        pieces += [np.zeros(lead - before, np.float32), speech, np.zeros(trail - after, np.float32)]
        places.append(length + offsets)
        fades.append((start, start + rise, end - fall, end))
        length = end + trail - after
    return np.concatenate(pieces), np.concatenate([*places, [length]]), np.array(fades)


def _with_own_pauses(
    audio: Array, sample_rate: int, spans: Spans, room_level: float
) -> tuple[Array, Array]:
    """Join a phrase, with as much of the pause on each side as belongs to its words."""
    starts, ends = spans.starts.copy(), spans.ends.copy()
    lead_in = audio[starts[0] : ends[0]][::-1][: round(_LEAD_IN_SECONDS * sample_rate)].copy()
    decay = audio[starts[-1] : ends[-1]][: round(_DECAY_SECONDS * sample_rate)].copy()
    frame, floor = round(_FRAME_SECONDS * sample_rate), (room_level * FULL_SCALE) ** 2
    starts[0] = ends[0] - _dying_away(lead_in, frame, floor)
    ends[-1] = starts[-1] + _dying_away(decay, frame, floor)
    return overlap_add(audio, sample_rate, starts, ends, spans.voiced)


@bare_kernel
def _dying_away(pause: Array, frame: int, floor: float) -> int:
    """Return for how many samples a word is still heard in a pause that leads away from it.

    It ends where the sound sinks to the power `floor`, or stops falling.
    """
    heard, expected = min(frame, len(pause)), np.inf
    for t in range(len(pause) // frame):
        samples, total, squares = pause[t * frame : (t + 1) * frame], np.int64(0), np.int64(0)
        for k in range(frame):
            total += np.int64(samples[k])
            squares += np.int64(samples[k]) ** 2
        power = squares / frame - (total / frame) ** 2  # a constant offset is no sound
        if t < _TRUSTED_FRAMES:
            expected = power
        elif power > _MOST_RISE * expected:
            break
        expected = min(expected, power) * _SLOWEST_FALL
        if power > floor:
            heard = (t + 1) * frame
    return heard


@bare_kernel
def fade_ends(samples: Array, rise: int, fall: int) -> None:
    """Fade in over `rise` samples and out over `fall`, in place."""
    for k in range(min(rise, len(samples))):
        samples[k] *= k / rise
    for k in range(min(fall, len(samples))):
        samples[len(samples) - 1 - k] *= k / fall
