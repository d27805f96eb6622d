"""Reading and resampling audio."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from costs.errors import UniselError
from costs.kernel import Array

AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3")
FULL_SCALE = 32768  # of 16-bit samples


def read_audio(path: Path) -> tuple[Array, int]:
    """Return a file's samples as mono float32, and its sample rate."""
    try:
        channels, sample_rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise UniselError(f"{path.name} cannot be read as audio: {error.error_string}") from None
    if not np.isfinite(channels).all():
        raise UniselError(f"{path.name} has samples that are not numbers")
    return channels.mean(axis=1), sample_rate


def resample(audio: Array, sample_rate: int, new_rate: int) -> Array:
    return audio if sample_rate == new_rate else soxr.resample(audio, sample_rate, new_rate)


def to_float(pcm: Array) -> Array:
    return pcm * np.float32(1 / FULL_SCALE)


def to_pcm(audio: Array) -> Array:
    return np.clip(np.rint(audio * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)
