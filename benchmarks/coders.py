"""Each coder alone: its speed by CPU time, and then its size and sound (pip install pesq)."""

import io
import time
from collections.abc import Iterator
from importlib import import_module
from statistics import mean
from typing import NamedTuple

import av
import numpy as np
import soundfile
from scipy.signal import correlate, stft

from benchmarks.harness import Harness, print_table
from costs.audio.samples import resample
from costs.common.arrays import Array
from synth import Synthesizer
from synth.export.audio import encode, stream_audio
from synth.export.encoding import Encoding

SECONDS, SENTENCES, REPEATS = 32, 20, 5
PESQ_RATE, PESQ_SECONDS = 16_000, 8  # its wide band, and the length that it is made for
FRAME, BANDS = 512, 32
FLOOR, PAUSE = 1e-4, 3e-3  # of the mean power


class Case(NamedTuple):
    kind: str
    bit_rate: int | None = None
    live: bool = False

    def __str__(self) -> str:
        rate = f" at {self.bit_rate} kbit/s" if self.bit_rate else ""
        return f"`{self.kind}`{' as a stream' * self.live}{rate}"


class Clip(NamedTuple):
    audio: Array
    rate: int


DEFAULTS = [*map(Case, ("wav", "flac", "ogg", "opus", "aac", "mp3")), Case("mp3", live=True)]
OTHER_RATES = {"opus": (24, 48), "aac": (48, 80), "mp3": (64, 96)}


def coded(clip: Clip, case: Case) -> tuple[bytes, float]:
    """Return the file, and the seconds of CPU that it took."""
    encoding = Encoding.choose(case.kind, clip.rate, bit_rate=case.bit_rate)
    began, file = time.process_time(), io.BytesIO()
    if case.live:
        file.writelines(stream_audio([clip.audio], clip.rate, encoding))
    else:
        encode(file, [clip.audio], clip.rate, encoding)
    return file.getvalue(), time.process_time() - began


def decoded(data: bytes, clip: Clip) -> Array:
    """A stream starts late by the coder's delay, which is taken off."""
    resampler = av.AudioResampler("flt", "mono")
    with av.open(io.BytesIO(data), "r") as file:
        frames = [part for frame in file.decode(audio=0) for part in resampler.resample(frame)]
    heard = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    heard = resample(heard, frames[0].sample_rate, clip.rate)
    delay = correlate(heard[: 5 * clip.rate], clip.audio[: 4 * clip.rate], "valid").argmax()
    return np.pad(heard[delay:], (0, clip.rate))[: len(clip.audio)]


def pesq(clip: Clip, heard: Array) -> float:
    step = PESQ_SECONDS * PESQ_RATE
    right, heard = (resample(audio, clip.rate, PESQ_RATE) for audio in (clip.audio, heard))
    parts = [slice(start, start + step) for start in range(0, len(right) - step + 1, step)]
    return mean(import_module("pesq").pesq(PESQ_RATE, right[p], heard[p], "wb") for p in parts)


def distortion(clip: Clip, heard: Array) -> float:
    """Return the log-spectral distance in dB, outside pauses. Unlike PESQ, it hears above 8 kHz."""
    powers = (np.abs(stft(audio, nperseg=FRAME)[2][:-1]) ** 2 for audio in (clip.audio, heard))
    right, found = (power.reshape(BANDS, -1, power.shape[1]).mean(axis=1) for power in powers)
    floor, speaking = FLOOR * right.mean(), right.mean(axis=0) > PAUSE * right.mean()
    errors = 10 * np.log10((found + floor) / (right + floor))
    return float(np.sqrt(np.mean(errors**2, axis=0))[speaking].mean())


def sound_rows(clips: list[Clip]) -> Iterator[list[str]]:
    others = [Case(kind, rate) for kind, rates in OTHER_RATES.items() for rate in rates]
    for case in [*DEFAULTS, *others]:
        figures = []
        for clip in clips:
            heard = decoded(data := coded(clip, case)[0], clip)
            size = 8 * len(data) / SECONDS / 1000
            figures.append([size, pesq(clip, heard), distortion(clip, heard)])
        size, quality, error = np.mean(figures, axis=0)
        lowest = min(figure[1] for figure in figures)
        yield [str(case), f"{size:.0f}", f"{quality:.2f}", f"{lowest:.2f}", f"{error:.1f}"]


def speed_rows(clip: Clip) -> Iterator[list[str]]:
    for case in DEFAULTS:
        spent = min(coded(clip, case)[1] for _ in range(REPEATS))
        yield [str(case), f"{SECONDS / spent:.0f}"]


def clips_of(harness: Harness) -> list[Clip]:
    """Return the default voice's speech, and recordings of a woman and a man."""
    speech = Synthesizer().synthesize(" ".join(harness.lines()[:SENTENCES]))
    clips = [Clip(speech.audio, speech.sample_rate)]
    for folder in ("linda/wavs", "bdl/wav"):
        files = sorted(harness.corpus(folder).iterdir())[:SENTENCES]
        recordings, rates = zip(*(soundfile.read(f, dtype="float32") for f in files), strict=True)
        clips.append(Clip(np.concatenate(recordings), rates[0]))
    return [Clip(clip.audio[: SECONDS * clip.rate], clip.rate) for clip in clips]


if __name__ == "__main__":
    speakers = clips_of(Harness.from_command_line(__doc__))
    print_table(["", "× real time"], speed_rows(speakers[0]))
    print()
    print_table(["", "kbit/s", "PESQ", "lowest PESQ", "distortion, dB"], sound_rows(speakers))
