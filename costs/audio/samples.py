"""Samples: their rate, and their two forms, float32 from -1 to 1 and 16-bit integers (PCM)."""

import numpy as np
import soxr

from costs.common.arrays import Array
from costs.kernel import kernel

FULL_SCALE = 32768  # of 16-bit samples
HIGHEST_SAMPLE = 0.99  # of full scale, which leaves room for rounding


def resample(audio: Array, sample_rate: int, new_rate: int) -> Array:
    return audio if sample_rate == new_rate else soxr.resample(audio, sample_rate, new_rate)


def to_float(pcm: Array) -> Array:
    return pcm * np.float32(1 / FULL_SCALE)


def to_pcm(audio: Array) -> Array:
    return _to_pcm(np.ascontiguousarray(audio).reshape(-1)).reshape(audio.shape)


@kernel
def _to_pcm(audio: Array) -> Array:
    pcm, scale = np.empty(len(audio), np.int16), np.float32(FULL_SCALE)
    for k in range(len(audio)):
        pcm[k] = np.int32(np.rint(min(max(audio[k] * scale, -scale), scale - np.float32(1))))
    return pcm
