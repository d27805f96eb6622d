"""Finding the paragraphs, headings, lists and scene breaks of plain text, from its lines alone."""

import re
from collections import deque

from voices.language.documents.document import Block, Document, Kind
from voices.language.documents.numerals import ArrivingNumerals, with_numerals

_LONGEST_HEADING = 80  # characters
_LONGEST_WRAPPED = 160  # a line longer than this is a whole paragraph
_LONGEST_ITEM = 40  # of a list with no bullets; wrapped lines are longer
_MOST_WORDS, _MOST_WORDS_AFTER_COLON = 3, 6  # in such an item
_FEWEST_ITEMS = 3  # if no colon announces them
_UNFINISHED = re.compile(r"\b(?:the|an?|of|to|and|or|for|with|Mrs?|Dr)$")  # so it is no item
_KEPT = 200  # characters from each end of a line

_PIECE_OF_LINE = re.compile(r"[^\n\f\u2029]+|[\n\f\u2029]")
SCENE_BREAK = re.compile(r"(?:[*•·~#=_—–◆◇❖✦-]\s*){3,}|[*#⁂❦❧]")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_HASHES = re.compile(r"(#{1,6}) ")
_ITEM = re.compile(r"[-*+•‣◦] |\d{1,2}[.)] |\|")
CLOSED = re.compile(r"[.?!…。？！][\"'”’“»«)\]_*]*$")
_TWO_SENTENCES = re.compile(r"[^\W\d_]{3}[.?!][\"'”’“»«]* +\W?[^\W\d_a-z]")
_NUMBER = r"(?:\d{1,3}|[IVXLC]{1,8})\b"
_PART = r"(?i:part|book|volume|teil|buch|partie|livre|parte|libro|часть|книга)"
_CHAPTER = r"(?i:chapter|kapitel|chapitre|cap[íi]tulo|capitolo|hoofdstuk|rozdział|глава)"
#: Such as "Chapter 12", "PART TWO", "Chapter Twenty-One: The Door" or "3. Kapitel".
_DIVISION = re.compile(
    rf"(?=[^a-z])(?P<ordinal>\d{{1,3}}\. )?(?:(?P<part>{_PART})|{_CHAPTER})"
    rf"(?(ordinal)| +(?:{_NUMBER}|(?=[^a-z])[\w-]+(?=$|[.:]| [-–—])))(?:[.:]? +[^a-z].*)?[.:]?"
    rf"|(?i:prologue|epilogue|preface|foreword|afterword)\.?"
)
_BARE_NUMBER = re.compile(rf"{_NUMBER}\.?")
PART_LEVEL, _CHAPTER_LEVEL, GUESSED_LEVEL = 1, 2, 7  # of headings; markup gives 1 to 6
_FIELD = re.compile(r"(?im)^(title|author): +(\S.*)$")  # as Project Gutenberg's files begin


def from_plain_text(text: str) -> Document:
    """Find the blocks of a whole text.

    >>> [block.kind.name for block in from_plain_text("One\\n\\nIt rained.\\n\\nAll day.").blocks]
    ['HEADING', 'PARAGRAPH', 'PARAGRAPH']
    """
    finder = BlockFinder()
    finder.feed(text)
    finder.feed("\n")
    about = {name.lower(): value.strip() for name, value in _FIELD.findall(text[:2000])[::-1]}
    return with_numerals(Document(text, list(finder.blocks), about=about))


def division_level(line: str) -> int | None:
    """Return the level of a heading such as "Chapter 1" or "Part Two", and None for other text."""
    if len(line) > _LONGEST_HEADING or not (match := _DIVISION.fullmatch(line)):
        return None
    return PART_LEVEL if match["part"] else _CHAPTER_LEVEL


class BlockFinder:
    """Takes text in any pieces, and adds each block to `blocks` as soon as it starts.

    A block becomes a heading only when its end shows that it is one.
    """

    def __init__(self) -> None:
        self.blocks: deque[Block] = deque()
        self.items: deque[int] = deque()  # where a line follows an item of a list with no bullets
        self.numerals = ArrivingNumerals()
        self._position = 0
        self._head = self._tail = ""  # the two ends of this line, without its indent
        self._length = self._indent = 0
        self._lines: list[str] = []  # the heads of this block's first lines
        self._next: Kind | None = Kind.PARAGRAPH  # what the next line starts, if it must start one
        self._after_sentence = False  # did the last line end with one?
        self._after_indent = False
        self._unwrapped = False  # does this text have a paragraph on each line?
        self._list = _ListFinder(self.items)

    def feed(self, text: str) -> str:
        """Take note of a piece of text, and return it."""
        for match in _PIECE_OF_LINE.finditer(text):
            if match[0] in "\n\f\u2029":
                self._end_line()
                if match[0] != "\n":
                    self._end_line()
            else:
                self._extend_line(match[0], self._position + match.start())
        self._position += len(text)
        return text

    def end(self) -> None:
        """The text is over. Its last line may be a list's item, though it has no line end."""
        self._list.end_line(self._head.rstrip(), self._tail.rstrip())

    def _extend_line(self, piece: str, position: int) -> None:
        if not self._length:
            indent = len(piece) - len(piece := piece.lstrip())
            self._indent += indent
            if piece:
                self._start_line(position + indent)
                self._list.start_line(position + indent, piece[0])
        self._head += piece[: _KEPT - len(self._head)]
        self._tail = (self._tail + piece[-_KEPT:])[-_KEPT:]
        self._length += len(piece)

    def _start_line(self, position: int) -> None:
        self._line_start = position
        newly_indented = self._indent > 0 and not self._after_indent
        if self._after_sentence and (newly_indented or self._unwrapped):
            self._next = self._next or Kind.PARAGRAPH
        if self._next:
            self._start_block(self._next)

    def _start_block(self, kind: Kind) -> None:
        self.blocks.append(Block(self._line_start, kind))
        self._lines, self._next = [], None

    def _end_line(self) -> None:
        line = self._head.rstrip()
        self._list.end_line(line, self._tail.rstrip())
        if not line:
            self._end_block()
        elif _UNDERLINE.fullmatch(line) and len(self._lines) == 1 and _is_title(self._lines[0]):
            self._make_heading(self._lines[0], 1 if line[0] == "=" else 2)
        elif SCENE_BREAK.fullmatch(line):
            self._lines, self._next = [], Kind.SCENE
        elif level := self._level_on_its_own(line):
            if self._lines:
                self._start_block(Kind.PARAGRAPH)
            self._make_heading(line, level)
        elif len(self._lines) < 3:
            self._lines.append(line)
        if self._length > _LONGEST_WRAPPED and _TWO_SENTENCES.search(f"{self._head} {self._tail}"):
            self._unwrapped = True
        self._after_sentence = bool(CLOSED.search(self._tail.rstrip()))
        self._after_indent = self._indent > 0
        self._head, self._tail, self._length, self._indent = "", "", 0, 0

    def _level_on_its_own(self, line: str) -> int | None:
        """Return the level of a line that is a heading even with no blank line after it."""
        if hashes := _HASHES.match(line):
            return len(hashes[1])
        return division_level(line) if self._after_sentence or not self._lines else None

    def _end_block(self) -> None:
        if len(self._lines) == 1:
            if _BARE_NUMBER.fullmatch(self._lines[0]):
                self._make_heading(self._lines[0], _CHAPTER_LEVEL)
            elif _is_title(self._lines[0]):
                self._make_heading(self._lines[0], GUESSED_LEVEL)
        self._lines, self._next = [], self._next or Kind.PARAGRAPH

    def _make_heading(self, line: str, level: int) -> None:
        self.numerals.add_heading(self.blocks[-1].start, line)
        self.blocks[-1] = Block(self.blocks[-1].start, Kind.HEADING, level)
        self._lines, self._next = [], Kind.PARAGRAPH


class _ListFinder:
    """Finds lists that have no bullets: runs of short lines with no punctuation at their ends."""

    def __init__(self, items: deque[int]) -> None:
        self._items = items
        self._may_start = True  # is this the start of a paragraph, or of a sentence?
        self._after_colon = False
        self._last = ""  # the last line, if it may be an item
        self._count = 0  # of such lines in a row
        self._unsure: list[int] = []

    def start_line(self, position: int, first: str) -> None:
        if self._last and first.islower() and self._last[0].isupper():  # a sentence goes on
            self._last, self._count, self._may_start = "", 0, False
            self._unsure.clear()
        if self._last:
            self._unsure.append(position)
        if self._after_colon or self._count >= _FEWEST_ITEMS:
            self._confirm()

    def end_line(self, line: str, tail: str) -> None:
        most_words = _MOST_WORDS_AFTER_COLON if self._after_colon else _MOST_WORDS
        is_short = len(line) <= _LONGEST_ITEM and len(line.split()) <= most_words
        is_bare = line[-1:].isalnum() or line.endswith((")", "%"))
        if self._may_start and is_short and is_bare and not _UNFINISHED.search(line):
            self._last, self._count = line, self._count + 1
            if self._count >= _FEWEST_ITEMS:
                self._confirm()
            return
        self._after_colon = tail.endswith(":") or (self._after_colon and not (line or self._count))
        self._may_start = not line or self._after_colon or bool(CLOSED.search(tail))
        self._last, self._count = "", 0
        self._unsure.clear()

    def _confirm(self) -> None:
        self._items.extend(self._unsure)
        self._unsure.clear()


def _is_title(line: str) -> bool:
    """Is a line that stands alone a heading? A paragraph ends with punctuation."""
    if len(line) > _LONGEST_HEADING or _ITEM.match(line) or line[0].islower():
        return False
    in_capitals = line.isupper() and line[0].isalnum() and " " in line
    return line[-1].isalnum() or (in_capitals and line[-1] == ".")
