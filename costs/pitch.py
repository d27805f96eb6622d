"""Pitch tracking: peaks of the normalised cross-correlation, joined by dynamic programming.

This is the idea of RAPT (Talkin, 1995). It needs no setting for the speaker.
"""

import numpy as np

from costs.audio import resample
from costs.kernel import Array, kernel
from costs.spectra import centred_frames, decibels

HOP_SECONDS = 0.01
FULL_RANGE = (55, 500)  # Hz
_RATE = 8000
_HOP = 80
_WINDOW = 160
_SHORTEST, _LONGEST = _RATE // FULL_RANGE[1], _RATE // FULL_RANGE[0]  # periods, in samples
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
    average = np.convolve(low, np.full(_WINDOW + 1, 1 / (_WINDOW + 1), np.float32))
    low = low - average[_WINDOW // 2 : _WINDOW // 2 + len(low)]
    periods, strengths = _correlation_peaks(np.pad(low, _WINDOW + _LONGEST), len(low) // _HOP + 1)
    level = decibels(centred_frames(low, _WINDOW, _HOP))
    strengths[level < level.max() - _QUIET_DB] = -1
    strengths[(periods < _RATE // limits[1] - 1) | (periods > _RATE // limits[0] + 1)] = -1

    octaves = np.log2(periods / _SHORTEST)
    costs = 1 - strengths + _LOW_OCTAVE_COST * octaves
    path = _cheapest_path(octaves, costs)
    if (voiced := path < _PEAKS).any():
        unusual = np.abs(octaves - np.median(octaves[voiced, path[voiced]])) - 0.5
        path = _cheapest_path(octaves, costs + _UNUSUAL_OCTAVE_COST * np.maximum(unusual, 0))
    f0 = np.pad(_RATE / periods, ((0, 0), (0, 1)))
    return f0[np.arange(len(path)), path]


@kernel
def _correlation_peaks(padded: Array, frames: int) -> tuple[Array, Array]:
    periods = np.empty((frames, _PEAKS), np.float32)
    strengths = np.empty((frames, _PEAKS), np.float32)
    curve = np.empty(_LONGEST + 2, np.float32)
    energy = np.empty(len(padded) + 1)  # of all the samples before each
    energy[0] = 0
    for i in range(len(padded)):
        energy[i + 1] = energy[i] + padded[i] ** 2

    for frame in range(frames):
        for lag in range(_SHORTEST - 1, _LONGEST + 2):
            start = _WINDOW + _LONGEST + frame * _HOP - (_WINDOW + lag) // 2
            one, other = padded[start:], padded[start + lag :]
            product = np.float32(0)
            for i in range(_WINDOW):
                product += one[i] * other[i]
            first = energy[start + _WINDOW] - energy[start]
            second = energy[start + lag + _WINDOW] - energy[start + lag]
            curve[lag] = product / np.sqrt(first * second + 1e-12)

        for k in range(_PEAKS):
            periods[frame, k], strengths[frame, k] = _LONGEST, -1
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
    return periods, strengths


@kernel
def _cheapest_path(octaves: Array, costs: Array) -> Array:
    # State _PEAKS is "unvoiced".
    totals = np.zeros((len(costs) + 1, _PEAKS + 1))
    came_from = np.empty((len(costs), _PEAKS + 1), np.int64)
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
    path = np.empty(len(costs), np.int64)
    state = _PEAKS
    for j in range(_PEAKS):
        if totals[-1, j] < totals[-1, state]:
            state = j
    for t in range(len(costs) - 1, -1, -1):
        path[t], state = state, came_from[t, state]
    return path
