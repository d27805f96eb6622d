"""Building a `Document` piece by piece, with the right blank or break between the pieces."""

import re
from collections.abc import Mapping

from voices.language.documents.document import Block, Document, Kind, Reading
from voices.language.documents.numerals import with_numerals
from voices.language.documents.plain import CLOSED, SCENE_BREAK
from voices.language.documents.tree import Text
from voices.language.text.source_map import SourceMap

# Words with single spaces between them, or else any other blanks. Invisible characters, such as a
# soft hyphen, match neither and so are dropped.
_STRETCH = re.compile(r"[^\s\xad\u200b\u2060\ufeff]+(?: [^\s\xad\u200b\u2060\ufeff]+)*|(\s+)")
# Text that only looks like a tag, such as "press <select>".
_IN_ANGLE_BRACKETS = re.compile(r"<(/?[A-Za-z][\w-]*|(?<!\w<)[A-Za-z][^<>\n]{0,200}[^<>\s])>")
_LONGEST_SCENE_BREAK = 100  # characters


class Builder:
    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.starts: list[int] = []  # of each piece of the file's own text
        self.label = ""  # of a list's item, which goes before its text
        self._text = SourceMap()
        self._blocks: list[Block] = []
        self._next: Kind | None = Kind.PARAGRAPH  # the block that the next text starts, if any
        self._level = 0  # of that block, if it is a heading
        self._joint = ""  # what goes before the next text within a block: nothing, " " or ", "
        self._line_ends = 0  # since the last text
        self._after_word = self._after_line = self._may_resume = False

    @property
    def length(self) -> int:
        """The number of characters in the text so far."""
        return self._text.length

    @property
    def ending(self) -> str:
        """The last few characters, if the next text will follow with no blank."""
        return "" if self._next or self._joint else self._tail()

    @property
    def is_between_sentences(self) -> bool:
        """Has a block just ended, with no sentence left unfinished?"""
        if not self._blocks:
            return True
        is_prose = self._blocks[-1].kind in (Kind.PARAGRAPH, Kind.SCENE)
        return bool(self._next and (not is_prose or CLOSED.search(self._tail())))

    def add(self, piece: Text, *, keeps_lines: bool = False) -> None:
        for match in _STRETCH.finditer(piece.text):
            if not match[1]:
                self._add_words(match[0], piece.source + match.start() * piece.width, piece.width)
                continue
            self.part()
            self._line_ends += match[1].count("\n") if keeps_lines else 0
            if keeps_lines and self._line_ends > 1:
                self.end_block(Kind.PARAGRAPH)

    def part(self, *, pause: bool = False) -> None:
        """Keep the next text apart from the last, by a blank or by a comma."""
        self._joint = ", " if pause else self._joint or " "

    def end_line(self) -> None:
        """Let a line of verse run on into the next."""
        self.part()
        self._after_line = True

    def end_word(self) -> None:
        """Keep the next text apart, unless it is punctuation."""
        self._after_word = True

    def break_line(self) -> None:
        """Note a <br>. Two in a row end a paragraph."""
        self._line_ends += 1
        if self._line_ends > 1:
            self.end_block(Kind.PARAGRAPH)

    def interrupt(self) -> None:
        """A note stood here. It may have cut a sentence into two paragraphs."""
        self._may_resume = not self.is_between_sentences

    def start_heading(self, level: int) -> None:
        self.end_block(Kind.HEADING)
        self._level = level

    def end_heading(self) -> None:
        if self._next is Kind.HEADING:  # it was empty
            self._next = Kind.PARAGRAPH
        self.end_block(Kind.PARAGRAPH)

    def end_block(self, kind: Kind) -> None:
        """If several blocks end before the next text, the strongest break counts."""
        if not self._next and self._drop_scene_break():
            kind = Kind.SCENE
        self._next = max(kind, self._next or kind, key=lambda kind: kind.value)

    def document(self, about: Mapping[str, str]) -> Document:
        self.end_block(Kind.PARAGRAPH)
        # Other brackets are put in, or else the words would later be taken for stray markup.
        text = _IN_ANGLE_BRACKETS.sub(r"‹\1›", self._text.text())
        return with_numerals(Document(text, self._blocks, self._text, about, self.readings))

    def _tail(self) -> str:
        return "".join(run.text[-10:] for run in self._text.runs[-4:])

    def _drop_scene_break(self) -> bool:
        """Take the last block back if it is only a row of asterisks or the like."""
        start = self._blocks[-1].start
        if self.length - start > _LONGEST_SCENE_BREAK:
            return False
        first = self._text.run_at(start)
        if not SCENE_BREAK.fullmatch(self._text.text(first)):
            return False
        self._blocks.pop()
        self._text.drop_from(max(first - 1, 0))  # with the blank line before it
        while self.readings and self.readings[-1].start >= start:
            self.readings.pop()
        return True

    def _add_words(self, text: str, source: int, width: int) -> None:
        """Add words, after whatever must part them from the last ones."""
        if self._may_resume and self._next is Kind.PARAGRAPH and text[0].islower():
            self._next, self._joint = None, " "
        if self._after_word and text[0].isalnum():
            self.end_line()
        if self._next:
            self._text.add("\n\n" if self.length else "", source, 0)
            level = self._level if self._next is Kind.HEADING else 0
            self._blocks.append(Block(self.length, self._next, level))
            self._text.add(self.label, source, 0)
        elif self._joint:
            last = self._text.runs[-1].text[-1]
            if self._after_line and last.isdigit() and text[0].isdigit():
                self._joint = ", "
            self._text.add(" " if last in ",;:.?!…—" else self._joint, source, 0)
        self.starts.append(self.length)
        self._text.add(text, source, width)
        self._next, self._joint, self.label, self._line_ends = None, "", "", 0
        self._after_word = self._after_line = self._may_resume = False
