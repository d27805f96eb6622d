"""What is left of a file when its markup is taken away."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Self

from voices.language.text.source_map import SourceMap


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


class Document(str):
    """Plain text that knows its `blocks`, and where each of its characters stood in its file.

    `about` has what the file says of itself: any of title, author, language and cover.
    """

    blocks: Sequence[Block]
    source_map: SourceMap | None  # plain text needs none
    about: Mapping[str, str]

    def __new__(
        cls,
        text: str,
        blocks: Sequence[Block] = (),
        source_map: SourceMap | None = None,
        about: Mapping[str, str] | None = None,
    ) -> Self:
        self = super().__new__(cls, text)
        self.blocks, self.source_map, self.about = blocks, source_map, about or {}
        return self

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the characters of the file that `self[start:end]` was read from."""
        return self.source_map.source_span(start, end) if self.source_map else (start, end)
