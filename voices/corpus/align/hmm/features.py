"""What the aligner hears: each frame's *cepstrum*, a few numbers for the shape of its spectrum."""

import numpy as np
from scipy.fft import dct

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.spectra import MEL_BANDS, centred_frames, fft_size, mel_filters, power_spectra

FRAME_SECONDS = 0.01  # frame t is centred on the time t * FRAME_SECONDS
_RATE = 16_000
_WINDOW = 320  # samples
_HIGHEST = 7600  # Hz
_CEPSTRA = 13
# This share of a band's usual power is added to it, so that every room's silence looks the same.
_DEPTH = 1e-5
_LOUD_RANGE = 1e-3  # a frame with this share of the loud frames' power counts as speech


def cepstra(audio: Array, sample_rate: int) -> Array:
    """Return (frames, 13) cepstra, less their mean, which mostly shows the microphone."""
    frames = centred_frames(
        resample(audio, sample_rate, _RATE), _WINDOW, round(FRAME_SECONDS * _RATE)
    )
    bands = power_spectra(frames, _RATE) @ mel_filters(_RATE, fft_size(_RATE), MEL_BANDS, _HIGHEST)
    power = bands.sum(axis=1)
    speech = power >= _LOUD_RANGE * np.percentile(power, 98)
    logs = np.log(bands + _DEPTH * bands[speech].mean(axis=0))
    return dct(logs - logs[speech].mean(axis=0), norm="ortho")[:, :_CEPSTRA].astype(np.float32)


def with_changes(rows: Array) -> Array:
    """Add each cepstrum's slope and curvature, to give (frames, 39)."""
    slopes = _slopes(rows)
    return np.hstack([rows, slopes, _slopes(slopes)])


def _slopes(rows: Array) -> Array:
    """Fit a line to five frames around each."""
    padded = np.pad(rows, ((2, 2), (0, 0)), mode="edge")
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
