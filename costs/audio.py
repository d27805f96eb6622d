"""Reading and resampling audio."""

import math
import re
from pathlib import Path

import numpy as np
import soundfile
import soxr

from costs.errors import UniselError
from costs.kernel import Array

AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3")
FULL_SCALE = 32768  # of 16-bit samples
HIGHEST_SAMPLE = 0.99  # of full scale, which leaves room for rounding


def read_audio(path: Path, *, longest: float = math.inf) -> tuple[Array, int]:
    """Return a file's samples as mono float32, and its sample rate. `longest` is in seconds."""
    try:
        with soundfile.SoundFile(path) as file:
            if _is_truncated(file):
                raise UniselError(f"{path.name} is truncated")
            if file.frames > longest * file.samplerate:
                raise UniselError(f"{path.name} is longer than {longest} s: split it up")
            channels, sample_rate = file.read(dtype="float32", always_2d=True), file.samplerate
            if len(channels) < 0.98 * file.frames:  # an MP3's length may be an estimate
                raise UniselError(f"{path.name} is truncated")
    except soundfile.LibsndfileError as error:
        raise UniselError(f"{path.name} cannot be read as audio: {error.error_string}") from None
    if not np.isfinite(channels).all():
        raise UniselError(f"{path.name} has samples that are not numbers")
    return channels.mean(axis=1), sample_rate


def _is_truncated(file: soundfile.SoundFile) -> bool:
    """libsndfile reads what there is of a WAV or Ogg file, and only logs what is missing."""
    short = re.search(r"(?m)^data : (\d+) \(should be", file.extra_info)
    streamed = short and int(short[1]) >= 0x7FFF0000  # written to a pipe, with no length known
    return bool(short and not streamed) or "lacks an end-of-stream" in file.extra_info


def resample(audio: Array, sample_rate: int, new_rate: int) -> Array:
    return audio if sample_rate == new_rate else soxr.resample(audio, sample_rate, new_rate)


def to_float(pcm: Array) -> Array:
    return pcm * np.float32(1 / FULL_SCALE)


def to_pcm(audio: Array) -> Array:
    return np.clip(np.rint(audio * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)
