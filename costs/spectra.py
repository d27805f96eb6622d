"""Short-time spectra: what frequencies a frame of about 20 ms holds.

At 16 kHz the settings are those of Karabetsos et al. (2010). They scale with the sample rate.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from costs.common.arrays import Array

FRAME_SECONDS = 0.02
PRE_EMPHASIS = 0.97
MEL_BANDS = 26
MFCC_COUNT = 12
#: Added to every power, so that digital silence has a spectrum. It is below 16-bit noise.
POWER_FLOOR = 1e-9


def frame_length(sample_rate: int) -> int:
    return round(FRAME_SECONDS * sample_rate)


def fft_size(sample_rate: int) -> int:
    return 2 * round(256 * sample_rate / 16_000)


def centred_frames(audio: Array, length: int, hop: int) -> Array:
    """Return a view with `length` samples around every `hop`-th, up to and including the end."""
    return sliding_window_view(np.pad(audio, (length // 2, length - length // 2)), length)[::hop]


def windowed(frames: Array) -> Array:
    """Pre-emphasise (n, length) frames and apply a Hamming window.

    Pre-emphasis, y[n] = x[n] - 0.97 x[n - 1], lifts the weak high frequencies of speech. The window
    fades a frame's ends, which would otherwise smear its spectrum.
    """
    emphasised = np.empty(frames.shape, np.float32)
    emphasised[:, 0] = (1 - PRE_EMPHASIS) * frames[:, 0]
    emphasised[:, 1:] = frames[:, 1:] - PRE_EMPHASIS * frames[:, :-1]
    emphasised *= np.hamming(frames.shape[1]).astype(np.float32)
    return emphasised


def power_spectra(frames: Array, sample_rate: int) -> Array:
    """Return (n, fft_size / 2 + 1) powers of (n, length) frames."""
    from scipy.fft import rfft  # slow to import, and speaking seldom needs it

    spectra = rfft(windowed(frames), fft_size(sample_rate))
    return spectra.real**2 + spectra.imag**2 + POWER_FLOOR


def mfcc(frames: Array, sample_rate: int, *, count: int = MFCC_COUNT) -> Array:
    """Return the (n, count) mel-frequency cepstral coefficients of (n, length) frames.

    They are the cosine transform of the log powers in mel bands. The first few give the shape of
    the spectrum without its harmonics. c0 gives only the loudness, and is left out.
    """
    from scipy.fft import dct

    filters = mel_filters(sample_rate, fft_size(sample_rate), MEL_BANDS, sample_rate / 2)
    bands = np.log(power_spectra(frames, sample_rate) @ filters)
    return dct(bands, norm="ortho")[:, 1 : count + 1]


def decibels(frames: Array) -> Array:
    """Return each frame's mean power in dB below full scale, from -80 up."""
    return 10 * np.log10(np.einsum("ij,ij->i", frames, frames) / frames.shape[1] + 1e-8)


@cache
def mel_filters(sample_rate: int, size: int, bands: int, highest: float) -> Array:
    """Return the (size / 2 + 1, bands) triangles that sum an FFT's powers up to `highest` Hz.

    They are evenly spaced on the mel scale, log(1 + Hz / 700), which follows the ear. librosa has
    them too, but importing it would take longer than speaking.
    """
    mels = np.linspace(0, np.log1p(highest / 700), bands + 2)
    corners = 700 * np.expm1(mels)
    hertz = np.fft.rfftfreq(size, 1 / sample_rate)
    filters = [np.interp(hertz, corners[i : i + 3], (0, 1, 0)) for i in range(bands)]
    return np.array(filters, np.float32).T
