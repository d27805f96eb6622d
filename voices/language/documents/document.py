"""What is left of a file when its markup is taken away."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Literal, NamedTuple, Self

from voices.language.text.source_map import SourceMap


class Scope(Enum):
    """How much is read of what a file marks as its contents, notes, index or colophon."""

    PAGE = auto()  # all but the contents
    BOOK = auto()  # none
    EVERYTHING = auto()


class Kind(Enum):
    """The kinds of block, from the weakest break to the strongest."""

    ITEM = auto()  # of a list, or a table's row
    PARAGRAPH = auto()
    SCENE = auto()  # the paragraph after a scene break
    HEADING = auto()


class Block(NamedTuple):
    start: int  # in the text
    kind: Kind
    level: int = 0  # of a heading; 1 is the highest


class Reading(NamedTuple):
    """A stretch of the text that is not to be read as plain text is."""

    start: int
    end: int
    kind: Literal["phonemes", "numeral", "formula"]
    value: str  # the phonemes; a Roman numeral's digits; or any English words for the formula
    alphabet: str = ""  # of the phonemes


class Document(str):
    """Plain text that knows its `blocks`, and where each of its characters stood in its file.

    `about` has what the file says of itself: any of title, author, language and cover.
    """

    blocks: Sequence[Block]
    source_map: SourceMap | None  # plain text needs none
    about: Mapping[str, str]
    readings: Sequence[Reading]  # in order

    def __new__(
        cls,
        text: str,
        blocks: Sequence[Block] = (),
        source_map: SourceMap | None = None,
        about: Mapping[str, str] | None = None,
        readings: Sequence[Reading] = (),
    ) -> Self:
        self = super().__new__(cls, text)
        self.blocks, self.source_map, self.about = blocks, source_map, about or {}
        self.readings = readings
        return self

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the characters of the file that `self[start:end]` was read from."""
        return self.source_map.source_span(start, end) if self.source_map else (start, end)

    def headings(self) -> Iterator[tuple[Block, int]]:
        """Yield each heading, and where the next block starts."""
        ends = [*(block.start for block in self.blocks[1:]), len(self)]
        return (
            pair for pair in zip(self.blocks, ends, strict=False) if pair[0].kind is Kind.HEADING
        )
