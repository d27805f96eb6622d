"""Knowing a book again after it has been edited, so that a rerun replaces only its own chapters.

Neither a path nor a title is enough: a file's name may be used again, and volumes share a title.
So much of the text must be the same too.
"""

import re
import zlib
from pathlib import Path

_PHRASE_WORDS = 5
_SAMPLED_PHRASES = 12


class Identity:
    def __init__(self, path: Path, title: str, text: str) -> None:
        self._path, self._title = _checksum(str(path.resolve())), _checksum(title)
        words = re.findall(r"\w+", text.lower())
        starts = range(max(len(words) - _PHRASE_WORDS, 0) + 1)
        self._phrases = {_checksum(" ".join(words[i : i + _PHRASE_WORDS])) for i in starts}

    @property
    def mark(self) -> str:
        """What is stored with the book's files. The lowest checksums serve as a random sample."""
        return "_".join([self._path, self._title, *sorted(self._phrases)[:_SAMPLED_PHRASES]])

    def matches(self, mark: str) -> bool:
        """Is it the mark of this book, perhaps of an earlier draft?"""
        parts = mark.split("_")
        if self._path not in parts[:1] and self._title not in parts[1:2]:
            return False
        sample = parts[2:]
        return 2 * len(self._phrases.intersection(sample)) >= len(sample)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
