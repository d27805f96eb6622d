"""Pitch marks: one instant in every period of the voice, always at the same phase.

The pitch track says how fast the fundamental turns. Comparing the audio with a wave that turns at
just that rate shows where each of its cycles starts, even where a period has no clear peak.
"""

import numpy as np

from costs.kernel import Array, kernel
from costs.pitch import HOP_SECONDS

_BLOCK_RATE = 4000  # Hz, about; enough to follow the fundamental
_STEPS = 256  # in a table of one cycle
_TURNS = np.exp(-2j * np.pi * (np.arange(_STEPS) + 0.5) / _STEPS).astype(np.complex64)
_NEARBY = np.array([0.25, 0.75, 1, 0.75, 0.25], np.float32)  # cycles that tell a cycle's phase


def pitch_marks(audio: Array, sample_rate: int, f0: Array) -> Array:
    """Return the sample of each period at which, on the whole, the energy peaks.

    `f0` is in Hz every 10 ms, and 0 where unvoiced. The marks run on through those gaps.
    """
    size = max(sample_rate // _BLOCK_RATE, 1)
    if not f0.any() or len(audio) < 2 * size:
        return np.zeros(0)
    speeds = bridge_unvoiced(f0) * (size / sample_rate)  # cycles in a block
    waves, energies, edges = _by_cycle(audio, size, speeds, size / (HOP_SECONDS * sample_rate))
    return _marks(waves, energies, edges * size)


def bridge_unvoiced(f0: Array) -> Array:
    """Bridge the unvoiced gaps in a pitch track that has a voiced frame."""
    (voiced,) = f0.nonzero()
    return np.exp(np.interp(np.arange(len(f0)), voiced, np.log(f0[voiced])))


@kernel
def _by_cycle(audio: Array, size: int, speeds: Array, frames: float) -> tuple[Array, Array, Array]:
    # For each cycle of the turning wave, returns how the samples and their energy line up with it,
    # and the block at which it starts. A block is `size` samples, or this many `frames` of pitch.
    blocks = len(audio) // size
    most = blocks + 2
    waves, energies = np.empty(most, np.complex64), np.empty(most, np.complex64)
    edges = np.empty(most)
    wave = energy = np.complex64(0)
    count, phase, edges[0] = 0, 0.0, 0.5
    for block in range(blocks):
        total = power = np.float32(0)
        for k in range(size):
            sample = audio[np.uintp(block * size + k)]  # unsigned, to spare the test for below 0
            total += sample
            power += sample * sample
        turn = _TURNS[np.uintp(phase * _STEPS)]
        wave += np.complex64(complex(total * turn.real, total * turn.imag))
        energy += np.complex64(complex(power * turn.real, power * turn.imag))
        speed = min(speeds[np.uintp(min(int(block * frames + 0.5), len(speeds) - 1))], 0.5)
        phase += speed
        if phase >= 1:
            phase -= 1
            waves[count], energies[count] = wave, energy
            count += 1
            edges[count] = block + 1.5 - phase / speed
            wave = energy = np.complex64(0)
    return waves[:count], energies[:count], edges[: count + 1]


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
