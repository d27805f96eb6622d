"""Writing audio files, piece by piece and all or nothing."""

import shutil
import tempfile
import wave
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile

from costs.audio import to_pcm
from costs.errors import UniselError
from costs.kernel import Array
from voices.files import explained, new_file

_FORMATS = {".wav": "WAV", ".flac": "FLAC", "": "WAV"}
_MOST_WAV_SAMPLES = 2**31 - 100  # its header counts bytes in 32 bits


def save_audio(path: Path, pieces: Iterable[Array], sample_rate: int) -> None:
    """Write 16-bit audio in the format of the path's extension."""
    if (kind := _FORMATS.get(path.suffix.lower())) is None:
        raise UniselError(f"cannot write {path}: the name must end in .wav or .flac")
    with explained(f"cannot write {path}"):
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            with path.open("wb") as stream:
                send_audio(stream, pieces, sample_rate, kind)
            return
        with new_file(path) as draft:
            _encode(draft, pieces, sample_rate, kind)


def send_audio(
    stream: BinaryIO, pieces: Iterable[Array], sample_rate: int, kind: str = "WAV"
) -> None:
    """Write a whole audio file to a stream that cannot seek back to its header."""
    with tempfile.TemporaryDirectory() as folder:
        _encode(draft := Path(folder, "speech"), pieces, sample_rate, kind)
        with draft.open("rb") as file:
            shutil.copyfileobj(file, stream)
    stream.flush()


def _encode(path: Path, pieces: Iterable[Array], sample_rate: int, kind: str) -> None:
    samples = (piece if piece.dtype == np.int16 else to_pcm(piece) for piece in pieces)
    with path.open("wb") as file:
        (_write_wav if kind == "WAV" else _write_flac)(file, samples, sample_rate)


def _write_wav(file: BinaryIO, samples: Iterable[Array], sample_rate: int) -> None:
    # Not soundfile: it waits for the disk at every close, which takes longer than speaking.
    with wave.open(file, "wb") as encoder:
        encoder.setparams((1, 2, sample_rate, 0, "NONE", ""))
        for piece in samples:
            if encoder.tell() + len(piece) > _MOST_WAV_SAMPLES:
                raise UniselError("the speech is too long for a WAV file (4 GB): use .flac")
            encoder.writeframesraw(piece.data)


def _write_flac(file: BinaryIO, samples: Iterable[Array], sample_rate: int) -> None:
    settings = {"subtype": "PCM_16", "format": "FLAC", "closefd": False}
    try:
        with soundfile.SoundFile(file.fileno(), "w", sample_rate, 1, **settings) as encoder:
            for piece in samples:
                encoder.write(piece)
    except soundfile.LibsndfileError as error:
        raise OSError(f"{error.error_string} Is the disk full?") from None
