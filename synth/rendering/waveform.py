"""From chosen units to samples, by overlap-add at the lag where their periods agree."""

from typing import Any, NamedTuple

import numpy as np

from costs.audio import FULL_SCALE, HIGHEST_SAMPLE
from costs.kernel import Array, kernel
from synth.rendering import smoothing
from synth.rendering.pauses import pause_filling

# On each side of a join. Periods that are lined up can blend slowly, but a burst must stay sharp.
FADE_SECONDS = 0.012
VOICED_FADE_SECONDS = 0.018
_MATCH_SECONDS = 0.01  # compared on each side of a join
_LAG_SECONDS = 0.007  # either way: half the period of a very low voice
_NEARNESS = 0.1  # the correlation that the largest lag must gain, to be worth taking
_OWN_PAUSE_SECONDS = 0.1  # of a recorded pause that is kept beside speech
_PAUSE_FADE_SECONDS = 0.02  # between that and the room tone


class Spans(NamedTuple):
    """Stretches of a voice's audio, to be joined in this order."""

    starts: Array  # samples
    ends: Array
    prosody: Array  # of each, as `Voice.prosody`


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
    speech, offsets = overlap_add(audio, sample_rate, starts, ends, spans.prosody)

    # An edited recording may end in digital silence, which the room's tone takes the place of.
    floors = [room[:fade].max() / 2 for room in rooms]
    first, last = _sounding(speech, offsets[1], offsets[-1], floors[0], floors[1])
    first, last = max(first, offsets[1] - lead), min(last, offsets[-1] + trail)
    rise, fall = min(fade, offsets[1] - first), min(fade, last - offsets[-1])
    before, after = lead - (offsets[1] - first), trail - (last - offsets[-1])
    offsets[1:] += before - first
    return _in_room(speech[first:last], rooms[0], rooms[1], before, rise, fall, after), offsets


@kernel
def _sounding(samples: Array, start: int, end: int, early: float, late: float) -> tuple[int, int]:
    # Returns the stretch that holds `start:end` and every sample that reaches its side's floor.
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
    # Every phrase starts at the start of the loop and ends at its end, so that they meet cleanly.
    out = np.empty(before + len(speech) + after, np.float32)
    middle = out[before:]
    for k in range(len(speech)):
        middle[k] = speech[k]
    for k in range(before + rise):
        share = max(k - before, 0) / max(rise, 1)
        own = out[k] * share if k >= before else 0
        out[k] = own + opening[k % len(opening)] * np.sqrt(1 - share**2)
    for k in range(after + fall):
        share = max(k - after, 0) / max(fall, 1)
        own = out[-1 - k] * share if k >= after else 0
        out[-1 - k] = own + closing[-1 - k % len(closing)] * np.sqrt(1 - share**2)
    return out


def fade_ends(samples: Array, rise: int, fall: int) -> None:
    """Fade in over `rise` samples and out over `fall`, in place."""
    samples[:rise] *= np.arange(rise) / max(rise, 1)
    samples[len(samples) - fall :] *= np.arange(fall)[::-1] / max(fall, 1)


def overlap_add(
    audio: Array, sample_rate: int, starts: Array, ends: Array, prosody: Array | None = None
) -> tuple[Array, Array]:
    """Return the spans joined, and where each begins. Away from joins, nothing is changed.

    With no `prosody`, every join is taken as unvoiced: it gets a short fade and no bending.
    """
    seconds = (FADE_SECONDS, VOICED_FADE_SECONDS, _MATCH_SECONDS, _LAG_SECONDS)
    short, long, match, lag = (round(s * sample_rate) for s in seconds)
    if prosody is None:
        prosody = np.zeros((len(starts), 2, 3), np.float32)
    # A long fade stays inside the two units, so that it brings in no other phone.
    lengths = ends - starts
    room = np.minimum(np.minimum(lengths[:-1], lengths[1:]), long)
    fades = np.where(smoothing.voiced_joins(prosody), np.maximum(room, short), short)

    runs, margin = _runs(starts, ends), max(long, match) + lag + 1
    ramp = round(smoothing.RAMP_SECONDS * sample_rate)
    bent = smoothing.bend_runs(audio, starts, ends, runs, smoothing.bends(prosody), ramp, margin)
    return _overlap_add(*bent, runs, fades, match, lag)


def _runs(starts: Array, ends: Array) -> Array:
    """Return the first of each run of spans that follow on in the audio, and then their count."""
    is_first = np.ones(len(starts) + 1, bool)
    is_first[1:-1] = starts[1:] != ends[:-1]
    return is_first.nonzero()[0]


@kernel
def _overlap_add(
    audio: Array, starts: Array, ends: Array, runs: Array, fades: Array, match: int, most_lag: int
) -> tuple[Array, Array]:
    length = 0
    for i in range(len(starts)):
        length += ends[i] - starts[i] + most_lag
    # Every run has a margin that holds its fades, and the audio compared at any lag.
    out = np.empty(length, np.float32)
    offsets = np.empty(len(starts), np.int64)
    scale = np.float32(1 / FULL_SCALE)
    at = faded = 0  # `out` is written up to `at`, and its last fade ends at `faded`
    for run in range(len(runs) - 1):
        first, last = runs[run], runs[run + 1] - 1
        start, end, before = starts[first], ends[last], ends[max(first - 1, 0)]
        if first:
            start += _best_lag(audio, before, start, match, most_lag, (end - start) // 2)
        for i in range(first, last + 1):
            offsets[i] = at + (max(starts[i] - start, 0) if i > first else 0)
        source, copy = audio[start:end], out[at:]
        for k in range(len(source)):
            copy[k] = source[k] * scale
        if first:
            # Both recordings run on past the join, and one fades into the other.
            back, ahead = (
                min(fades[first - 1], at - faded),
                min(fades[first - 1], (end - start) // 2),
            )
            _cross_fade(audio[before - back :], audio[start - back :], out[at - back : at + ahead])
            faded = at + ahead
        at += end - start
    return out[:at], offsets


@kernel
def _cross_fade(one: Array, other: Array, out: Array) -> None:
    # Two sounds that are unlike partly cancel as they mix, and so the middle is raised to match.
    f32: Any = np.float32
    product, one_energy, other_energy = f32(0), f32(1), f32(1)
    for k in range(len(out)):
        product += one[k] * other[k]
        one_energy += one[k] ** 2
        other_energy += other[k] ** 2
    unlikeness = f32(1 - max(product / np.sqrt(one_energy) / np.sqrt(other_energy), 0))
    step = f32(1 / max(len(out), 1))
    for k in range(len(out)):
        x = (f32(k) + f32(0.5)) * step
        share = x * x * (f32(3) - f32(2) * x)
        power = f32(1) - f32(2) * share * (f32(1) - share) * unlikeness
        mixed = (one[k] + share * (other[k] - one[k])) / np.sqrt(power) * f32(1 / FULL_SCALE)
        out[k] = min(max(mixed, f32(-HIGHEST_SAMPLE)), f32(HIGHEST_SAMPLE))


@kernel
def _best_lag(audio: Array, left: int, right: int, match: int, most: int, most_later: int) -> int:
    """Return the shift of `right` at which the audio around it best matches that around `left`."""
    model, around = audio[left - match : left + match], audio[right - match - most :]
    model_energy = energy = 1.0
    for k in range(len(model)):
        model_energy += np.float64(model[k]) ** 2
        energy += np.float64(around[k]) ** 2
    best, best_lag = -np.inf, 0
    for lag in range(-most, min(most, most_later) + 1):
        shifted, product = around[lag + most :], np.float32(0)
        for k in range(len(model)):
            product += model[k] * shifted[k]
        # Of periods that match about equally, take the nearest.
        score = product / np.sqrt(model_energy * energy) - _NEARNESS * abs(lag) / most
        if score > best:
            best, best_lag = score, lag
        energy += np.float64(shifted[len(model)]) ** 2 - np.float64(shifted[0]) ** 2
    return best_lag
