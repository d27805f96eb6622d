"""What is left of a file when its markup is taken away."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple, Self


class Kind(Enum):
    ITEM = auto()  # of a list, or a table's row
    PARAGRAPH = auto()
    SCENE = auto()  # the paragraph after a scene break
    HEADING = auto()


class Block(NamedTuple):
    start: int  # in the text
    kind: Kind
    level: int = 0  # of a heading; 1 is the highest


class Run(NamedTuple):
    """Characters of the text that stand together in the file."""

    start: int  # in the text
    source: int  # in the file
    width: int  # of each character in the file: 5 for &amp;, and 0 for one that the reader added


class Document(str):
    """Plain text that knows its `blocks`, and where each of its characters stood in its file.

    `about` has what the file says of itself: any of title, author, language and cover.
    """

    blocks: Sequence[Block]
    runs: Sequence[Run]
    about: Mapping[str, str]

    def __new__(
        cls,
        text: str,
        blocks: Sequence[Block] = (),
        runs: Sequence[Run] = (),
        about: Mapping[str, str] | None = None,
    ) -> Self:
        self = super().__new__(cls, text)
        self.blocks, self.runs, self.about = blocks, runs, about or {}
        return self

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the characters of the file that `self[start:end]` was read from."""
        if not self.runs:
            return start, end
        first, _ = self._source_of(start)
        _, last = self._source_of(max(end - 1, start))
        return first, max(first, last)

    def _source_of(self, position: int) -> tuple[int, int]:
        run = self.runs[bisect_right(self.runs, position, key=attrgetter("start")) - 1]
        first = run.source + (position - run.start) * run.width
        return first, first + run.width
