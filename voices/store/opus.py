"""Decoding the Opus files of a packed voice, which is the slowest step in unpacking it."""

from pathlib import Path
from typing import cast

import numpy as np

from costs.audio.reading import open_container
from costs.common.arrays import Array
from costs.common.formats import Damage

_DECODED_RATE = 48_000


def decode_opus(path: Path, sample_rate: int, length: int) -> Array:
    """Return the first `length` float32 samples of a mono Ogg file. It may raise `Damage`.

    This is libopus through PyAV. soundfile's build of it gives the same samples at half the speed,
    and FFmpeg's own decoder gives others.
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
