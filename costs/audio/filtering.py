"""Differential filtering: speech keeps its own excitation, and only its envelope changes."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel
from costs.kernel.products import in_strips, product

#: Takes (n,) frequencies in Hz to (curves, n) log amplitudes, of which a change is a weighted sum.
Curves = Callable[[Array], Array]
_BATCH = 96  # frames, which fit in the processor's cache
_MOST_GAIN = 4.6  # 40 dB either way
_RINGING_SECONDS = 0.012  # the room that a frame leaves for it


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
    for first in range(0, count, _BATCH):
        frames, numbers = _sounding_frames(
            audio, _window(hop), size, first, min(first + _BATCH, count)
        )
        spectra = rfft(frames)
        _apply(spectra.view(np.float32), product(changes.take(numbers, 0, mode="clip"), responses))
        _overlap_add(irfft(spectra, overwrite_x=True), numbers, hop, out)
    return out[hop : hop + len(audio)]


@lru_cache(maxsize=16)
def _window(hop: int) -> Array:
    return np.hanning(2 * hop + 1)[:-1].astype(np.float32)


@lru_cache(maxsize=16)
def _log_responses(curves: Curves, sample_rate: int, size: int) -> Array:
    """Return in strips each curve at the FFT's bins, by turns with the minimum phase for it."""
    gains = curves(np.fft.rfftfreq(size, 1 / sample_rate))
    phases = 2 * np.fft.rfft(np.fft.irfft(gains)[:, : size // 2], size).imag
    return in_strips(np.dstack([gains, phases]).reshape(len(gains), -1).astype(np.float32))


@kernel
def _sounding_frames(
    audio: Array, window: Array, size: int, first: int, last: int
) -> tuple[Array, Array]:
    # Of the frames around hops `first` to `last`, returns those that are not digital silence,
    # windowed, and which hop each is centred on.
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
def _apply(spectra: Array, logs: Array) -> None:
    # Multiplies by exp(gain + i phase): a short series for a 32nd of that, squared five times.
    # It vectorises, which the library's exp, sin and cos do not.
    f32 = np.float32
    for t in range(len(spectra)):
        for k in range(spectra.shape[1] // 2):
            x = min(max(logs[t, 2 * k], f32(-_MOST_GAIN)), f32(_MOST_GAIN)) * f32(1 / 32)
            y = min(max(logs[t, 2 * k + 1], f32(-4 * np.pi)), f32(4 * np.pi)) * f32(1 / 32)
            real, imag = f32(1), f32(0)
            for share in (f32(1 / 4), f32(1 / 3), f32(1 / 2), f32(1)):
                real, imag = f32(1) + share * (real * x - imag * y), share * (real * y + imag * x)
            for _ in range(5):
                real, imag = real * real - imag * imag, f32(2) * real * imag
            a, b = spectra[t, 2 * k], spectra[t, 2 * k + 1]
            spectra[t, 2 * k], spectra[t, 2 * k + 1] = a * real - b * imag, a * imag + b * real


@bare_kernel
def _overlap_add(frames: Array, numbers: Array, hop: int, out: Array) -> None:
    for i in range(len(frames)):
        place = out[numbers[i] * hop :]
        for k in range(frames.shape[1]):
            place[k] += frames[i, k]
