"""Pitch marks: one instant in every period of the voice, always at the same phase.

The pitch track says how fast the fundamental turns. Comparing the audio with a wave that turns at
just that rate shows where each of its cycles starts, even where a period has no clear peak.
"""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel, lanes
from costs.pitch import HOP_SECONDS

_WIDTH = 32  # lanes
_SHORTEST_PERIOD = 4  # samples
_NEARBY = np.array([0.25, 0.75, 1, 0.75, 0.25], np.float32)  # cycles that tell a cycle's phase


def pitch_marks(audio: Array, sample_rate: int, f0: Array) -> Array:
    """Return the sample of each period at which, on the whole, the energy peaks.

    `f0` is in Hz every 10 ms, and 0 where unvoiced. The marks run on through those gaps.
    """
    if not f0.any():
        return np.zeros(0)
    periods = np.maximum(sample_rate / bridge_unvoiced(f0), _SHORTEST_PERIOD)
    most = int(len(audio) / periods.min()) + 1
    sums, edges = np.empty((2, most), np.complex64), np.zeros(most + 1)
    count = _by_cycle(audio, periods, HOP_SECONDS * sample_rate, sums.view(np.float32), edges)
    return _marks(sums[0, :count], sums[1, :count], edges)


def bridge_unvoiced(f0: Array) -> Array:
    """Bridge the unvoiced gaps in a pitch track that has a voiced frame."""
    (voiced,) = f0.nonzero()
    return np.exp(np.interp(np.arange(len(f0)), voiced, np.log(f0[voiced])))


@bare_kernel
def _by_cycle(audio: Array, periods: Array, hop: float, sums: Array, edges: Array) -> int:
    # For each cycle of the turning wave, finds where it starts, and how the samples and their
    # energy line up with it: two complex sums. Returns the number of cycles.
    for cycle in range(len(edges) - 1):
        start = edges[cycle]
        period = periods[min(int(start / hop + 1), len(periods) - 1)]
        period = periods[min(int((start + period / 2) / hop + 0.5), len(periods) - 1)]
        if start + period + _WIDTH >= len(audio):
            return cycle
        wave_real = wave_imag = energy_real = energy_imag = lanes.full(_WIDTH, 0)
        for first in range(int(np.ceil(start)), int(np.ceil(start + period)), _WIDTH):
            phases = (lanes.numbered(_WIDTH) + (first - start)) * (1 / period)
            samples = lanes.where(phases < 1, lanes.load(audio, first, _WIDTH), 0)
            real, imag = _turned(lanes.minimum(phases, 1))
            real, imag = samples * real, samples * imag
            wave_real, wave_imag = wave_real + real, wave_imag + imag
            energy_real, energy_imag = energy_real + samples * real, energy_imag + samples * imag
        sums[0, 2 * cycle], sums[0, 2 * cycle + 1] = lanes.total(wave_real), lanes.total(wave_imag)
        sums[1, 2 * cycle] = lanes.total(energy_real)
        sums[1, 2 * cycle + 1] = lanes.total(energy_imag)
        edges[cycle + 1] = start + period
    return len(edges) - 1


@bare_kernel
def _turned(phases: Array) -> tuple[Array, Array]:
    # exp(-2 pi i phase) for phases from 0 to 1, to three digits, from series for half the angle.
    x = (phases - 0.5) * np.pi
    square = x * x
    sine = x * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040))))
    cosine = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
    return sine * sine - cosine * cosine, 2 * sine * cosine


@kernel
def _marks(waves: Array, energies: Array, edges: Array) -> Array:
    # How far the fundamental is ahead of the turning wave, in cycles, with no jumps.
    leads, peak, last = np.empty(len(waves)), 0j, 0.0
    for c in range(len(waves)):
        near = np.complex64(0)
        for k in range(max(2 - c, 0), min(len(waves) + 2 - c, len(_NEARBY))):
            near += _NEARBY[k] * waves[c + k - 2]
        lead = np.arctan2(near.imag, near.real) / (2 * np.pi)
        leads[c] = last = lead + np.rint(last - lead)
        peak += energies[c] * near.conjugate() / (np.sqrt(near.real**2 + near.imag**2) + 1e-20)
    start = 0.5 + np.arctan2(peak.imag, peak.real) / (2 * np.pi)

    # From one cycle's middle to the next, the count of periods rises by about 1.
    marks, count = np.empty(2 * len(waves)), 0
    for c in range(1, len(waves)):
        before, after = start + c - 1 + leads[c - 1], start + c + leads[c]
        earlier, later = (edges[c - 1] + edges[c]) / 2, (edges[c] + edges[c + 1]) / 2
        for whole in range(int(np.ceil(before)), int(np.ceil(after))):
            marks[count] = earlier + (later - earlier) * (whole - before) / (after - before)
            count += 1
    return marks[:count]
