"""Pitch marks: one instant in every period of the voice, always at the same phase.

A period need not have a clear peak, so the marks come from the phase of the fundamental.

1. A *reference wave* is made to follow the pitch track. Its phase, φ, is counted in cycles.
2. Comparing each of its cycles with the audio shows how far the fundamental is ahead of it.
3. The marks go at the phase of the fundamental where the audio has most energy, on the whole.
"""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel, lanes
from costs.pitch import HOP_SECONDS

_WIDTH = 32  # lanes
_SHORTEST_PERIOD = 4  # samples
_SMOOTHING = np.array([0.25, 0.75, 1, 0.75, 0.25], np.float32)  # over a cycle and its neighbours


def pitch_marks(audio: Array, sample_rate: int, f0: Array) -> Array:
    """Return the marks as sample numbers, which need not be whole.

    `f0` is in Hz every 10 ms, and 0 where unvoiced. The marks run on through those gaps.
    """
    if not f0.any():
        return np.zeros(0)
    periods = np.maximum(sample_rate / bridge_unvoiced(f0), _SHORTEST_PERIOD)
    most = int(len(audio) / periods.min()) + 1
    sums, edges = np.empty((2, most), np.complex64), np.zeros(most + 1)
    hop = HOP_SECONDS * sample_rate
    count = _compare_cycles(audio, periods, hop, sums.view(np.float32), edges)
    return _marks(sums[0, :count], sums[1, :count], edges)


def bridge_unvoiced(f0: Array) -> Array:
    """Fill the unvoiced gaps of a pitch track by gliding. At least one frame must be voiced."""
    (voiced,) = f0.nonzero()
    return np.exp(np.interp(np.arange(len(f0)), voiced, np.log(f0[voiced])))


@bare_kernel
def _compare_cycles(audio: Array, periods: Array, hop: float, sums: Array, edges: Array) -> int:
    """Return how many cycles the reference wave has. Fill in where each starts, and two sums.

        wave = sum of x exp(-2πiφ)        energy = sum of x² exp(-2πiφ)

    x are the cycle's samples. `sums` has a row for each, of real and imaginary parts by turns.
    """
    for cycle in range(len(edges) - 1):
        start = edges[cycle]
        # The period is read at the cycle's middle, and it takes a first guess to find that.
        period = periods[min(int(start / hop + 1), len(periods) - 1)]
        period = periods[min(int((start + period / 2) / hop + 0.5), len(periods) - 1)]
        if start + period + _WIDTH >= len(audio):
            return cycle
        wave_real = wave_imag = energy_real = energy_imag = lanes.full(_WIDTH, 0)
        for first in range(int(np.ceil(start)), int(np.ceil(start + period)), _WIDTH):
            phases = (lanes.numbered(_WIDTH) + (first - start)) * (1 / period)
            samples = lanes.where(phases < 1, lanes.load(audio, first, _WIDTH), 0)
            real, imag = _reference_wave(lanes.minimum(phases, 1))
            real, imag = samples * real, samples * imag
            wave_real, wave_imag = wave_real + real, wave_imag + imag
            energy_real, energy_imag = energy_real + samples * real, energy_imag + samples * imag
        sums[0, 2 * cycle], sums[0, 2 * cycle + 1] = lanes.total(wave_real), lanes.total(wave_imag)
        sums[1, 2 * cycle] = lanes.total(energy_real)
        sums[1, 2 * cycle + 1] = lanes.total(energy_imag)
        edges[cycle + 1] = start + period
    return len(edges) - 1


@bare_kernel
def _reference_wave(phases: Array) -> tuple[Array, Array]:
    """Return exp(-2πiφ) for φ from 0 to 1, to three digits, by Taylor series at half the angle."""
    x = (phases - 0.5) * np.pi
    square = x * x
    sine = x * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040))))
    cosine = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
    return sine * sine - cosine * cosine, 2 * sine * cosine


@kernel
def _marks(waves: Array, energies: Array, edges: Array) -> Array:
    """Return the places where φ + lead + offset is a whole number.

    φ + lead is the phase of the fundamental, and the lead is the angle of a cycle's `wave` sum.
    The offset is one number, which moves the marks to where the energy peaks.
    """
    leads, peak, last = np.empty(len(waves)), 0j, 0.0
    for c in range(len(waves)):
        wave = np.complex64(0)
        for k in range(max(2 - c, 0), min(len(waves) + 2 - c, len(_SMOOTHING))):
            wave += _SMOOTHING[k] * waves[c + k - 2]
        lead = np.arctan2(wave.imag, wave.real) / (2 * np.pi)
        leads[c] = last = lead + np.rint(last - lead)  # unwrapped, so it never jumps by a cycle
        peak += energies[c] * wave.conjugate() / (np.sqrt(wave.real**2 + wave.imag**2) + 1e-20)
    offset = np.arctan2(peak.imag, peak.real) / (2 * np.pi)

    # The sum is known at the middle of each cycle c, where φ = c + 0.5. Interpolate between those.
    marks, count, start = np.empty(2 * len(waves)), 0, 0.5 + offset
    for c in range(1, len(waves)):
        before, after = start + c - 1 + leads[c - 1], start + c + leads[c]
        earlier, later = (edges[c - 1] + edges[c]) / 2, (edges[c] + edges[c + 1]) / 2
        for whole in range(int(np.ceil(before)), int(np.ceil(after))):
            marks[count] = earlier + (later - earlier) * (whole - before) / (after - before)
            count += 1
    return marks[:count]
