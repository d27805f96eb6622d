"""The compressed formats, which libsndfile writes."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

import soundfile

from costs.kernel import Array

_CODECS = {
    "flac": ("FLAC", "PCM_16"),
    "ogg": ("OGG", "VORBIS"),
    "opus": ("OGG", "OPUS"),
    "mp3": ("MP3", "MPEG_LAYER_III"),
}
_BLOCK = 65_536  # samples; one huge write can crash libsndfile


def write_coded(file: IO[bytes], samples: Iterable[Array], kind: str, sample_rate: int) -> None:
    """Write pieces of int16 samples to a file that can seek. Any failure raises `OSError`."""
    container, codec = _CODECS[kind]
    watched = _WatchedFile(file)
    # The coder calls back into Python to write, and an exception there would be lost. Ctrl-C
    # raises one only in the main thread, so the coder gets a thread of its own.
    with ThreadPoolExecutor(1) as thread:

        def run(step: Callable[..., Any], *arguments: object) -> Any:
            try:
                return thread.submit(step, *arguments).result()
            except soundfile.LibsndfileError as error:
                raise OSError(error.error_string) from None
            finally:
                watched.raise_any_error()

        start = partial(soundfile.SoundFile, format=container, subtype=codec)
        coder = run(start, watched, "w", sample_rate, 1)
        try:
            for piece in samples:
                for first in range(0, len(piece), _BLOCK):
                    run(coder.write, piece[first : first + _BLOCK])
        finally:
            run(coder.close)


class _WatchedFile:
    """Keeps a file's first error for later, since libsndfile overlooks those of its last writes."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._error: OSError | None = None

    def write(self, data: bytes) -> int:
        self._attempt(self._file.write, data)
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._attempt(self._file.seek, offset, whence)

    def tell(self) -> int:
        return self._attempt(self._file.tell)

    def raise_any_error(self) -> None:
        if self._error:
            raise self._error

    def _attempt(self, method: Callable[..., int], *arguments: object) -> int:
        try:
            return method(*arguments)
        except OSError as error:
            self._error = self._error or error
            return 0
