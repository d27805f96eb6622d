"""Looking words up in a text file without parsing it."""

import sys
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"
_PAGE = 1024  # bytes, about


class _Pages(NamedTuple):
    """A file cut at line ends into pages, each with a guide word, as a printed dictionary has."""

    data: bytes
    starts: list[int]  # of the line end before each page; the last is the file's length
    first_lines: list[bytes]


@lru_cache(maxsize=1000)  # reading a new word asks for it several times
def entries(path: Path, word: str) -> tuple[tuple[str, ...], ...]:
    """Return the fields after `word` on each of its lines. The file is sorted by word."""
    (data, starts, first_lines), key = _pages(path), f"\n{word} ".encode()
    page = max(bisect_left(first_lines, key) - 1, 0)
    found, at = [], data.find(key, starts[page], starts[page + 1] + len(key))
    while at >= 0 and data.startswith(key, at):
        start, at = at + len(key), data.find(b"\n", at + 1)
        found.append(tuple(map(sys.intern, data[start:at].decode().split())))  # phones are shared
    return tuple(found)


@cache
def _pages(path: Path) -> _Pages:
    data = b"\n" + path.read_bytes() + b"\n"
    starts = [data.rfind(b"\n", 0, end) for end in range(1, len(data) - _PAGE // 2, _PAGE)] or [0]
    first_lines = [data[start : data.find(b"\n", start + 1)] for start in starts]
    return _Pages(data, [*starts, len(data)], first_lines)
