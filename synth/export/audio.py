"""Writing audio piece by piece: to a file, all or nothing, or to a pipe as it comes."""

import shutil
import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple, Self

import numpy as np
import soxr

from costs.audio import to_float, to_pcm
from costs.audio_files import OPUS_RATES
from costs.errors import UniselError
from costs.kernel import Array
from synth.export.coders import write_coded
from voices.files import new_file, os_errors_as

FORMATS = ("wav", "flac", "ogg", "opus", "mp3", "pcm")
SAMPLE_RATES = (8000, 192_000)
_ONLY_RATES = {
    "opus": OPUS_RATES,
    "mp3": (8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000),
}
_MOST_WAV_BYTES = 2**32 - 200  # its header counts in 32 bits
_UNKNOWN_WAV_BYTES = 0x7FFFF000  # as SoX writes to a pipe


class Encoding(NamedTuple):
    """The format and sample rate of an output.

    >>> Encoding.choose("opus", 22_050)
    Encoding(kind='opus', sample_rate=24000)
    """

    kind: str  # one of `FORMATS`
    sample_rate: int

    @classmethod
    def choose(cls, kind: str, own_rate: int, wanted_rate: int | None = None) -> Self:
        """With no `wanted_rate`, keep the audio's own, or take the next that the format has."""
        rates = _ONLY_RATES.get(kind, ())
        if wanted_rate is None:
            highest = max(rates, default=own_rate)
            return cls(kind, next((rate for rate in rates if rate >= own_rate), highest))
        if rates and wanted_rate not in rates:
            raise UniselError(f"{kind} has only the sample rates {', '.join(map(str, rates))}")
        if not SAMPLE_RATES[0] <= wanted_rate <= SAMPLE_RATES[1]:
            raise UniselError(
                f"the sample rate must be from {SAMPLE_RATES[0]} to {SAMPLE_RATES[1]}"
            )
        return cls(kind, wanted_rate)


def format_of(path: Path, without_suffix: str = "wav") -> str:
    if (kind := path.suffix.lower()[1:] or without_suffix) not in FORMATS:
        raise UniselError(f"cannot write {path}: the name must end in .{', .'.join(FORMATS)}")
    return kind


def save_audio(
    path: Path,
    pieces: Iterable[Array],
    sample_rate: int,
    wanted_rate: int | None = None,
    kind: str | None = None,
) -> None:
    """Write float or int16 samples in the format `kind`, or else that of the path's extension."""
    encoding = Encoding.choose(kind or format_of(path), sample_rate, wanted_rate)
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
    """Write to a stream that need not seek. If `live`, WAV and PCM go out as they come."""
    if live and encoding.kind in ("wav", "pcm"):
        header = b""
        if encoding.kind == "wav":
            header = _wav_header(encoding.sample_rate, _UNKNOWN_WAV_BYTES)
        for samples in _as_pcm(pieces, sample_rate, encoding.sample_rate):
            stream.write(header + samples.tobytes())
            stream.flush()
            header = b""
        return
    with tempfile.TemporaryFile() as file:
        encode(file, pieces, sample_rate, encoding)
        file.seek(0)
        shutil.copyfileobj(file, stream)
    stream.flush()


def encode(file: IO[bytes], pieces: Iterable[Array], sample_rate: int, encoding: Encoding) -> None:
    """Write a whole audio file to a new file that can seek."""
    samples = _as_pcm(pieces, sample_rate, encoding.sample_rate)
    if encoding.kind == "pcm":
        file.writelines(piece.data for piece in samples)
    elif encoding.kind == "wav":
        _write_wav(file, samples, encoding.sample_rate)
    else:
        write_coded(file, samples, encoding.kind, encoding.sample_rate)


def _as_pcm(pieces: Iterable[Array], sample_rate: int, new_rate: int) -> Iterator[Array]:
    samples = (piece if piece.dtype == np.int16 else to_pcm(piece) for piece in pieces)
    if new_rate == sample_rate:
        yield from samples
        return
    resampler = soxr.ResampleStream(sample_rate, new_rate, 1)
    yield from (to_pcm(resampler.resample_chunk(to_float(piece))) for piece in samples)
    yield to_pcm(resampler.resample_chunk(np.zeros(0, np.float32), last=True))


def _write_wav(file: IO[bytes], samples: Iterable[Array], sample_rate: int) -> None:
    # Not soundfile: it waits for the disk at every close, which takes longer than speaking.
    file.write(_wav_header(sample_rate, size := 0))
    for piece in samples:
        if (size := size + piece.nbytes) > _MOST_WAV_BYTES:
            raise UniselError("the speech is too long for a WAV file (4 GB): use .flac")
        file.write(piece.data)
    file.seek(0)
    file.write(_wav_header(sample_rate, size))


def _wav_header(sample_rate: int, size: int) -> bytes:
    # The wave module cannot leave a length open, as a pipe needs.
    integers, channels, width = 1, 1, 2  # the format's code, and the bytes in a sample
    form = struct.pack(
        "<HHIIHH", integers, channels, sample_rate, width * sample_rate, width, 8 * width
    )
    chunks = b"WAVE" + _chunk_head(b"fmt ", len(form)) + form + _chunk_head(b"data", size)
    return _chunk_head(b"RIFF", len(chunks) + size) + chunks


def _chunk_head(name: bytes, size: int) -> bytes:
    return struct.pack("<4sI", name, size)
