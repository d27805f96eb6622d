"""Going through a page's elements in order, and deciding what is said for each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from costs.common.errors import log
from voices.language.documents import display, mathml, roles, tags
from voices.language.documents.builder import Builder
from voices.language.documents.document import Document, Kind, Reading, Scope
from voices.language.documents.note_marks import note_marks
from voices.language.documents.numerals import value_of
from voices.language.documents.pictures import Pictures
from voices.language.documents.tree import Element, Text

_NO_DESCRIPTION = re.compile(r"(?i)\s*(?:\S+\.(?:jpe?g|png|gif|svg|webp)|image|cover)?\s*")
_INTEGER = re.compile(r"[-+−]?\d+|\d*[-+−]")  # or an ion's charge
# Other raised letters end an ordinal or an abbreviation, as in 1st, 2e and Mme.
_EXPONENT = re.compile(r"(?=.*[\d+−=/])[-+−=/\w.,() ]{1,20}|-?[ijknpxy]|-\w")


class _Context(NamedTuple):
    """What an element takes over from those around it."""

    in_heading: bool = False
    in_pre: bool = False
    in_verse: bool = False
    in_svg: bool = False
    in_apparatus: bool = False
    in_contents: bool = False
    has_reading: bool = False
    shift: str = ""  # "sup" or "sub", if digits are raised or lowered
    alphabet: str = "ipa"  # of `ssml:ph`


#: A step says what it can of one element, and yields a step for each element inside it. That is
#: recursion by another means, for trees that are deeper than Python's own would allow.
_Step = Iterator["_Step"]


class PageReader:
    """Makes one `Document` of any number of pages."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._builder = scope, Builder()
        self._unread: Counter[tuple[str, str]] = Counter()
        self._words_left_out: Counter[str] = Counter()  # of each part of the apparatus

    @property
    def length(self) -> int:
        return self._builder.length

    def read(self, page: Element) -> dict[str, int | None]:
        """Add a page. Return the place of each id in the text, or None if it is in the apparatus.

        The id "" stands for the page itself.
        """
        start, left_out = self.length, self._words_left_out.total()
        self._anchors: dict[str, int | None] = {"": start}
        self._marks, self._pictures = note_marks(page), Pictures(page)
        self._notes: list[tuple[Element, _Context]] = []  # which wait for their sentence to end
        self._labels: dict[Element, str] = {}  # of the items of numbered lists
        for first in (self._children(page, _Context()), self._waiting_notes()):
            steps = [first]
            while steps:
                if (inner := next(steps[-1], None)) is None:
                    steps.pop()
                else:
                    steps.append(inner)
        self._builder.end_block(Kind.PARAGRAPH)
        if self.length == start and self._words_left_out.total() > left_out:
            return dict.fromkeys(self._anchors)
        return self._anchors

    def document(self, about: Mapping[str, str]) -> Document:
        """Return the text, and warn of what is seen in the pages but not in it."""
        for (one, several), count in (+self._unread).items():
            log.warning("left out %d %s", count, several if count > 1 else one)
        if parts := [f"{name} ({_words(n)})" for name, n in self._words_left_out.items() if n]:
            cure = "; --everything reads them" if self._scope is Scope.BOOK else ""
            log.warning("left out %s%s", ", ".join(parts), cure)
        return self._builder.document(about)

    def _children(self, parent: Element, context: _Context) -> _Step:
        for child in display.with_fractions(parent.children):
            if isinstance(child, Element):
                yield self._element(child, parent, context)
            elif child in self._pictures.with_initial:
                for piece in self._pictures.with_initial[child]:
                    self._builder.add(piece)
            elif context.shift:
                self._builder.add(
                    child._replace(text=child.text.translate(tags.SHIFTS[context.shift]))
                )
            elif not context.in_svg:
                self._builder.add(child, keeps_lines=context.in_pre)

    def _element(self, element: Element, parent: Element, context: _Context) -> _Step:
        """Say an element now, later or never."""
        if element.tag in tags.HEADINGS and self._notes:
            yield self._waiting_notes()
        part = None if context.in_apparatus else roles.apparatus(element)
        if roles.is_silent(element) or element in self._marks:
            self._note_place(element, self.length)
            # A page's number may stand inside a word, but two numbers must not become one.
            after_digit = self._builder.ending[-1:].isdigit()
            if element in self._marks or (after_digit and roles.is_label(element)):
                self._builder.end_word()
        elif part and self._leaves_out(part):
            self._words_left_out[part] += len(element.text().split())
            for inner in (element, *element.find_all()):
                self._note_place(inner, None)
            self._builder.interrupt()
        elif part and roles.is_one_note(element):
            self._notes.append((element, context))
            self._builder.interrupt()
        elif not part and (name := self._unreadable(element, context)):
            self._note_place(element, self.length)
            if element.get("src") or any(map(str.isalnum, element.text())):
                self._unread[name] += 1
            if roles.is_block(element) and not context.in_heading:
                self._builder.end_block(Kind.PARAGRAPH)
        else:
            inside = context._replace(in_apparatus=True) if part else context
            yield self._spoken(element, parent, inside)
        if self._notes and self._builder.is_between_sentences:
            yield self._waiting_notes()

    def _leaves_out(self, part: str) -> bool:
        return self._scope is Scope.BOOK or (self._scope is Scope.PAGE and part == roles.CONTENTS)

    def _unreadable(self, element: Element, context: _Context) -> tuple[str, str] | None:
        if element.tag == "code" and context.in_pre:
            return "block of code", "blocks of code"
        if context.in_apparatus and roles.apparatus(element):
            return None
        return roles.unreadable(element)

    def _note_place(self, element: Element, place: int | None) -> None:
        for name in (element.get("id"), element.get("name") if element.tag == "a" else ""):
            self._anchors.setdefault(name, place)

    def _waiting_notes(self) -> _Step:
        notes, self._notes = self._notes, []
        for note, context in notes:
            self._builder.end_block(Kind.PARAGRAPH)
            yield self._spoken(note, note, _Context(in_apparatus=True, alphabet=context.alphabet))
            self._builder.end_block(Kind.PARAGRAPH)

    def _spoken(self, element: Element, parent: Element, context: _Context) -> _Step:
        """Say an element, with the breaks around it and any reading that the page gives it."""
        builder, tag = self._builder, element.tag
        self._note_place(element, self.length)
        self._part(element, parent, context)
        if tag in tags.HEADINGS and not context.in_heading:
            builder.start_heading(tags.HEADINGS[tag])
        builder.label = self._labels.pop(element, builder.label)
        first_piece = len(builder.starts)
        reading = None if context.has_reading else _reading(element, context)
        yield self._content(element, _inside(element, context, has_reading=bool(reading)))
        if reading and len(builder.starts) > first_piece:
            start = builder.starts[first_piece]
            builder.readings.append(reading._replace(start=start, end=builder.length))
        if tag in tags.HEADINGS and not context.in_heading:
            builder.end_heading()
        elif not context.in_heading and tag not in tags.CELLS:
            builder.label = "" if tag == "li" else builder.label
            self._part(element, parent, context)

    def _part(self, element: Element, parent: Element, context: _Context) -> None:
        """Make the break that goes on each side of an element."""
        is_block = roles.is_block(element)
        if element.tag in tags.CELLS or (is_block and context.in_heading):
            self._builder.part(pause=True)
        elif roles.is_line_of_svg(element) or (context.in_verse and roles.is_line(element, parent)):
            self._builder.end_line()
        elif is_block:
            self._builder.end_block(Kind.ITEM if element.tag in tags.ITEMS else Kind.PARAGRAPH)
        elif element.tag in ("button", "svg"):
            self._builder.part()

    def _content(self, element: Element, context: _Context) -> _Step:
        match element.tag:
            case "br":
                self._break_line(context)
            case "hr":
                self._builder.end_block(Kind.SCENE)
            case "img" if element not in self._pictures.silent:
                self._describe(element.get("alt"), element.source)
            case "math":
                self._formula(element, context)
            case "svg" if not any(element.find_all("text", "foreignobject", "svg")):
                title = element.find("desc") or element.find("title")
                self._describe(title.text() if title else "", element.source)
            case "sup" | "sub":
                yield self._shifted(element, context)
            case "ruby":
                said, dropped = display.without_ruby(element)
                self._unread["ruby annotation", "ruby annotations"] += dropped
                yield self._children(said, context)
            case "switch":
                yield self._children(display.chosen_case(element), context)
            case _:
                if element.tag == "ol" and not context.in_contents:
                    self._labels |= display.item_labels(element)
                yield self._children(element, context)

    def _break_line(self, context: _Context) -> None:
        if context.in_verse and not context.in_heading:
            self._builder.end_line()
        else:
            self._builder.part(pause=True)
        if not context.in_heading:
            self._builder.break_line()

    def _describe(self, description: str, source: int) -> None:
        if not _NO_DESCRIPTION.fullmatch(description):
            # An ornate initial is part of its word.
            is_initial = len(description) <= 2 and not description[-1].isdigit()
            self._builder.add(Text(description if is_initial else f" {description} ", source, 0))

    def _formula(self, math: Element, context: _Context) -> None:
        builder, description = self._builder, mathml.description(math)
        if not (text := description or mathml.written(math, mathml.SIGNS)):
            return
        if builder.ending[-1:].isalnum() or math.get("display") == "block":
            builder.part()
        first_piece = len(builder.starts)
        builder.add(Text(text, math.source, 0))
        is_number = re.fullmatch(r"(?:[\d.,]+ ?)?[¼-¾⅓-⅞]?", text)  # and so is read like any other
        if not (description or is_number or context.has_reading) and builder.starts[first_piece:]:
            english = mathml.written(math, mathml.ENGLISH)
            builder.readings.append(
                Reading(builder.starts[first_piece], builder.length, "formula", english)
            )
        builder.end_word()

    def _shifted(self, element: Element, context: _Context) -> _Step:
        """Keep what is raised or lowered apart from its base, or 10³ would be 103."""
        text, base = element.short_text() or "", self._builder.ending
        if (
            element.tag == "sup"
            and base
            and _EXPONENT.fullmatch(text)
            and not _INTEGER.fullmatch(text)
        ):
            pieces = [node for node in element.descendants() if isinstance(node, Text)]
            start = self.length
            self._builder.add(Text("^(", pieces[0].source, 0))
            for piece in pieces:
                self._builder.add(piece._replace(text=piece.text.replace(" ", "\u200b")))
            self._builder.add(Text(")", pieces[-1].source + len(pieces[-1].text), 0))
            if not context.has_reading:
                self._builder.readings.append(Reading(start, self.length, "formula", ""))
            return
        is_shifted = bool(_INTEGER.fullmatch(text))
        if not is_shifted and (element.tag == "sub" or text[:1].isdigit()):
            self._builder.part(pause=base[-1:].isdigit() and text[:1].isdigit())
        elif is_shifted and base.endswith((",", ";", ":")):  # it has no base, as in "water,¹⁴C"
            self._builder.part()
        yield self._children(element, context._replace(shift=element.tag if is_shifted else ""))


def _words(count: int) -> str:
    return f"{count:,} word{'s' * (count > 1)}"


def _inside(element: Element, outer: _Context, *, has_reading: bool) -> _Context:
    tag = element.tag
    return outer._replace(
        in_heading=outer.in_heading or tag in tags.HEADINGS,
        in_pre=outer.in_pre or tag == "pre",
        in_verse=outer.in_verse or roles.is_verse(element),
        in_svg=tag == "svg" or (outer.in_svg and tag not in ("text", "foreignobject")),
        in_contents=outer.in_contents or tag == "nav",
        has_reading=outer.has_reading or has_reading,
        alphabet=element.get("ssml:alphabet") or outer.alphabet,
    )


def _reading(element: Element, context: _Context) -> Reading | None:
    """Return how the page says that an element is read. Its place is filled in later."""
    if phonemes := element.get("ssml:ph").strip():
        return Reading(0, 0, "phonemes", phonemes, element.get("ssml:alphabet") or context.alphabet)
    if "roman" in roles.types(element) and (value := value_of(element.short_text() or "")):
        return Reading(0, 0, "numeral", str(value))
    return None
