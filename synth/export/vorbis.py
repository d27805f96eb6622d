"""Ogg Vorbis, which libsndfile writes, since PyAV's wheels have no coder for it."""

from concurrent.futures import ThreadPoolExecutor
from typing import IO

import soundfile

from costs.common.arrays import Array

_BLOCK = 65_536  # samples; one huge write can crash libsndfile


class VorbisCoder:
    """libsndfile calls back into Python to write, and an exception there would be lost.

    So it writes to memory, which cannot fill up as a disk can. It also has a thread of its own,
    since Ctrl-C raises only in the main thread.
    """

    def __init__(self, file: IO[bytes], sample_rate: int) -> None:
        self._file, self._pages, self._thread = file, _Pages(), ThreadPoolExecutor(1)
        self._sound = self._thread.submit(
            soundfile.SoundFile, self._pages, "w", sample_rate, 1, "VORBIS", format="OGG"
        ).result()

    def write(self, samples: Array) -> None:
        for first in range(0, len(samples), _BLOCK):
            self._thread.submit(self._sound.write, samples[first : first + _BLOCK]).result()
            self._pages.move_to(self._file)

    def finish(self) -> None:
        self._thread.submit(self._sound.close).result()
        self._pages.move_to(self._file)

    def close(self) -> None:
        self._thread.submit(self._sound.close)
        self._thread.shutdown()


class _Pages:
    """What libsndfile takes for a file. Ogg is written in order, so it never has to seek."""

    def __init__(self) -> None:
        self._waiting, self._size = bytearray(), 0

    def write(self, data: bytes) -> int:
        self._waiting += data
        self._size += len(data)
        return len(data)

    def seek(self, _offset: int, _whence: int = 0) -> int:
        return self._size

    def tell(self) -> int:
        return self._size

    def move_to(self, file: IO[bytes]) -> None:
        file.write(self._waiting)
        self._waiting.clear()
