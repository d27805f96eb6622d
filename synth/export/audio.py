"""Writing audio piece by piece: to a file, all or nothing, or to a pipe as it comes.

Each format has a *coder*: a generator that writes int16 pieces to a file, and pauses after each.
"""

import io
import shutil
import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import soxr

from costs.audio.samples import to_float, to_pcm
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import new_file, os_errors_as
from synth.export.encoding import Encoding, format_of

_CHUNK_SECONDS = 1  # coded at a time in a stream, so that a long sentence starts at once
_MOST_WAV_BYTES = 2**32 - 200  # the header counts in 32 bits
_UNKNOWN_WAV_BYTES = 0x7FFFF000  # as SoX writes to a pipe


def save_audio(
    path: Path, pieces: Iterable[Array], sample_rate: int, encoding: Encoding | None = None
) -> None:
    """Write float or int16 samples, by default in the format of the path's extension."""
    encoding = encoding or Encoding.choose(format_of(path), sample_rate)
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
    for _ in coding(file, pieces, sample_rate, encoding, live=False):
        pass


def stream_audio(pieces: Iterable[Array], sample_rate: int, encoding: Encoding) -> Iterator[bytes]:
    """Yield an audio file's bytes as its samples come. Its header gives no length.

    Nothing is yielded before the first piece has come, and no ending if `pieces` fails.
    """
    coded, step = io.BytesIO(), _CHUNK_SECONDS * sample_rate
    seconds = (piece[i : i + step] for piece in pieces for i in range(0, len(piece), step))
    for _ in coding(coded, seconds, sample_rate, encoding, live=True):
        if chunk := coded.getvalue():
            coded.seek(0)
            coded.truncate()
            yield chunk


def coding(
    file: IO[bytes], pieces: Iterable[Array], sample_rate: int, encoding: Encoding, *, live: bool
) -> Iterator[None]:
    """Write a file, and pause after each piece and at the end. If `live`, it never seeks."""
    samples = _as_pcm(pieces, sample_rate, encoding.sample_rate)
    if encoding.kind in ("wav", "pcm"):
        yield from _code_plainly(file, samples, encoding, live=live)
    elif encoding.kind == "ogg":
        from synth.export.vorbis import code_vorbis  # slow to import

        yield from code_vorbis(file, samples, encoding.sample_rate)
    else:
        from synth.export.ffmpeg import code_compressed  # slow to import

        yield from code_compressed(file, samples, encoding, live=live)
    yield


def _as_pcm(pieces: Iterable[Array], sample_rate: int, new_rate: int) -> Iterator[Array]:
    """Yield float or int16 pieces as int16 at `new_rate`, resampled as one signal."""
    samples = (piece if piece.dtype == np.int16 else to_pcm(piece) for piece in pieces)
    if new_rate == sample_rate:
        yield from samples
        return
    resampler = soxr.ResampleStream(sample_rate, new_rate, 1)
    yield from (to_pcm(resampler.resample_chunk(to_float(piece))) for piece in samples)
    yield to_pcm(resampler.resample_chunk(np.zeros(0, np.float32), last=True))


def _code_plainly(
    file: IO[bytes], pieces: Iterable[Array], encoding: Encoding, *, live: bool
) -> Iterator[None]:
    """Write the samples as they are, alone or under a WAV header.

    This is not left to soundfile, which waits for the disk at every close, nor to the wave module,
    which cannot leave a length open as a pipe needs.
    """
    size, gets_length = 0, encoding.kind == "wav" and not live
    if encoding.kind == "wav":
        file.write(_wav_header(encoding.sample_rate, _UNKNOWN_WAV_BYTES))
    for samples in pieces:
        size += samples.nbytes
        if gets_length and size > _MOST_WAV_BYTES:
            raise UniselError("the speech is too long for a WAV file (4 GB): use .flac")
        file.write(samples.data)
        yield
    if gets_length:
        file.seek(0)
        file.write(_wav_header(encoding.sample_rate, size))


def _wav_header(rate: int, size: int) -> bytes:
    integers, channels, width = 1, 1, 2  # the format's code, and the bytes in a sample
    form = struct.pack("<HHIIHH", integers, channels, rate, width * rate, width, 8 * width)
    chunks = b"WAVEfmt " + struct.pack("<I", len(form)) + form + b"data" + struct.pack("<I", size)
    return b"RIFF" + struct.pack("<I", len(chunks) + size) + chunks
