"""Writing audio files, piece by piece and all or nothing."""

import shutil
import tempfile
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
    # Python opens the file, since its errors name the cause and libsndfile's do not.
    try:
        with (
            path.open("wb") as file,
            soundfile.SoundFile(
                file.fileno(), "w", sample_rate, 1, "PCM_16", format=kind, closefd=False
            ) as encoder,
        ):
            for piece in pieces:
                if kind == "WAV" and encoder.frames + len(piece) > _MOST_WAV_SAMPLES:
                    raise UniselError("the speech is too long for a WAV file (4 GB): use .flac")
                encoder.write(piece if piece.dtype == np.int16 else to_pcm(piece))
    except soundfile.LibsndfileError as error:
        raise OSError(f"{error.error_string} Is the disk full?") from None
