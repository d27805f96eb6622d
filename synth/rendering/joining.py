"""Joining stretches of a voice's audio.

A join takes two steps. The right side first slides by a few milliseconds, to the *lag* at which its
waveform best matches the left side's, so that pitch periods line up. Then one fades into the other.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from costs.audio.samples import FULL_SCALE, HIGHEST_SAMPLE
from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes

# On each side of a join. Periods that are lined up can blend slowly, but a burst must stay sharp.
FADE_SECONDS = 0.012
VOICED_FADE_SECONDS = 0.018
_MATCH_SECONDS = 0.016  # compared on each side of a join
_LAG_SECONDS = 0.007  # either way: half the period of a very low voice
_NEARNESS = 0.1  # a penalty on the largest lag, in units of correlation
_COARSE_RATE = 5000  # Hz, about, at which the lag is first looked for
_WIDTH = 32  # lanes


class _Sizes(NamedTuple):
    """The settings above, in samples."""

    short: int
    long: int
    match: int
    most_lag: int
    coarse: int
    reach: int  # the farthest from a cut that anything is read


@cache
def _sizes(sample_rate: int) -> _Sizes:
    seconds = (FADE_SECONDS, VOICED_FADE_SECONDS, _MATCH_SECONDS, _LAG_SECONDS)
    short, long, match, lag = (round(s * sample_rate) for s in seconds)
    coarse = max(round(sample_rate / _COARSE_RATE), 1)
    return _Sizes(short, long, match, lag, coarse, max(long, match) + lag)


def overlap_add(
    audio: Array, sample_rate: int, starts: Array, ends: Array, voiced: Array | None = None
) -> tuple[Array, Array]:
    """Return spans of int16 `audio` joined, as float32, and the sample at which each begins.

    Away from joins, nothing is changed. `voiced` tells whether the join after each span is voiced
    on both sides. By default, none is.
    """
    sizes = _sizes(sample_rate)
    voiced = np.zeros(len(starts), bool) if voiced is None else voiced
    out = np.empty((ends - starts).sum() + len(starts) * sizes.most_lag, np.float32)
    offsets = np.empty(len(starts), np.int64)
    room = np.zeros((4, 2 * sizes.reach + _WIDTH), np.float32)
    length = _overlap_add(audio, starts, ends, voiced, sizes, room, out, offsets)
    return out[:length], offsets


@bare_kernel
def _overlap_add(
    audio: Array,
    starts: Array,
    ends: Array,
    voiced: Array,
    sizes: _Sizes,
    room: Array,
    out: Array,
    offsets: Array,
) -> int:
    # At each join, these rows get the two recordings around their cuts, which lie at `reach`.
    left, right, reach = room[0], room[1], sizes.reach
    at = faded = first = 0  # `out` is written up to `at`, and its last fade ends at `faded`
    while first < len(starts):
        last = first  # of a run of spans that follow on in the audio
        while last + 1 < len(starts) and starts[last + 1] == ends[last]:
            last += 1
        start, end, lag = starts[first], ends[last], 0
        if first:
            _read(audio, ends[first - 1] - reach, left[: 2 * reach])
            _read(audio, start - reach, right[: 2 * reach])
            lag = _best_lag(left, right, (end - start) // 2, sizes, room[2], room[3])
            start += lag
        for i in range(first, last + 1):
            offsets[i] = at + (max(starts[i] - start, 0) if i > first else 0)
        _read(audio, start, out[at : at + end - start])
        if first:
            # A long fade stays inside the two units, so that it brings in no other phone.
            inside = min(ends[first - 1] - starts[first - 1], ends[first] - starts[first])
            fade = max(min(inside, sizes.long), sizes.short) if voiced[first - 1] else sizes.short
            back, ahead = min(fade, at - faded), min(fade, (end - start) // 2)
            _cross_fade(
                left[reach - back :], right[reach + lag - back :], out[at - back : at + ahead]
            )
            faded = at + ahead
        at += end - start
        first = last + 1
    return at


@bare_kernel
def _read(audio: Array, start: int, out: Array) -> None:
    """Fill `out` from `start` on, with silence beyond the audio's two ends."""
    skipped = min(max(-start, 0), len(out))
    source, target = audio[max(start, 0) : max(start + len(out), 0)], out[skipped:]
    for k in range(len(source)):
        target[k] = np.float32(source[k]) * np.float32(1 / FULL_SCALE)
    for k in range(skipped):
        out[k] = 0
    for k in range(len(source), len(target)):
        target[k] = 0


@bare_kernel
def _cross_fade(one: Array, other: Array, out: Array) -> None:
    """Two unlike sounds partly cancel as they mix, so the middle is raised to keep its power."""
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


@bare_kernel
def _best_lag(
    left: Array, right: Array, most_later: int, sizes: _Sizes, left_sums: Array, right_sums: Array
) -> int:
    """Return the shift at which the right recording best matches the left one around the cut.

    It looks roughly among sums of a few samples, and then exactly, near the best of those.
    """
    most, coarse, length = sizes.most_lag, sizes.coarse, 2 * sizes.match
    model, around = left[sizes.reach - sizes.match :], right[sizes.reach - sizes.match - most :]
    _sums(model, coarse, left_sums[: length // coarse])
    _sums(around, coarse, right_sums[: (length + 2 * most) // coarse])
    first: Any = np.int64(0)  # a plain 0 would have numba compile the search once more
    last = most + min(most, most_later)
    near = _best_start(
        left_sums, length // coarse, right_sums, first, last // coarse, most / coarse
    )
    first, last = max((near - 1) * coarse, first), min((near + 1) * coarse, last)
    return _best_start(model, length, around, first, last, float(most)) - most


@bare_kernel
def _sums(samples: Array, size: int, sums: Array) -> None:
    for i in range(len(sums)):
        sums[i] = 0
    for k in range(size):
        for i in range(len(sums)):
            sums[i] += samples[np.uintp(i * size + k)]  # unsigned, to spare the test for below 0


@bare_kernel
def _best_start(
    model: Array, size: int, around: Array, first: int, last: int, middle: float
) -> int:
    """Return where, from `first` to `last`, `around` best correlates with the model's start."""
    model_energy = _dot(model, model, size) + 1e-9
    energy = np.float64(_dot(around[first:], around[first:], size))
    best, best_start = -np.inf, first
    for start in range(first, last + 1):
        usual = np.sqrt(np.float32(model_energy * (abs(energy) + 1e-9)))
        # Of periods that match about equally, take the nearest.
        score = _dot(model, around[start:], size) / usual - _NEARNESS * abs(start - middle) / middle
        if score > best:
            best, best_start = score, start
        energy += around[start + size] ** 2 - around[start] ** 2
    return best_start


@bare_kernel
def _dot(one: Array, other: Array, size: int) -> Any:
    whole = size // _WIDTH * _WIDTH
    last = lanes.load(one, whole, _WIDTH) * lanes.load(other, whole, _WIDTH)
    total = lanes.where(lanes.numbered(_WIDTH) < size - whole, last, 0)
    for part in range(size // _WIDTH):
        total += lanes.load(one, part * _WIDTH, _WIDTH) * lanes.load(other, part * _WIDTH, _WIDTH)
    return lanes.total(total)
