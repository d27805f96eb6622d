"""Joining stretches of a voice's audio, by a cross-fade at the lag where their periods agree."""

from typing import Any

import numpy as np

from costs.audio import FULL_SCALE, HIGHEST_SAMPLE
from costs.kernel import Array, kernel

# On each side of a join. Periods that are lined up can blend slowly, but a burst must stay sharp.
FADE_SECONDS = 0.012
VOICED_FADE_SECONDS = 0.018
_MATCH_SECONDS = 0.016  # compared on each side of a join
_LAG_SECONDS = 0.007  # either way: half the period of a very low voice
_NEARNESS = 0.1  # the correlation that the largest lag must gain, to be worth taking
_COARSE_RATE = 5000  # Hz, about, at which the lag is first looked for


def overlap_add(
    audio: Array, sample_rate: int, starts: Array, ends: Array, voiced: Array | None = None
) -> tuple[Array, Array]:
    """Return spans of int16 `audio` joined, as float32, and the sample at which each begins.

    Away from joins, nothing is changed. `voiced` tells, from each span to the next, whether both
    sides are; without it, none is.
    """
    seconds = (FADE_SECONDS, VOICED_FADE_SECONDS, _MATCH_SECONDS, _LAG_SECONDS)
    short, long, match, lag = (round(s * sample_rate) for s in seconds)
    voiced = np.zeros(len(starts), bool) if voiced is None else voiced
    coarse = max(round(sample_rate / _COARSE_RATE), 1)
    return _overlap_add(audio, starts, ends, voiced, short, long, match, lag, coarse)


@kernel
def _overlap_add(
    audio: Array,
    starts: Array,
    ends: Array,
    voiced: Array,
    short: int,
    long: int,
    match: int,
    most_lag: int,
    coarse: int,
) -> tuple[Array, Array]:
    length = 0
    for i in range(len(starts)):
        length += ends[i] - starts[i] + most_lag
    out, offsets = np.empty(length, np.float32), np.empty(len(starts), np.int64)
    # Both recordings run on past a join. These hold them, with the cut at `reach`.
    reach = max(long, match) + most_lag
    left, right = np.empty(2 * reach, np.float32), np.empty(2 * reach, np.float32)
    at = faded = 0  # `out` is written up to `at`, and its last fade ends at `faded`
    first = 0
    while first < len(starts):
        last = first  # of a run of spans that follow on in the audio
        while last + 1 < len(starts) and starts[last + 1] == ends[last]:
            last += 1
        start, end, lag = starts[first], ends[last], 0
        if first:
            _read(audio, ends[first - 1] - reach, left)
            _read(audio, start - reach, right)
            model, around = left[reach - match : reach + match], right[reach - match - most_lag :]
            lag = _best_lag(model, around, most_lag, (end - start) // 2, coarse)
            start += lag
        for i in range(first, last + 1):
            offsets[i] = at + (max(starts[i] - start, 0) if i > first else 0)
        _read(audio, start, out[at : at + end - start])
        if first:
            # A long fade stays inside the two units, so that it brings in no other phone.
            room = min(ends[first - 1] - starts[first - 1], ends[first] - starts[first], long)
            fade = max(room, short) if voiced[first - 1] else short
            back, ahead = min(fade, at - faded), min(fade, (end - start) // 2)
            _cross_fade(
                left[reach - back :], right[reach + lag - back :], out[at - back : at + ahead]
            )
            faded = at + ahead
        at += end - start
        first = last + 1
    return out[:at], offsets


@kernel
def _read(audio: Array, start: int, out: Array) -> None:
    # Beyond the audio's two ends lies silence.
    skipped = min(max(-start, 0), len(out))
    source, target = audio[max(start, 0) : max(start + len(out), 0)], out[skipped:]
    for k in range(len(source)):
        target[k] = np.float32(source[k]) * np.float32(1 / FULL_SCALE)
    for k in range(skipped):
        out[k] = 0
    for k in range(len(source), len(target)):
        target[k] = 0


@kernel
def _cross_fade(one: Array, other: Array, out: Array) -> None:
    # Two sounds that are unlike partly cancel as they mix, and so the middle is raised to match.
    f32: Any = np.float32
    product, one_energy, other_energy = f32(0), f32(1e-9), f32(1e-9)
    for k in range(len(out)):
        product += one[k] * other[k]
        one_energy += one[k] * one[k]
        other_energy += other[k] * other[k]
    unlikeness = f32(1 - max(product / np.sqrt(one_energy) / np.sqrt(other_energy), 0))
    step = f32(1 / max(len(out), 1))
    for k in range(len(out)):
        x = (f32(np.int32(k)) + f32(0.5)) * step
        share = x * x * (f32(3) - f32(2) * x)
        power = f32(1) - f32(2) * share * (f32(1) - share) * unlikeness
        mixed = (one[k] + share * (other[k] - one[k])) / np.sqrt(power)
        out[k] = min(max(mixed, f32(-HIGHEST_SAMPLE)), f32(HIGHEST_SAMPLE))


@kernel
def _best_lag(model: Array, around: Array, most: int, most_later: int, coarse: int) -> int:
    # Returns the shift at which `around`, which starts `most` samples early, best matches `model`.
    # It looks first among sums of `coarse` samples, and then among the samples near the best.
    last = most + min(most, most_later)
    sums = _sums(model, coarse), _sums(around[: len(model) + 2 * most], coarse)
    near = coarse * _best_start(*sums, 0, last // coarse, most / coarse)
    return _best_start(model, around, max(near - coarse, 0), min(near + coarse, last), most) - most


@kernel
def _sums(samples: Array, size: int) -> Array:
    sums = np.empty(len(samples) // size, np.float32)
    for i in range(len(sums)):
        total = np.float32(0)
        for k in range(size):
            total += samples[np.uintp(i * size + k)]  # unsigned, to spare the test for below 0
        sums[i] = total
    return sums


@kernel
def _best_start(model: Array, around: Array, first: int, last: int, middle: float) -> int:
    model_energy = np.float32(1e-9)
    for k in range(len(model)):
        model_energy += model[k] * model[k]
    best, best_start = -np.inf, first
    for start in range(first, last + 1):
        product, energy = np.float32(0), np.float32(1e-9)
        for k in range(len(model)):
            sample = around[np.uintp(start + k)]
            product += model[k] * sample
            energy += sample * sample
        # Of periods that match about equally, take the nearest.
        score = product / np.sqrt(model_energy * energy) - _NEARNESS * abs(start - middle) / middle
        if score > best:
            best, best_start = score, start
    return best_start
