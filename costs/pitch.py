"""Pitch tracking, after RAPT (Talkin, 1995). It needs no setting for the speaker.

A voiced sound repeats itself, so it correlates well with itself one period later. But it does so
two periods later too. So each frame keeps a few candidates for its period, and a Viterbi search
chooses the smoothest track through them.
"""

import numpy as np

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel, lanes
from costs.spectra import centred_frames, decibels

HOP_SECONDS = 0.01
FULL_RANGE = (55, 500)  # Hz
_RATE = 8000  # Hz. Pitch needs no more, and the four sizes below are samples at this rate.
_HOP, _WINDOW = 80, 160
_SHORTEST, _LONGEST = _RATE // FULL_RANGE[1], _RATE // FULL_RANGE[0]  # periods
_MARGIN = _WINDOW + _LONGEST  # samples of silence that are added at each end
_WIDTH = 32  # lanes; the window is a multiple of it
_PEAKS = 5  # candidates in each frame
_UNVOICED = _PEAKS  # the search's one further state
_CLEARLY_STRONGER = 0.02  # in correlation; of peaks that are about equal, the shorter period stays
_QUIET_DB = 35  # frames this far below the loudest are unvoiced

# The search's costs. A candidate itself costs 1 minus its correlation.
_UNVOICED_COST = 0.55
_SWITCH_COST = 0.3  # between voiced and unvoiced
_OCTAVE_JUMP_COST = 0.9  # for each octave between one frame and the next
_LOW_OCTAVE_COST = 0.04  # for each octave down, so that a period beats its multiples
_UNUSUAL_OCTAVE_COST = 0.4  # for each octave beyond half an octave from the median


def track_pitch(audio: Array, sample_rate: int, limits: tuple[float, float] = FULL_RANGE) -> Array:
    """Return F0 in Hz at 0 s and every 10 ms on; 0 where unvoiced. `limits` narrow the range."""
    samples = resample(audio.astype(np.float32), sample_rate, _RATE)
    if not len(samples):
        return np.zeros(1, np.float32)
    samples = _without_rumble(samples)
    periods, strengths = _candidates(samples)
    level = decibels(centred_frames(samples, _WINDOW, _HOP))
    strengths[level < level.max() - _QUIET_DB] = -1
    strengths[(periods < _RATE // limits[1] - 1) | (periods > _RATE // limits[0] + 1)] = -1

    octaves = np.log2(periods / _SHORTEST)
    costs = 1 - strengths + _LOW_OCTAVE_COST * octaves
    path = _cheapest_path(octaves, costs)
    if (voiced := path != _UNVOICED).any():  # search again, now that the usual pitch is known
        unusual = np.abs(octaves - np.median(octaves[voiced, path[voiced]])) - 0.5
        path = _cheapest_path(octaves, costs + _UNUSUAL_OCTAVE_COST * np.maximum(unusual, 0))
    chosen = periods[np.arange(len(path)), np.minimum(path, _PEAKS - 1)]
    return np.where(path != _UNVOICED, _RATE / chosen, np.float32(0))


def _without_rumble(samples: Array) -> Array:
    """Take away the moving average, since rumble would correlate at every lag."""
    sums = np.pad(samples, _WINDOW // 2 + 1).cumsum(dtype=float)
    average = (sums[_WINDOW + 1 : -1] - sums[: len(samples)]) / (_WINDOW + 1)
    return samples - average.astype(np.float32)


def _candidates(samples: Array) -> tuple[Array, Array]:
    """Return the (frames, _PEAKS) periods at which the samples repeat best, and how well."""
    padded, shape = np.pad(samples, _MARGIN), (len(samples) // _HOP + 1, _PEAKS)
    sums = np.append(0, np.square(padded).cumsum(dtype=float))
    energies = (sums[_WINDOW:] - sums[:-_WINDOW]).astype(np.float32)  # by a window's first sample
    periods, strengths = np.full(shape, _LONGEST, np.float32), np.full(shape, -1, np.float32)
    _find_peaks(padded, energies, np.empty(_LONGEST + 2, np.float32), periods, strengths)
    return periods, strengths


@bare_kernel
def _find_peaks(x: Array, energies: Array, nccf: Array, periods: Array, strengths: Array) -> None:
    """Keep the highest peaks of each frame's normalised cross-correlation (NCCF).

        nccf[lag] = sum(a * b) / sqrt(sum(a * a) * sum(b * b))

    a and b are two windows of x, `lag` samples apart, with the frame's centre between them.
    """
    for frame in range(len(periods)):
        for lag in range(_SHORTEST - 1, _LONGEST + 2):
            start = _MARGIN + frame * _HOP - (_WINDOW + lag) // 2
            products = lanes.full(_WIDTH, 0)
            for i in range(0, _WINDOW, _WIDTH):
                later = lanes.load(x, start + lag + i, _WIDTH)
                products += lanes.load(x, start + i, _WIDTH) * later
            norm = np.sqrt(energies[start] * energies[start + lag] + np.float32(1e-12))
            nccf[lag] = lanes.total(products) / norm

        for lag in range(_SHORTEST, _LONGEST + 1):
            before, peak, after = nccf[lag - 1], nccf[lag], nccf[lag + 1]
            if before < peak >= after:
                # The true peak lies between samples, at the top of a parabola through these three.
                shift = 0.5 * (before - after) / (before - 2 * peak + after)
                peak -= 0.25 * (before - after) * shift
                weakest = 0
                for k in range(_PEAKS):
                    if strengths[frame, k] < strengths[frame, weakest]:
                        weakest = k
                if peak > strengths[frame, weakest] + _CLEARLY_STRONGER:
                    periods[frame, weakest], strengths[frame, weakest] = lag + shift, peak


@kernel
def _cheapest_path(octaves: Array, costs: Array) -> Array:
    """Return each frame's state, by Viterbi's search: the number of a candidate, or `_UNVOICED`.

    It finds the cheapest way to each state j of each frame t, and then traces the best back:

    totals[t + 1, j] = costs[t, j] + min over i of (totals[t, i] + the step from i to j)
    """
    totals, path = np.zeros((len(costs) + 1, _PEAKS + 1)), np.empty(len(costs), np.int64)
    came_from = np.empty(totals.shape, np.int64)
    for t in range(len(costs)):
        for j in range(_PEAKS + 1):
            best = np.inf
            for i in range(_PEAKS + 1):
                total = totals[t, i]
                if (i == _UNVOICED) != (j == _UNVOICED):
                    total += _SWITCH_COST
                elif j != _UNVOICED and t > 0:
                    total += _OCTAVE_JUMP_COST * abs(octaves[t, j] - octaves[t - 1, i])
                if total < best:
                    best, came_from[t, j] = total, i
            totals[t + 1, j] = best + (_UNVOICED_COST if j == _UNVOICED else costs[t, j])

    state = _UNVOICED
    for j in range(_PEAKS):
        if totals[-1, j] < totals[-1, state]:
            state = j
    for t in range(len(costs) - 1, -1, -1):
        path[t], state = state, came_from[t, state]
    return path
