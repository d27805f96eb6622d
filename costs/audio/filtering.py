"""Changing the envelope of speech by a filter that varies with time. Pitch and timing stay.

The audio is cut into overlapping frames. Each frame's spectrum is multiplied by the filter's
response, exp(gain + i phase), and the frames are added up again. The gain is the wanted change in
log amplitude. The phase is the *minimum phase* for that gain: the filter then rings only after a
sound and never before it, as the mouth does.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel
from costs.kernel.products import in_strips, product

#: Gives (curves, n) log amplitudes at (n,) frequencies in Hz. A gain is a weighted sum of curves.
Curves = Callable[[Array], Array]
_BATCH = 96  # frames, which fit in the processor's cache
_MOST_GAIN = 4.6  # 40 dB either way
_RINGING_SECONDS = 0.012  # of silence after each frame, for the filter to ring into


def filter_by_curves(
    audio: Array, sample_rate: int, curves: Curves, changes: Array, hop: int
) -> Array:
    """Add `changes @ curves` to the log amplitudes of float32 audio, at minimum phase.

    `changes` has a row for every `hop` samples, and its last row holds to the end.

    >>> flat = lambda hertz: np.ones((1, len(hertz)))
    >>> filter_by_curves(np.ones(3, "f4"), 8000, flat, np.log([[2]]), 80).round(3)
    array([2., 2., 2.], dtype=float32)
    """
    from scipy.fft import irfft, next_fast_len, rfft

    size = 2 * next_fast_len(hop + round(_RINGING_SECONDS * sample_rate / 2), real=True)
    responses = _log_responses(curves, sample_rate, size)
    changes, count = changes.astype(np.float32, copy=False), len(audio) // hop + 2
    out = np.zeros(len(audio) + 2 * hop + size, np.float32)
    window = np.hanning(2 * hop + 1)[:-1].astype(np.float32)
    for first in range(0, count, _BATCH):
        last = min(first + _BATCH, count)
        frames, numbers = _sounding_frames(audio, window, size, first, last)
        spectra = rfft(frames)
        logs = product(changes.take(numbers, 0, mode="clip"), responses)
        _multiply_by_exp(spectra.view(np.float32), logs)
        _overlap_add(irfft(spectra, overwrite_x=True), numbers, hop, out)
    return out[hop : hop + len(audio)]


@lru_cache(maxsize=16)
def _log_responses(curves: Curves, sample_rate: int, size: int) -> Array:
    """Return a row for each curve, with its gain and its phase at each bin of the FFT, in strips.

    The minimum phase comes from the cepstrum, which is the inverse FFT of the gains: keep its first
    half, double it, and transform it back. This is linear, so phases can be summed as gains are.
    """
    gains = curves(np.fft.rfftfreq(size, 1 / sample_rate))
    phases = 2 * np.fft.rfft(np.fft.irfft(gains)[:, : size // 2], size).imag
    return in_strips(np.dstack([gains, phases]).reshape(len(gains), -1).astype(np.float32))


@kernel
def _sounding_frames(
    audio: Array, window: Array, size: int, first: int, last: int
) -> tuple[Array, Array]:
    """Return the windowed frames `first` to `last`, and their numbers. Silent ones are left out.

    Frame t is centred on sample `t * hop`, so the first half of frame 0 lies before the audio.
    """
    hop = len(window) // 2
    frames = np.zeros((last - first, size), np.float32)
    numbers, count = np.empty(len(frames), np.int64), 0
    for t in range(first, last):
        cut = 0 if t else hop
        samples, weights = audio[(t - 1) * hop + cut : (t + 1) * hop], window[cut:]
        frame, level = frames[count, cut:], np.float32(0)
        for k in range(len(samples)):
            frame[k] = samples[k] * weights[k]
            level += abs(frame[k])
        numbers[count] = t
        count += int(level > 0)
    return frames[:count], numbers[:count]


@bare_kernel
def _multiply_by_exp(spectra: Array, logs: Array) -> None:
    """Multiply by exp(z), where z = gain + i phase. Rows hold real and imaginary parts by turns.

    Calls to exp, sin and cos would not vectorise. So this uses exp(z) = exp(z / 32)³², since five
    terms of the Taylor series are enough for so small a number.
    """
    f32 = np.float32
    for t in range(len(spectra)):
        for k in range(spectra.shape[1] // 2):
            x = min(max(logs[t, 2 * k], f32(-_MOST_GAIN)), f32(_MOST_GAIN)) * f32(1 / 32)
            y = min(max(logs[t, 2 * k + 1], f32(-4 * np.pi)), f32(4 * np.pi)) * f32(1 / 32)
            real, imag = f32(1), f32(0)
            for share in (f32(1 / 4), f32(1 / 3), f32(1 / 2), f32(1)):  # Horner's rule
                real, imag = f32(1) + share * (real * x - imag * y), share * (real * y + imag * x)
            for _ in range(5):  # five squarings make the 32nd power
                real, imag = real * real - imag * imag, f32(2) * real * imag
            a, b = spectra[t, 2 * k], spectra[t, 2 * k + 1]
            spectra[t, 2 * k], spectra[t, 2 * k + 1] = a * real - b * imag, a * imag + b * real


@bare_kernel
def _overlap_add(frames: Array, numbers: Array, hop: int, out: Array) -> None:
    for i in range(len(frames)):
        place = out[numbers[i] * hop :]
        for k in range(frames.shape[1]):
            place[k] += frames[i, k]
