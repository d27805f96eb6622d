"""A gammatone filterbank: the usual model of how the ear splits sound into bands."""

import numpy as np

from costs.common.arrays import Array
from costs.kernel import kernel

BANDS = 32
HOP_SECONDS = 0.005
_LOWEST, _HIGHEST = 80, 7000  # Hz
_ORDER = 4  # a gammatone filter is this many equal resonators in a row
# Glasberg and Moore's width of the ear's filters: 24.7 Hz, and a ninth of the centre frequency.
_NARROWEST, _SHARPNESS = 24.7, 9.265


def centres(sample_rate: int) -> Array:
    """Return each band's frequency in Hz. Wider bands are spaced more widely."""
    offset = _NARROWEST * _SHARPNESS
    highest = min(_HIGHEST, 0.45 * sample_rate)
    return np.geomspace(_LOWEST + offset, highest + offset, BANDS) - offset


def band_powers(audio: Array, sample_rate: int) -> Array:
    """Return the (frames, BANDS) mean powers of float samples. Frame i starts at `i * hop(...)`."""
    hertz, step = centres(sample_rate), hop(sample_rate)
    decays = 2 * np.pi * 1.019 * (_NARROWEST + hertz / _SHARPNESS) / sample_rate  # per sample
    poles = np.exp(-decays + 2j * np.pi * hertz / sample_rate)
    # A narrow band answers late. Each is read that much later, so that they all line up.
    delays = np.rint((_ORDER - 1) / decays / step).astype(int)
    frames = len(audio) // step + 1
    padded = np.pad(audio.astype(float), (0, (frames + delays.max()) * step - len(audio)))
    powers = _resonate(padded, poles.real.copy(), poles.imag.copy(), 1 - abs(poles), step)
    return np.take_along_axis(powers, np.arange(frames)[:, None] + delays, axis=0)


def hop(sample_rate: int) -> int:
    return round(HOP_SECONDS * sample_rate)


@kernel
def _resonate(audio: Array, cosines: Array, sines: Array, gains: Array, step: int) -> Array:
    """Return each band's mean power in every `step` samples, after `_ORDER` resonators.

    A resonator is y[n] = pole * y[n - 1] + gain * x[n], where pole = cosine + i sine. The complex
    numbers are written out in two parts, so that the loops over bands vectorise.
    """
    bands = len(gains)
    powers = np.zeros((len(audio) // step, bands))
    real, imaginary = np.zeros((_ORDER + 1, bands)), np.zeros((_ORDER + 1, bands))
    for n in range(len(audio)):
        real[0] = audio[n] + 1e-20  # or silence would decay into slow subnormal numbers
        for stage in range(1, _ORDER + 1):
            for b in range(bands):
                x, y = real[stage, b], imaginary[stage, b]
                real[stage, b] = cosines[b] * x - sines[b] * y + gains[b] * real[stage - 1, b]
                imaginary[stage, b] = (
                    sines[b] * x + cosines[b] * y + gains[b] * imaginary[stage - 1, b]
                )
        frame = powers[n // step]
        for b in range(bands):
            frame[b] += 2 * (real[_ORDER, b] ** 2 + imaginary[_ORDER, b] ** 2) / step
    return powers
