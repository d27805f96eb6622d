"""Building a `Document` from HTML's elements. Markdown is parsed into the same ones."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from costs.common.errors import UniselError, log
from voices.language.documents import tags
from voices.language.documents.document import Block, Document, Kind
from voices.language.documents.plain import SCENE_BREAK
from voices.language.text.source_map import SourceMap

DEEPEST = 500
_SILENT_ROLE = re.compile(r"\b(?:noteref|backlink|pagebreak|navigation)\b")
_SILENT_CLASS = re.compile(r"\b(?:pagenum|headerlink|mw-editsection)\b")
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_NOTE_MARK = re.compile(r"\s*(?:\[\w{1,4}\]|[*†‡¶#↩\ufe0e]{1,3}|[⁰¹²³⁴-⁹]{1,4})\s*")
_NO_DESCRIPTION = re.compile(r"(?i)\s*(?:\S+\.(?:jpe?g|png|gif|svg|webp)|image|cover)?\s*")
# Words with single spaces between them, or else any other blanks. Invisible characters, such as a
# soft hyphen, match neither and so are dropped.
_STRETCH = re.compile(r"[^\s\xad\u200b\ufeff]+(?: [^\s\xad\u200b\ufeff]+)*|(\s+)")


@dataclass
class _Element:
    tag: str
    silent: bool
    first_run: int
    is_link: bool = False
    next_number: int | None = None  # of an ordered list


class Builder:
    """Makes a `Document` of what is to be spoken. A parser calls `start`, `text` and `end`."""

    def __init__(self) -> None:
        self.anchors: dict[str, int] = {}  # the place in the text of each element that has an id
        self._text = SourceMap()
        self._blocks: list[Block] = []
        self._open: list[_Element] = []
        self._inside: Counter[str] = Counter()  # the tags of `_open`
        self._next: Kind | None = Kind.PARAGRAPH  # the block that the next text starts, if any
        self._level = 0  # of that block, if it is a heading
        self._joint = ""  # what goes before the next text within a block: nothing, " " or ", "
        self._line_breaks = 0  # since the last text
        self._number = ""  # of a list's item, which goes before its text
        self._code_blocks = 0  # that were left out

    @property
    def length(self) -> int:
        """The number of characters in the text so far."""
        return self._text.length

    def start(self, tag: str, attributes: Mapping[str, str], source: int) -> None:
        while self._open and tag in tags.ENDED_BY.get(self._open[-1].tag, ()):
            self._close()
        if len(self._open) == DEEPEST:
            raise UniselError(f"the document's elements are nested more than {DEEPEST} deep")
        if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
            self.anchors.setdefault(name, self.length)
        silent = self._silent or _is_silent(tag, attributes)
        if tag == "code" and self._inside["pre"] and not silent:
            silent, self._code_blocks = True, self._code_blocks + 1
        element = _Element(tag, silent, len(self._text.runs), "#" in attributes.get("href", ""))
        if not silent:
            self._act_on(element, attributes, source)
        # Old pages never close <font> and its like, which mean nothing here.
        if tag not in tags.EMPTY and (silent or tag not in ("font", "b", "i")):
            self._open.append(element)
            self._inside[tag] += 1

    def end(self, tag: str) -> None:
        if tag in tags.HEADINGS and not self._inside[tag]:  # any heading's end tag closes any other
            tag = next((heading for heading in tags.HEADINGS if self._inside[heading]), tag)
        still_open = self._inside[tag] - 1
        while self._inside[tag] > max(still_open, 0):
            self._close()

    def text(self, text: str, source: int, width: int = 1) -> None:
        """Take text that starts at `source` in the file, with `width` characters there for each."""
        if self._silent:
            return
        for tag, shifted in tags.SHIFTS.items():
            if self._inside[tag]:
                text = text.translate(shifted)
        for match in _STRETCH.finditer(text):
            if not match[1]:
                self._add(match[0], source + match.start() * width, width)
            elif self._inside["pre"] and match[1].count("\n") > 1:
                self._break(Kind.PARAGRAPH)
            else:
                self._joint = self._joint or " "

    def end_file(self) -> None:
        """Close whatever has been left open."""
        while self._open:
            self._close()
        self._break(Kind.PARAGRAPH)

    def document(self, about: Mapping[str, str]) -> Document:
        self.end_file()
        if count := self._code_blocks:
            log.warning("left out %d block%s of code", count, "s" if count > 1 else "")
        return Document(self._text.text(), self._blocks, self._text, about)

    @property
    def _silent(self) -> bool:
        return bool(self._open) and self._open[-1].silent

    def _act_on(self, element: _Element, attributes: Mapping[str, str], source: int) -> None:
        tag = element.tag
        if tag == "br":
            self._joint, self._line_breaks = ", ", self._line_breaks + 1
            if self._line_breaks > 1 and not self._in_heading:
                self._break(Kind.PARAGRAPH)
        elif tag == "img":
            self._describe(attributes.get("alt", ""), source)
        elif tag == "hr":
            self._break(Kind.SCENE)
        elif tag in tags.HEADINGS:
            self._next, self._level = Kind.HEADING, tags.HEADINGS[tag]
        elif tag in tags.CELLS or (tag in tags.BLOCKS and self._in_heading):
            self._joint = ", "
        elif tag in tags.BLOCKS:
            self._break(Kind.ITEM if tag in tags.ITEMS else Kind.PARAGRAPH)
        if tag == "ol":
            first = attributes.get("start", "")
            element.next_number = int(first) if re.fullmatch(r"\d{1,9}", first) else 1
        elif tag == "li" and self._open and (number := self._open[-1].next_number) is not None:
            self._number, self._open[-1].next_number = f"{number}. ", number + 1

    def _describe(self, description: str, source: int) -> None:
        if not _NO_DESCRIPTION.fullmatch(description):
            blank = " " if len(description) > 2 else ""  # an ornate initial is part of its word
            self.text(blank + description + blank, source, 0)

    def _close(self) -> None:
        element = self._open.pop()
        self._inside[element.tag] -= 1
        if element.silent:
            return
        if element.is_link and _NOTE_MARK.fullmatch(self._short_text_from(element.first_run)):
            self._take_back(element.first_run)
        if element.tag in tags.HEADINGS and self._next is Kind.HEADING:  # it was empty
            self._next = Kind.PARAGRAPH
        if element.tag in tags.BLOCKS and not self._in_heading:
            self._number = "" if element.tag == "li" else self._number
            self._break(Kind.ITEM if element.tag in tags.ITEMS else Kind.PARAGRAPH)

    @property
    def _in_heading(self) -> bool:
        return any(self._inside[tag] for tag in tags.HEADINGS)

    def _break(self, kind: Kind) -> None:
        """End this block. If several breaks come before the next text, the strongest counts."""
        if not self._next and self._blocks:
            first = self._text.run_at(self._blocks[-1].start)
            if SCENE_BREAK.fullmatch(self._short_text_from(first)):  # a paragraph of asterisks
                self._take_back(first)
                kind = Kind.SCENE
        self._next = max(kind, self._next or kind, key=lambda kind: kind.value)

    def _short_text_from(self, first_run: int) -> str:
        """Return the text from a run on, or nothing if it is too long to be a mere mark."""
        runs = self._text.runs
        is_short = first_run < len(runs) and self.length - runs[first_run].start < 100
        return self._text.text(first_run) if is_short else ""

    def _take_back(self, first_run: int) -> None:
        """Drop text that has turned out to be a mere mark. Any break before it is owed again."""
        run = self._text.runs[first_run]
        if self._blocks[-1].start >= run.start:
            _, self._next, self._level = self._blocks.pop()
            if first_run > 0 and self._text.runs[first_run - 1].text == "\n\n":
                first_run -= 1
        elif run.text.endswith(" "):
            self._joint = run.text
        self._text.drop_from(first_run)

    def _add(self, text: str, source: int, width: int) -> None:
        """Add words, after whatever must part them from the last ones."""
        if self._next:
            self._text.add("\n\n" if self.length else "", source, 0)
            level = self._level if self._next is Kind.HEADING else 0
            self._blocks.append(Block(self.length, self._next, level))
            self._text.add(self._number, source, 0)
        elif self._joint:
            has_a_pause = self._text.runs[-1].text[-1] in ",;:.?!…—"
            self._text.add(" " if has_a_pause else self._joint, source, 0)
        self._text.add(text, source, width)
        self._next, self._joint, self._number, self._line_breaks = None, "", "", 0


def _is_silent(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in tags.UNSPOKEN or not attributes:
        return tag in tags.UNSPOKEN
    return bool(
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or _HIDDEN.search(attributes.get("style", ""))
        or _SILENT_CLASS.search(attributes.get("class", ""))
        or _SILENT_ROLE.search(f"{attributes.get('role', '')} {attributes.get('epub:type', '')}")
    )
