"""Pitch tracking: peaks of the normalised cross-correlation, joined by dynamic programming.

This is the idea of RAPT (Talkin, 1995). It needs no setting for the speaker.
"""

import numpy as np

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.kernel import bare_kernel, lanes
from costs.spectra import centred_frames, decibels

HOP_SECONDS = 0.01
FULL_RANGE = (55, 500)  # Hz
_RATE = 8000
_HOP = 80
_WINDOW = 160
_SHORTEST, _LONGEST = _RATE // FULL_RANGE[1], _RATE // FULL_RANGE[0]  # periods, in samples
_WIDTH = 32  # lanes; the window is a multiple of it
_PEAKS = 5
_UNVOICED_COST = 0.55  # a peak costs 1 less its correlation
_SWITCH_COST = 0.3  # between voiced and unvoiced
_OCTAVE_JUMP_COST = 0.9
_LOW_OCTAVE_COST = 0.04  # every multiple of a period correlates as well as the period
_UNUSUAL_OCTAVE_COST = 0.4  # for each octave beyond half an octave from the median
_CLEARLY_STRONGER = 0.02  # in correlation; of peaks that are about equal, the shorter period stays
_QUIET_DB = 35  # frames this far below the loudest are unvoiced


def track_pitch(audio: Array, sample_rate: int, limits: tuple[float, float] = FULL_RANGE) -> Array:
    """Return F0 in Hz at 0 s and every 10 ms on; 0 where unvoiced. `limits` narrow the range."""
    low = resample(audio.astype(np.float32), sample_rate, _RATE)
    if not len(low):
        return np.zeros(1, np.float32)
    # Rumble correlates at every lag, so take away the moving average.
    sums = np.pad(low, _WINDOW // 2 + 1).cumsum(dtype=float)
    low = low - ((sums[_WINDOW + 1 : -1] - sums[: len(low)]) / (_WINDOW + 1)).astype(np.float32)
    periods, strengths = _correlation_peaks(low)
    level = decibels(centred_frames(low, _WINDOW, _HOP))
    strengths[level < level.max() - _QUIET_DB] = -1
    strengths[(periods < _RATE // limits[1] - 1) | (periods > _RATE // limits[0] + 1)] = -1

    octaves = np.log2(periods / _SHORTEST)
    costs = 1 - strengths + _LOW_OCTAVE_COST * octaves
    path = _cheapest_path(octaves, costs)
    if (voiced := path < _PEAKS).any():
        unusual = np.abs(octaves - np.median(octaves[voiced, path[voiced]])) - 0.5
        path = _cheapest_path(octaves, costs + _UNUSUAL_OCTAVE_COST * np.maximum(unusual, 0))
    chosen = periods[np.arange(len(path)), np.minimum(path, _PEAKS - 1)]
    return np.where(path < _PEAKS, _RATE / chosen, np.float32(0))


def _correlation_peaks(samples: Array) -> tuple[Array, Array]:
    """Return the (frames, _PEAKS) periods at which the samples repeat best, and how well."""
    padded, shape = np.pad(samples, _WINDOW + _LONGEST), (len(samples) // _HOP + 1, _PEAKS)
    sums = np.append(0, np.square(padded).cumsum(dtype=float))
    energies = (sums[_WINDOW:] - sums[:-_WINDOW]).astype(np.float32)  # of a window from each on
    periods, strengths = np.full(shape, _LONGEST, np.float32), np.full(shape, -1, np.float32)
    _find_peaks(padded, energies, np.empty(_LONGEST + 2, np.float32), periods, strengths)
    return periods, strengths


def _cheapest_path(octaves: Array, costs: Array) -> Array:
    """Return for each frame the peak to follow, or `_PEAKS` where it is unvoiced."""
    totals, path = np.zeros((len(costs) + 1, _PEAKS + 1)), np.empty(len(costs), int)
    _follow(octaves, costs, totals, np.empty(totals.shape, int), path)
    return path


@bare_kernel
def _find_peaks(
    padded: Array, energies: Array, curve: Array, periods: Array, strengths: Array
) -> None:
    for frame in range(len(periods)):
        for lag in range(_SHORTEST - 1, _LONGEST + 2):
            start = _WINDOW + _LONGEST + frame * _HOP - (_WINDOW + lag) // 2
            products = lanes.full(_WIDTH, 0)
            for i in range(0, _WINDOW, _WIDTH):
                later = lanes.load(padded, start + lag + i, _WIDTH)
                products += lanes.load(padded, start + i, _WIDTH) * later
            usual = np.sqrt(energies[start] * energies[start + lag] + np.float32(1e-12))
            curve[lag] = lanes.total(products) / usual

        for lag in range(_SHORTEST, _LONGEST + 1):
            before, peak, after = curve[lag - 1], curve[lag], curve[lag + 1]
            if before < peak >= after:
                shift = 0.5 * (before - after) / (before - 2 * peak + after)  # a parabola's top
                peak -= 0.25 * (before - after) * shift
                weakest = 0
                for k in range(_PEAKS):
                    if strengths[frame, k] < strengths[frame, weakest]:
                        weakest = k
                if peak > strengths[frame, weakest] + _CLEARLY_STRONGER:
                    periods[frame, weakest], strengths[frame, weakest] = lag + shift, peak


@bare_kernel
def _follow(octaves: Array, costs: Array, totals: Array, came_from: Array, path: Array) -> None:
    for t in range(len(costs)):
        for j in range(_PEAKS + 1):
            best = np.inf
            for i in range(_PEAKS + 1):
                total = totals[t, i]
                if (i < _PEAKS) != (j < _PEAKS):
                    total += _SWITCH_COST
                elif j < _PEAKS and t:
                    total += _OCTAVE_JUMP_COST * abs(octaves[t, j] - octaves[t - 1, i])
                if total < best:
                    best, came_from[t, j] = total, i
            totals[t + 1, j] = best + (costs[t, j] if j < _PEAKS else _UNVOICED_COST)
    state = _PEAKS
    for j in range(_PEAKS):
        if totals[-1, j] < totals[-1, state]:
            state = j
    for t in range(len(costs) - 1, -1, -1):
        path[t], state = state, came_from[t, state]
