"""From chosen units to samples: each phrase is joined, and set between its pauses."""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel
from synth.rendering.joining import overlap_add
from synth.rendering.room_tone import pause_filling

_OWN_PAUSE_SECONDS = 0.1  # of a recorded pause that is kept beside speech
_PAUSE_FADE_SECONDS = 0.02  # between that and the room tone


class Spans(NamedTuple):
    """Stretches of a voice's audio, to be joined in this order."""

    starts: Array  # samples
    ends: Array
    voiced: Array  # whether the join from each span to the next is voiced on both sides


def render(
    audio: Array, sample_rate: int, spans: Spans, pauses: Array, room_tone: Array
) -> tuple[Array, Array]:
    """Join a sentence's spans of int16 `audio`, and fill the pauses inside it with room tone.

    `pauses` gives the seconds that each half-pause is to last, and 0 for a unit of speech.
    Returns the float32 samples, and the sample at which each unit starts, with the total last.
    """
    pieces, places, length = [], [], 0
    for first, last in np.flatnonzero(pauses).reshape(-1, 2).tolist():
        lead, trail = (round(pauses[i] * sample_rate) for i in (first, last))
        own = Spans(*(column[first : last + 1] for column in spans))
        rooms = [pause_filling(half, len(pauses), room_tone) for half in (first, last)]
        samples, offsets = _between_pauses(audio, sample_rate, own, lead, trail, rooms)
        pieces.append(samples)
        places.append(length + offsets)
        length += len(samples)
    return np.concatenate(pieces), np.concatenate([*places, [length]])


def _between_pauses(
    audio: Array, sample_rate: int, spans: Spans, lead: int, trail: int, rooms: list[Array]
) -> tuple[Array, Array]:
    """Render a phrase whose half-pauses last `lead` and `trail` samples, and hold these `rooms`."""
    kept, fade = round(_OWN_PAUSE_SECONDS * sample_rate), round(_PAUSE_FADE_SECONDS * sample_rate)
    starts, ends = spans.starts.copy(), spans.ends.copy()
    starts[0] = max(starts[0], ends[0] - min(lead, kept))
    ends[-1] = min(ends[-1], starts[-1] + min(trail, kept))
    speech, offsets = overlap_add(audio, sample_rate, starts, ends, spans.voiced)

    # An edited recording may end in digital silence, which the room's tone takes the place of.
    start, end = int(offsets[1]), int(offsets[-1])  # of the words
    first, last = _sounding(speech, start, end, rooms[0][:fade], rooms[1][:fade])
    first, last = max(first, start - lead), min(last, end + trail)
    rise, fall = min(fade, start - first), min(fade, last - end)
    before, after = lead - (start - first), trail - (last - end)
    offsets[1:] += before - first
    return _in_room(speech[first:last], rooms[0], rooms[1], before, rise, fall, after), offsets


@bare_kernel
def _sounding(
    samples: Array, start: int, end: int, opening: Array, closing: Array
) -> tuple[int, int]:
    """Widen `start:end` to take in all that is louder than the room's tone on that side."""
    early = late = np.float32(0)
    for k in range(min(len(opening), len(closing))):
        early, late = max(early, opening[k] / np.float32(2)), max(late, closing[k] / np.float32(2))
    first, last = 0, len(samples)
    while first < start and abs(samples[first]) < early:
        first += 1
    while last > end and abs(samples[last - 1]) < late:
        last -= 1
    return first, last


@kernel
def _in_room(
    speech: Array, opening: Array, closing: Array, before: int, rise: int, fall: int, after: int
) -> Array:
    """Put `before` and `after` samples of room tone around the speech, and fade between them.

    A phrase opens with the loop's start and closes with its end, so two phrases meet cleanly.
    """
    out = np.empty(before + len(speech) + after, np.float32)
    _loop(opening, 0, out[: before + rise])
    middle, end = out[before:], out[len(out) - after - fall :]
    _loop(closing, -len(end) % len(closing), end)
    for k in range(rise):
        share = k / rise
        middle[k] = speech[k] * share + middle[k] * np.sqrt(1 - share**2)
    words, place = speech[rise : len(speech) - fall], middle[rise:]
    for k in range(len(words)):
        place[k] = words[k]
    for k in range(fall):
        share = (fall - 1 - k) / fall
        end[k] = speech[len(speech) - fall + k] * share + end[k] * np.sqrt(1 - share**2)
    return out


@bare_kernel
def _loop(loop: Array, start: int, out: Array) -> None:
    """Fill `out` by going round the loop from `start`."""
    while len(out):
        part = loop[start : start + len(out)]
        for k in range(len(part)):
            out[k] = part[k]
        out, start = out[len(part) :], 0


def fade_ends(samples: Array, rise: int, fall: int) -> None:
    """Fade in over `rise` samples and out over `fall`, in place."""
    samples[:rise] *= np.arange(rise) / max(rise, 1)
    samples[len(samples) - fall :] *= np.arange(fall)[::-1] / max(fall, 1)
