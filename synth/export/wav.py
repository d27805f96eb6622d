"""16-bit samples as they are, alone or under a WAV header.

This is not left to soundfile, which waits for the disk at every close, nor to the wave module,
which cannot leave a length open as a pipe needs.
"""

import struct
from typing import IO

from costs.common.arrays import Array
from costs.common.errors import UniselError

_MOST_BYTES = 2**32 - 200  # the header counts in 32 bits
_UNKNOWN_BYTES = 0x7FFFF000  # as SoX writes to a pipe


class PcmCoder:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, samples: Array) -> None:
        self._file.write(samples.data)

    def finish(self) -> None:
        """Nothing is held back."""

    def close(self) -> None:
        """Nothing is held open."""


class WavCoder(PcmCoder):
    """If `live`, the header gives no length. Otherwise the length is filled in at the end."""

    def __init__(self, file: IO[bytes], sample_rate: int, *, live: bool) -> None:
        super().__init__(file)
        self._sample_rate, self._live, self._size = sample_rate, live, 0
        file.write(_header(sample_rate, _UNKNOWN_BYTES))

    def write(self, samples: Array) -> None:
        self._size += samples.nbytes
        if self._size > _MOST_BYTES and not self._live:
            raise UniselError("the speech is too long for a WAV file (4 GB): use .flac")
        super().write(samples)

    def finish(self) -> None:
        if not self._live:
            self._file.seek(0)
            self._file.write(_header(self._sample_rate, self._size))


def _header(sample_rate: int, size: int) -> bytes:
    integers, channels, width = 1, 1, 2  # the format's code, and the bytes in a sample
    form = struct.pack(
        "<HHIIHH", integers, channels, sample_rate, width * sample_rate, width, 8 * width
    )
    chunks = b"WAVE" + _chunk_head(b"fmt ", len(form)) + form + _chunk_head(b"data", size)
    return _chunk_head(b"RIFF", len(chunks) + size) + chunks


def _chunk_head(name: bytes, size: int) -> bytes:
    return struct.pack("<4sI", name, size)
