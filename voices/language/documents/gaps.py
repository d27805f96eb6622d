"""The longer pauses between paragraphs, around headings and at scene breaks."""

from collections import deque
from collections.abc import Iterable, Iterator

from voices.language.documents.document import Block, Document, Kind
from voices.language.documents.plain import BlockFinder
from voices.language.reading import Sentence

# Seconds, on top of the pause between any two sentences.
PARAGRAPH_GAP = 0.4
_AFTER_HEADING = 0.7
_BEFORE = {Kind.ITEM: 0, Kind.PARAGRAPH: PARAGRAPH_GAP, Kind.HEADING: 1.1, Kind.SCENE: 1.6}


class Layout:
    """The blocks of a document, a string, or text that arrives in pieces.

    Read `self.text` in place of the text, and pass its sentences through `apply`.
    """

    def __init__(self, text: str | Iterable[str]) -> None:
        self.text: str | Iterable[str] = text
        self._ahead: deque[Block]  # that no sentence has reached yet
        if isinstance(text, Document):
            self._ahead = deque(text.blocks)
            return
        finder = BlockFinder()
        self._ahead = finder.blocks
        if isinstance(text, str):
            finder.feed(text)
        else:
            self.text = map(finder.feed, text)

    def apply(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Give a gap to each sentence that opens a block, and count spans in a document's file."""
        current: Kind | None = None  # of the block that the last sentence was in
        for sentence in sentences:
            cues, entered = list(sentence.cues), []
            while self._ahead and self._ahead[0].start <= cues[0].span[0]:
                entered.append(self._ahead.popleft().kind)
            if entered and current:
                cues[0] = cues[0]._replace(gap=max(_gap(current, kind) for kind in entered))
            current = entered[-1] if entered else current
            while self._ahead and self._ahead[0].start < cues[-1].span[0]:
                current = self._ahead.popleft().kind  # the language read on through its start
            if isinstance(self.text, Document) and self.text.runs:
                cues = [cue._replace(span=self.text.source_span(*cue.span)) for cue in cues]
            yield sentence._replace(cues=cues)


def _gap(before: Kind, after: Kind) -> float:
    return _AFTER_HEADING if before is Kind.HEADING else _BEFORE[after]
