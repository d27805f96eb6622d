"""From chosen units to samples, by overlap-add at the lag where their periods agree."""

import numpy as np

from costs.audio import FULL_SCALE
from costs.kernel import Array, kernel
from synth.rendering import smoothing

FADE_SECONDS = 0.008  # on each side of a join
_MATCH_SECONDS = 0.008  # compared on each side of a join
_LAG_SECONDS = 0.007  # either way: half the period of a very low voice
_ROOM_SECONDS = 0.1  # of a recorded pause that is kept beside speech
_ROOM_FADE_SECONDS = 0.02


def render(
    audio: Array, sample_rate: int, starts: Array, ends: Array, pauses: Array, prosody: Array
) -> tuple[Array, Array]:
    """Join the spans `starts[i]:ends[i]` of int16 `audio`, which lie between half-pauses.

    `pauses` gives the seconds that each half-pause is to last, and 0 for a unit of speech, and
    `prosody` is as `smoothing.bends` takes it. Returns the float32 samples, and the sample at which
    each unit starts, with the total last.
    """
    bends = smoothing.bends(prosody)
    halves = np.flatnonzero(pauses)
    pieces, places, length = [], [], 0
    for first, last in halves.reshape(-1, 2).tolist():
        lead, trail = (round(pauses[i] * sample_rate) for i in (first, last))
        span = slice(first, last + 1)
        samples, offsets = _phrase(
            audio, sample_rate, starts[span], ends[span], bends[span], lead, trail
        )
        pieces.append(samples)
        places.append(length + offsets)
        length += len(samples)
    return np.concatenate(pieces), np.concatenate([*places, [length]])


def _phrase(
    audio: Array, sample_rate: int, starts: Array, ends: Array, bends: Array, lead: int, trail: int
) -> tuple[Array, Array]:
    room, fade = round(_ROOM_SECONDS * sample_rate), round(_ROOM_FADE_SECONDS * sample_rate)
    starts, ends = starts.copy(), ends.copy()
    starts[0] = max(starts[0], ends[0] - min(lead, room))
    ends[-1] = min(ends[-1], starts[-1] + min(trail, room))
    speech, offsets = overlap_add(audio, sample_rate, starts, ends, bends)

    fade_ends(speech, min(fade, offsets[1]), min(fade, len(speech) - offsets[-1]))
    before = max(lead - offsets[1], 0)
    samples = np.zeros(before + max(offsets[-1] + trail, len(speech)), np.float32)
    samples[before : before + len(speech)] = speech
    offsets[1:] += before
    return samples, offsets


def fade_ends(samples: Array, rise: int, fall: int) -> None:
    """Fade in over `rise` samples and out over `fall`, in place."""
    samples[:rise] *= np.arange(rise) / max(rise, 1)
    samples[len(samples) - fall :] *= np.arange(fall)[::-1] / max(fall, 1)


def overlap_add(
    audio: Array, sample_rate: int, starts: Array, ends: Array, bends: Array | None = None
) -> tuple[Array, Array]:
    """Return the spans joined, and where each begins. Away from joins, nothing is changed."""
    seconds = (FADE_SECONDS, _MATCH_SECONDS, _LAG_SECONDS, smoothing.RAMP_SECONDS)
    fade, match, lag, ramp = (round(s * sample_rate) for s in seconds)
    bends = np.ones((len(starts), 2, 2)) if bends is None else bends
    runs, margin = _runs(starts, ends), max(fade, match) + lag + 1
    bent = smoothing.bend_runs(audio, starts, ends, runs, bends, ramp, margin)
    return _overlap_add(*bent, runs, fade, match, lag)


def _runs(starts: Array, ends: Array) -> Array:
    """Return the first of each run of spans that follow on in the audio, and then their count."""
    is_first = np.ones(len(starts) + 1, bool)
    is_first[1:-1] = starts[1:] != ends[:-1]
    return is_first.nonzero()[0]


@kernel
def _overlap_add(
    audio: Array, starts: Array, ends: Array, runs: Array, fade: int, match: int, most_lag: int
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
            back = min(fade, at - faded)
            ahead = min(fade, (end - start) // 2)
            for k in range(-back, ahead):
                x = (k + back + 0.5) / (back + ahead)
                share = x * x * (3 - 2 * x)
                out[at + k] = ((1 - share) * audio[before + k] + share * audio[start + k]) * scale
            faded = at + ahead
        at += end - start
    return out[:at], offsets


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
        score = product / np.sqrt(model_energy * energy) - 0.1 * abs(lag) / most
        if score > best:
            best, best_lag = score, lag
        energy += np.float64(shifted[len(model)]) ** 2 - np.float64(shifted[0]) ** 2
    return best_lag
