"""Mel-cepstra of the spectral envelope, every 10 ms.

The envelope is found as in CheapTrick (Morise, 2015): a window of three pitch periods, and
smoothing over one harmonic, so that little of the pitch is left in it.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from costs.audio.filtering import filter_by_curves
from costs.common.arrays import Array
from costs.kernel import kernel
from costs.pitch import HOP_SECONDS

RATE = 16_000  # of the analysis, whatever the audio's own
HOP = round(HOP_SECONDS * RATE)
ORDER = 40  # there are ORDER + 1 coefficients, c0 first
_ALPHA = 0.42  # the all-pass constant that follows the mel scale at this rate
_FFT = 1024
_HERTZ = np.fft.rfftfreq(_FFT, 1 / RATE)
_QUEFRENCIES = 192  # terms of the plain cepstrum; later ones do not affect the mel-cepstra
_UNVOICED_HERTZ = 300  # the pitch that is assumed in an unvoiced frame
_SHARPENING = 0.3  # wins back what smoothing takes from the formants
_FLOOR = 1e-8  # the least power of a band, as a share of the frame's mean power
# Near 8 kHz the cepstra describe resampling filters, not speech. So above this, the gain is held.
_HIGHEST_HERTZ = 7200
_WARP_KNEE = 0.8  # share of the band; above it, a warp bends so that the top stays in place


def mel_cepstra(audio: Array, f0: Array) -> Array:
    """Return (len(f0), ORDER + 1) coefficients of the log amplitude of audio at `RATE`."""
    from scipy.fft import irfft, rfft

    hertz = np.where(f0 > 0, f0, _UNVOICED_HERTZ).clip(3 * RATE / _FFT + 1, 1000).astype("f4")
    padded = np.pad(audio.astype(np.float32), (_FFT // 2, _FFT + HOP))
    powers = _smooth(rfft(_windowed(padded, RATE / hertz)), hertz * np.float32(_FFT / RATE))
    cycles = np.outer(hertz / RATE, np.arange(_QUEFRENCIES, dtype=np.float32))
    lifter = np.sinc(cycles) * (1 + _SHARPENING - _SHARPENING * np.cos(2 * np.pi * cycles))
    return (irfft(np.log(powers))[:, :_QUEFRENCIES] * lifter) @ _from_linear()


def cosines(hertz: Array) -> Array:
    """Return the matrix that takes mel-cepstra to log amplitudes at these frequencies."""
    return np.cos(np.outer(np.arange(ORDER + 1), _mel_angles(hertz))).astype(np.float32)


def cepstra_of(curve: Callable[[Array], Array]) -> Array:
    """Return the mel-cepstra of a function from Hz to log amplitude."""
    return (curve(_HERTZ) @ _from_spectrum()).astype(np.float32)


def filter_by_cepstra(audio: Array, sample_rate: int, changes: Array) -> Array:
    """Add `changes`, one row of mel-cepstra every 10 ms, to the audio's own."""
    hop = round(HOP_SECONDS * sample_rate)
    rows = np.rint(np.arange(0, len(audio) + hop, hop) / (HOP_SECONDS * sample_rate)).astype(int)
    return filter_by_curves(
        audio, sample_rate, _held_cosines, changes.take(rows, 0, mode="clip"), hop
    )


def warp_matrix(factor: float) -> Array:
    """Return the matrix that multiplies the frequencies of formants by `factor`."""
    knee, edge = _WARP_KNEE * RATE / 2 / max(factor, 1), RATE / 2
    origins = np.interp(_HERTZ, (0, factor * knee, edge), (0, knee, edge))
    return cosines(origins) @ _from_spectrum()


def _held_cosines(hertz: Array) -> Array:
    return cosines(hertz.clip(max=_HIGHEST_HERTZ))


def _mel_angles(hertz: Array) -> Array:
    angles = 2 * np.pi * hertz / RATE
    return angles + 2 * np.arctan(_ALPHA * np.sin(angles) / (1 - _ALPHA * np.cos(angles)))


@cache
def _from_spectrum() -> Array:
    """Return the matrix that takes a log spectrum to mel-cepstra."""
    weights = np.sqrt(np.gradient(_mel_angles(_HERTZ)))  # least squares along the mel scale
    return (np.linalg.pinv(cosines(_HERTZ) * weights) * weights[:, None]).astype(np.float32)


@cache
def _from_linear() -> Array:
    """Return the matrix that takes a plain cepstrum to mel-cepstra."""
    spectra = np.cos(np.outer(np.arange(_QUEFRENCIES), 2 * np.pi * _HERTZ / RATE))
    spectra[0] /= 2  # the cepstrum is that of the power, and all its other terms come twice
    return (spectra @ _from_spectrum()).astype(np.float32)


@kernel
def _windowed(padded: Array, periods: Array) -> Array:
    # Take each frame through a Hann window of three periods, and remove its mean.
    frames = np.zeros((len(periods), _FFT), np.float32)
    window = np.empty(_FFT, np.float32)
    for t in range(len(periods)):
        half = int(1.5 * periods[t])
        samples = padded[_FFT // 2 + t * HOP - half :]
        turn = np.exp(1j * np.pi / (1.5 * periods[t]))
        phasor, mean, area, energy = turn ** (-half), 0.0, 0.0, 0.0
        for k in range(2 * half + 1):
            window[k] = 0.5 + 0.5 * phasor.real
            phasor *= turn
            mean += window[k] * samples[k]
            area += window[k]
            energy += window[k] ** 2
        offset, scale = np.float32(mean / area), np.float32(1 / np.sqrt(energy))
        for k in range(2 * half + 1):
            frames[t, k] = (samples[k] - offset) * window[k] * scale
    return frames


@kernel
def _smooth(spectra: Array, spacings: Array) -> Array:
    # Average the power over two thirds of the spacing of the harmonics, which is given in bins.
    bins, margin = spectra.shape[1], 32
    smooth = np.empty(spectra.shape, np.float32)
    powers, sums = np.empty(bins), np.zeros(bins + 2 * margin + 1)
    for t in range(len(spectra)):
        for k in range(bins):
            powers[k] = np.float64(spectra[t, k].real) ** 2 + np.float64(spectra[t, k].imag) ** 2
        first = round(spacings[t])
        for k in range(first // 2 + 1):  # fill the hole below the first harmonic
            both = powers[k] + powers[first - k]
            powers[k] = both
            if k:
                powers[first - k] = both
        for k in range(bins + 2 * margin):
            sums[k + 1] = sums[k] + powers[bins - 1 - abs(bins - 1 - abs(k - margin))]
        floor, reach = _FLOOR * sums[-1] / bins + 1e-12, spacings[t] / 3
        low, high = margin + 0.5 - reach, margin + 0.5 + reach
        below, above, less, more = sums[int(low) :], sums[int(high) :], low % 1, high % 1
        for k in range(bins):
            total = (1 - more) * above[k] + more * above[k + 1]
            total -= (1 - less) * below[k] + less * below[k + 1]
            smooth[t, k] = total / (2 * reach) + floor
    return smooth
