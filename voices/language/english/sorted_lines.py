"""Looking words up in a text file without parsing it."""

from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@lru_cache(maxsize=1000)  # reading a new word asks for it several times
def entries(path: Path, word: str) -> tuple[tuple[str, ...], ...]:
    """Return the fields after `word` on each of its lines. The file is sorted by word."""
    key = word.encode() + b" "
    lines = _lines(path, key[:1])
    found, at = [], bisect_left(lines, key)
    while at < len(lines) and lines[at].startswith(key):
        found.append(tuple(lines[at].decode().split()[1:]))
        at += 1
    return tuple(found)


@cache
def _lines(path: Path, initial: bytes) -> list[bytes]:
    """Return the lines that start so. A short text needs few initials, and so starts sooner."""
    data = _contents(path)

    def initial_of_line(offset: int) -> bytes:
        start = data.rfind(b"\n", 0, offset) + 1
        return data[start : start + 1]

    offsets = range(len(data))
    first = bisect_left(offsets, initial, key=initial_of_line)
    return data[first : bisect_right(offsets, initial, key=initial_of_line)].splitlines()


@cache
def _contents(path: Path) -> bytes:
    return path.read_bytes()
