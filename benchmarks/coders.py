"""Each coder alone, on the built-in voice: speed by CPU time, size, and PESQ (pip install pesq)."""

import io
import time
from collections.abc import Iterator
from importlib import import_module
from statistics import mean

import av
import numpy as np
from scipy.signal import correlate

from benchmarks.harness import Harness, print_table
from costs.audio import resample, to_float, to_pcm
from costs.kernel import Array
from synth import Synthesizer
from synth.export.audio import Encoding, encode, stream_audio

SENTENCES, REPEATS = 40, 5
PESQ_RATE, PESQ_SECONDS = 16_000, 8  # its wide band, and the length that it is made for
CASES = [  # format, bit rate, and whether it is a stream
    ("wav", None, False),
    ("flac", None, False),
    ("mp3", None, False),
    ("mp3", None, True),
    ("opus", None, False),
    ("opus", 32, False),
    ("aac", None, False),
    ("ogg", None, False),
]


def coded(pieces: list[Array], encoding: Encoding, live: bool) -> tuple[bytes, float]:
    began, file = time.process_time(), io.BytesIO()
    if live:
        file.writelines(stream_audio(pieces, encoding.sample_rate, encoding))
    else:
        encode(file, pieces, encoding.sample_rate, encoding)
    return file.getvalue(), time.process_time() - began


def quality(original: Array, data: bytes) -> float:
    """A stream starts late by the coder's delay, which is taken off first."""
    resampler, step = av.AudioResampler("flt", "mono", PESQ_RATE), PESQ_SECONDS * PESQ_RATE
    with av.open(io.BytesIO(data), "r") as file:
        frames = (part for frame in file.decode(audio=0) for part in resampler.resample(frame))
        heard = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    heard = heard[correlate(heard[: step + PESQ_RATE], original[:step], "valid").argmax() :]
    parts = [slice(start, start + step) for start in range(0, len(original) - step, step)]
    return mean(import_module("pesq").pesq(PESQ_RATE, original[p], heard[p], "wb") for p in parts)


def rows(lines: list[str]) -> Iterator[list[str]]:
    tts = Synthesizer()
    pieces, rate = [to_pcm(tts.synthesize(line).audio) for line in lines], tts.sample_rate
    original = resample(to_float(np.concatenate(pieces)), rate, PESQ_RATE)
    seconds = len(original) / PESQ_RATE
    for kind, bit_rate, live in CASES:
        runs = [coded(pieces, Encoding(kind, rate, bit_rate), live) for _ in range(REPEATS)]
        data, spent = min(runs, key=lambda run: run[1])
        name = f"`{kind}`{' as a stream' * live}{f' at {bit_rate} kbit/s' if bit_rate else ''}"
        size = 8 * len(data) / seconds / 1000
        yield [name, f"{seconds / spent:.0f}", f"{size:.0f}", f"{quality(original, data):.2f}"]


if __name__ == "__main__":
    sentences = Harness.from_command_line(__doc__).lines()[:SENTENCES]
    print_table(["", "× real time", "kbit/s", "PESQ"], rows(sentences))
