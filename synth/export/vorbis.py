"""Ogg Vorbis, which libsndfile writes, since PyAV's wheels have no coder for it."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import soundfile

from costs.common.arrays import Array

_BLOCK = 65_536  # samples; one huge write can crash libsndfile


def code_vorbis(file: IO[bytes], pieces: Iterable[Array], rate: int) -> Iterator[None]:
    """libsndfile calls back into Python to write, and an exception there would be lost.

    So it writes to memory, which cannot fill up as a disk can. It also has a thread of its own,
    since Ctrl-C raises only in the main thread.
    """
    pages = _Pages()
    with ThreadPoolExecutor(1) as thread:
        opening = thread.submit(soundfile.SoundFile, pages, "w", rate, 1, "VORBIS", format="OGG")
        sound = opening.result()
        try:
            for samples in pieces:
                for first in range(0, len(samples), _BLOCK):
                    thread.submit(sound.write, samples[first : first + _BLOCK]).result()
                    pages.move_to(file)
                yield
        finally:
            closing = thread.submit(sound.close)
    closing.result()
    pages.move_to(file)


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
