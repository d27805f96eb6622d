"""Writing audio piece by piece: to a file, all or nothing, or to a pipe as it comes."""

import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Protocol

import numpy as np
import soxr

from costs.audio.samples import to_float, to_pcm
from costs.common.arrays import Array
from costs.common.files import new_file, os_errors_as
from synth.export.encoding import Encoding, format_of
from synth.export.wav import PcmCoder, WavCoder

_CHUNK_SECONDS = 1  # coded at a time in a stream, so that a long sentence starts at once


class Coder(Protocol):
    """Writes one format to a file."""

    def write(self, samples: Array) -> None:
        """Add int16 samples."""

    def finish(self) -> None:
        """Write what was held back, and make the file whole."""

    def close(self) -> None:
        """Let go of the file, whether or not it is whole."""


def save_audio(
    path: Path,
    pieces: Iterable[Array],
    sample_rate: int,
    wanted_rate: int | None = None,
    kind: str | None = None,
    bit_rate: int | None = None,
) -> None:
    """Write float or int16 samples in the format `kind`, or else that of the path's extension."""
    encoding = Encoding.choose(kind or format_of(path), sample_rate, wanted_rate, bit_rate)
    with os_errors_as(f"cannot write {path}"):
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            with path.open("wb") as stream:
                send_audio(stream, pieces, sample_rate, encoding)
            return
        with new_file(path) as draft, draft.open("wb") as file:
            encode(file, pieces, sample_rate, encoding)


def send_audio(
    stream: IO[bytes],
    pieces: Iterable[Array],
    sample_rate: int,
    encoding: Encoding,
    *,
    live: bool = False,
) -> None:
    """Write to a stream that need not seek: as the audio comes if `live`, or else when whole."""
    if live:
        for chunk in stream_audio(pieces, sample_rate, encoding):
            stream.write(chunk)
            stream.flush()
        return
    with tempfile.TemporaryFile() as file:
        encode(file, pieces, sample_rate, encoding)
        file.seek(0)
        shutil.copyfileobj(file, stream)
    stream.flush()


def encode(file: IO[bytes], pieces: Iterable[Array], sample_rate: int, encoding: Encoding) -> None:
    """Write a whole audio file to a new file that can seek."""
    with closing(open_coder(file, encoding, live=False)) as coder:
        for samples in as_pcm(pieces, sample_rate, encoding.sample_rate):
            coder.write(samples)
        coder.finish()


def stream_audio(pieces: Iterable[Array], sample_rate: int, encoding: Encoding) -> Iterator[bytes]:
    """Yield an audio file's bytes as its samples come. Its header gives no length.

    Nothing is yielded before the first piece has come, and no ending if `pieces` fails.
    """
    coded, step = io.BytesIO(), _CHUNK_SECONDS * sample_rate
    seconds = (piece[i : i + step] for piece in pieces for i in range(0, len(piece), step))

    def new_bytes() -> Iterator[bytes]:
        if chunk := coded.getvalue():
            coded.seek(0)
            coded.truncate()
            yield chunk

    with closing(open_coder(coded, encoding, live=True)) as coder:
        for samples in as_pcm(seconds, sample_rate, encoding.sample_rate):
            coder.write(samples)
            yield from new_bytes()
        coder.finish()
        yield from new_bytes()


def open_coder(file: IO[bytes], encoding: Encoding, *, live: bool) -> Coder:
    """Return the coder for a format. If `live`, it only appends to the file, and never seeks."""
    if encoding.kind == "pcm":
        return PcmCoder(file)
    if encoding.kind == "wav":
        return WavCoder(file, encoding.sample_rate, live=live)
    # The libraries are slow to import, and a WAV needs neither.
    if encoding.kind == "ogg":
        from synth.export.vorbis import VorbisCoder

        return VorbisCoder(file, encoding.sample_rate)
    from synth.export.ffmpeg import FFmpegCoder

    return FFmpegCoder(file, encoding, live=live)


def as_pcm(pieces: Iterable[Array], sample_rate: int, new_rate: int) -> Iterator[Array]:
    """Yield float or int16 pieces as int16 at `new_rate`, resampled as one signal."""
    samples = (piece if piece.dtype == np.int16 else to_pcm(piece) for piece in pieces)
    if new_rate == sample_rate:
        yield from samples
        return
    resampler = soxr.ResampleStream(sample_rate, new_rate, 1)
    yield from (to_pcm(resampler.resample_chunk(to_float(piece))) for piece in samples)
    yield to_pcm(resampler.resample_chunk(np.zeros(0, np.float32), last=True))
