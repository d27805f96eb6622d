"""Looking words up in a text file without parsing it."""

from bisect import bisect_left
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


def entries(path: Path, word: str) -> list[tuple[str, ...]]:
    """Return the fields after `word` on each of its lines. The file is sorted by word."""
    key = word.encode() + b" "
    lines = _lines(path, key[:1])
    found, at = [], bisect_left(lines, key)
    while at < len(lines) and lines[at].startswith(key):
        found.append(tuple(lines[at].decode().split()[1:]))
        at += 1
    return found


@cache
def _lines(path: Path, initial: bytes) -> list[bytes]:
    """Return the lines that start so. A short text needs few initials, and so starts sooner."""
    data = _contents(path)
    if (start := data.find(b"\n" + initial)) < 0:
        return []
    end = data.find(b"\n", data.rfind(b"\n" + initial) + 1)
    return data[start + 1 : end].splitlines()


@cache
def _contents(path: Path) -> bytes:
    return b"\n" + path.read_bytes()
