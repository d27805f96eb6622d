"""The longer pauses between paragraphs, around headings and at scene breaks."""

from collections import deque
from collections.abc import Iterable, Iterator

from voices.language.documents.document import Block, Document, Kind
from voices.language.documents.numerals import with_numerals
from voices.language.documents.plain import BlockFinder
from voices.language.text.cues import Cue
from voices.language.text.reading import Sentence
from voices.language.text.token import Token
from voices.language.utterance import Word

# Seconds, on top of the pause between any two sentences.
PARAGRAPH_GAP = 0.4
_AFTER_HEADING = 0.7
_BEFORE = {Kind.ITEM: 0, Kind.PARAGRAPH: PARAGRAPH_GAP, Kind.HEADING: 1.1, Kind.SCENE: 1.6}


class Layout:
    """The blocks of a document, a string, or text that arrives in pieces.

    Read `self.text` in place of the text, and pass its tokens through `with_item_ends` and its
    sentences through `apply`.
    """

    def __init__(self, text: str | Iterable[str]) -> None:
        self.text: str | Iterable[str] = text
        self._blocks: deque[Block]  # the block that is being read, and those after it
        finder = BlockFinder()
        self._items = finder.items
        self.numerals = finder.numerals.found  # for text in pieces; whole text has `readings`
        self._blocks = deque(text.blocks) if isinstance(text, Document) else finder.blocks
        if not isinstance(text, str):
            self.text = _fed(finder, text)
        elif not (isinstance(text, Document) and text.source_map):  # markup shows its own lists
            finder.feed(text)
            finder.end()
            if not isinstance(text, Document):
                self.text = with_numerals(Document(text, list(finder.blocks)))

    def with_item_ends(self, tokens: Iterable[Token]) -> Iterator[Token]:
        """End a sentence after each item of a list that has no bullets or punctuation."""
        last = None
        for token in tokens:
            while self._items and self._items[0] <= token.cue.span[0]:
                self._items.popleft()
                if last and isinstance(last.said, Word):
                    yield (last := Token(".", Cue(last.cue.span, "")))
            last = token if token.said else last
            yield token

    def apply(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Give a gap to each sentence that opens a block. Make spans point into the file."""
        for number, sentence in enumerate(sentences):
            cues = list(sentence.cues)
            gap = self._move_to(cues[0].span[0])
            if gap and number:
                cues[0] = cues[0]._replace(gap=gap)
            self._move_to(cues[-1].span[0])  # a language may read on through a block's start
            if isinstance(self.text, Document) and self.text.source_map:
                cues = [cue._replace(span=self.text.source_span(*cue.span)) for cue in cues]
            yield sentence._replace(cues=cues)

    def _move_to(self, position: int) -> float:
        """Leave the blocks that end before a place, and return the longest gap on the way."""
        gap = 0.0
        while len(self._blocks) > 1 and self._blocks[1].start <= position:
            after_heading = self._blocks.popleft().kind is Kind.HEADING
            gap = max(gap, _AFTER_HEADING if after_heading else _BEFORE[self._blocks[0].kind])
        return gap


def _fed(finder: BlockFinder, pieces: Iterable[str]) -> Iterator[str]:
    yield from map(finder.feed, pieces)
    finder.end()
