"""Differential filtering: the speech keeps its own excitation, and only its envelope changes."""

import numpy as np

from costs.kernel import Array
from costs.pitch import HOP_SECONDS
from vc.cepstra import cosines

_HIGHEST_HERTZ = 7200  # near 8 kHz the cepstra tell of resampling filters; this gain holds above
_MOST_GAIN = 4.6  # 40 dB either way
_HOP_SECONDS = 0.005
_FFT_SECONDS = 0.04  # a frame of two hops, and the filter's ringing


def filter_by_cepstra(audio: Array, sample_rate: int, changes: Array) -> Array:
    """Add `changes`, one row of mel-cepstra every 10 ms, to the audio's own, at minimum phase."""
    from scipy.fft import irfft, next_fast_len, rfft

    hop = round(_HOP_SECONDS * sample_rate)
    size = 2 * next_fast_len(round(_FFT_SECONDS * sample_rate / 2), real=True)
    count = len(audio) // hop + 2
    rows, shares = np.divmod(np.arange(count) * hop / (HOP_SECONDS * sample_rate), 1)
    before, after = (changes.take(rows.astype(int) + i, 0, mode="clip") for i in (0, 1))
    changes = before + shares[:, None].astype(np.float32) * (after - before)
    hertz = np.fft.rfftfreq(size, 1 / sample_rate).clip(max=_HIGHEST_HERTZ)
    gains = (changes @ cosines(hertz)).clip(-_MOST_GAIN, _MOST_GAIN)
    causal = irfft(gains)[:, : size // 2]
    phases = 2 * rfft(causal, size).imag

    padded = np.pad(audio, (hop, 2 * hop))
    frames = np.lib.stride_tricks.sliding_window_view(padded, 2 * hop)[::hop][:count]
    spectra = rfft(frames * np.hanning(2 * hop + 1)[:-1].astype(np.float32), size)
    spectra *= np.exp(gains) * (np.cos(phases) + 1j * np.sin(phases))
    out = np.zeros(count * hop + size, np.float32)
    for t, frame in enumerate(irfft(spectra)):
        out[t * hop : t * hop + size] += frame
    return out[hop : hop + len(audio)]
