"""The audio of a packed voice: clips of int16 samples, end to end in one Opus file.

Opus has only a few sample rates. Audio at any other is resampled on the way in and out, and each
clip comes back just as long as it was.
"""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import soundfile

from costs.audio.reading import OPUS_RATES, open_container
from costs.audio.samples import FULL_SCALE, HIGHEST_SAMPLE, resample, to_float
from costs.common.arrays import Array
from costs.common.formats import Damage, parsing, require

_DECODED_RATE = 48_000


def encode_clips(clips: Iterable[Array], sample_rate: int, compression: float) -> bytes:
    """Return the file's bytes. On a disk, soundfile would not report a failed last write."""
    coded, coded_rate = io.BytesIO(), _coded_rate(sample_rate)
    settings = {"format": "OGG", "subtype": "OPUS", "compression_level": compression}
    with soundfile.SoundFile(coded, "w", coded_rate, 1, **settings) as file:
        for clip in clips:  # one huge write can crash libsndfile
            length = _coded_length(len(clip), sample_rate)
            file.write(_resampled(to_float(clip), sample_rate, coded_rate, length))
    return coded.getvalue()


def read_clips(
    path: Path, lengths: Sequence[int], sample_rate: int | None
) -> tuple[list[Array], int]:
    """Return clips of these lengths, and their rate: `sample_rate`, or else the file's own.

    It may raise `Damage`.
    """
    with path.open("rb") as file:  # libsndfile must not try its other formats on a stranger's file
        require(file.read(4) == b"OggS", f"{path.name} is not Opus")
    with parsing(f"{path.name} cannot be read"):
        header = soundfile.info(path)
    rate = sample_rate or header.samplerate
    coded_lengths = [_coded_length(length, rate) for length in lengths]
    found = (header.subtype, header.channels, header.samplerate, header.frames)
    expected = ("OPUS", 1, _coded_rate(rate), sum(coded_lengths))
    require(found == expected, f"{path.name} does not fit its alignments")

    decoded = decode_opus(path, header.samplerate, header.frames)
    pieces = np.split(decoded, np.cumsum(coded_lengths)[:-1])
    clips = []
    for piece, length in zip(pieces, lengths, strict=True):
        audio = _resampled(piece, header.samplerate, rate, length)
        limited = audio.clip(-HIGHEST_SAMPLE, HIGHEST_SAMPLE)  # coding can overshoot a peak
        # `to_pcm` is a kernel, and on the first run this process leaves all compiling to another.
        clips.append(np.rint(limited * FULL_SCALE).astype(np.int16))
    return clips, rate


def decode_opus(path: Path, sample_rate: int, length: int) -> Array:
    """Return the first `length` float32 samples of a mono Ogg file. It may raise `Damage`.

    This is the slowest step in unpacking. It uses PyAV's libopus, which is twice as fast as
    soundfile's and gives the same samples. FFmpeg's own decoder gives other samples.
    """
    import av

    # The file holds nothing above half its own rate, so samples can simply be skipped.
    step = _DECODED_RATE // sample_rate
    samples, count = np.empty(length, np.float32), 0
    try:
        with open_container(path) as file:
            decoder = av.AudioCodecContext.create("libopus", "r")
            decoder.extradata = file.streams.audio[0].codec_context.extradata
            decoder.options = {"request_sample_fmt": "flt"}
            for packet in file.demux(audio=0):
                for frame in decoder.decode(packet):
                    plane = cast(bytes, frame.planes[0])
                    block = np.frombuffer(plane, np.float32, frame.samples)[::step]
                    samples[count : count + len(block)] = block[: length - count]
                    if (count := count + len(block)) >= length:
                        return samples
    except av.FFmpegError:
        raise Damage(f"{path.name} cannot be read") from None
    raise Damage(f"{path.name} is truncated")


def _coded_rate(sample_rate: int) -> int:
    return next((rate for rate in OPUS_RATES if rate >= sample_rate), OPUS_RATES[-1])


def _coded_length(samples: int, sample_rate: int) -> int:
    return -(-samples * _coded_rate(sample_rate) // sample_rate)  # rounded up


def _resampled(audio: Array, sample_rate: int, new_rate: int, length: int) -> Array:
    """Resample to just `length` samples, however the resampler rounds."""
    audio = resample(audio, sample_rate, new_rate)[:length]
    return audio if len(audio) == length else np.pad(audio, (0, length - len(audio)))
