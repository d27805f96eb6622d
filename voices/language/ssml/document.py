"""Parsing SSML into running text, and the events that stand between its characters."""

import logging
import re
from typing import NamedTuple
from xml.parsers import expat

from costs.errors import UniselError
from voices.language.cues import Cue, Style
from voices.language.ssml import attributes, readings
from voices.language.token import Token
from voices.language.user_lexicon import UserLexicon
from voices.language.utterance import Word

log = logging.getLogger("unisel")

DEEPEST = 64
PLACEHOLDER = "\ufffc"  # stands for an element in the text, so that no rule reads across it
_MOST_WARNINGS = 20
_REFERENCE = re.compile(r"&#?\w+;")


class Break(float):
    """Seconds of silence."""


class MarkName(str):
    """Names a moment."""


Event = Token | Break | MarkName


class Run(NamedTuple):
    """Characters that stand together in the markup. Those of a reference, as &amp;, are one."""

    start: int  # in the text
    source: int  # in the markup
    width: int  # of each character in the markup
    style: Style

    def source_span(self, position: int) -> tuple[int, int]:
        first = self.source + (position - self.start) * self.width
        return first, first + self.width


class _Element(NamedTuple):
    name: str
    given: dict[str, str]  # its attributes
    style: Style  # of the text inside it


class Placed(NamedTuple):
    position: int  # the event stands before this character of the text
    event: Event


class Document:
    """Markup taken apart: its `text`, the `runs` that map that back to it, and its `events`."""

    def __init__(self, markup: str, user_lexicon: UserLexicon, usual_hertz: float) -> None:
        self.runs: list[Run] = []
        self.events: list[Placed] = []
        self._markup, self._data = markup, markup.encode(errors="replace")
        self._lexicon, self._usual_hertz = user_lexicon, usual_hertz
        self._pieces: list[str] = []
        self._length = self._byte = self._character = 0
        self._open: list[_Element] = []
        self._content: list[tuple[int, str]] | None = None  # of an open say-as, sub or phoneme
        self._silence = 0.0  # seconds of breaks since the last word
        self._prefix = ""  # of the namespace, as in <ssml:speak>
        self._tagged = False  # has a tag come since the last text?
        self._warnings: dict[str, None] = {}

        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            cure = "" if self._open else "; the text must stand inside one <speak> and </speak>"
            raise _fault(error.lineno, error.offset, expat.ErrorString(error.code) + cure) from None
        self.text = "".join(self._pieces)
        for warning in list(self._warnings)[:_MOST_WARNINGS]:
            log.warning("SSML: %s", warning)
        if len(self._warnings) > _MOST_WARNINGS:
            log.warning("SSML: and %d more warnings", len(self._warnings) - _MOST_WARNINGS)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        if not self._open:
            self._prefix = tag.removesuffix("speak")
            if tag.rpartition(":")[2] != "speak":
                raise self._fault(f"the outermost element must be <speak>, not <{tag}>")
        if len(self._open) == DEEPEST:
            raise self._fault(f"elements are nested more than {DEEPEST} deep")
        if self._content is not None:
            raise self._fault(f"<{self._open[-1].name}> can hold only text, and not <{tag}>")
        name, style = (
            tag.removeprefix(self._prefix),
            self._open[-1].style if self._open else Style(),
        )
        self._warnings |= dict.fromkeys(attributes.ignored(name, given))
        try:
            if name == "prosody":
                wanted = attributes.prosody(given, style, self._usual_hertz)
                self._warnings |= {f"in <prosody>, {excess}": None for excess in wanted.excesses()}
                style = wanted.within_limits()
            self._open.append(_Element(name, given, style))
            self._act_on(name, given)
        except ValueError as error:
            raise self._fault(f"<{name}> {error}") from None

    def _act_on(self, name: str, given: dict[str, str]) -> None:
        self._tagged = True
        if name in ("p", "s"):
            self._insert(Token(".", Cue((self._here(),) * 2, " ")))
        elif name == "break":
            self._silence += (seconds := attributes.break_seconds(given))
            if self._silence > attributes.LONGEST_BREAK:
                raise ValueError(f"makes a silence longer than {attributes.LONGEST_BREAK} s")
            self._insert(Token("", Cue((self._here(),) * 2, " ")), Break(seconds))
        elif name == "mark":
            self.events.append(Placed(self._length, MarkName(attributes.required(given, "name"))))
        elif name in readings.NEEDED:
            attributes.required(given, readings.NEEDED[name])
            self._content, self._content_place = [], self._place()

    def _end(self, _: str) -> None:
        name, given, style = self._open[-1]
        self._tagged = True
        if name in ("p", "s"):
            self._act_on(name, given)
        elif self._content is not None:
            written = "".join(text for _, text in self._content)
            span = (self._content[0][0] if self._content else self._here(), self._here())
            try:
                said = readings.read(name, given, written, self._lexicon, self._warnings)
            except ValueError as error:
                raise _fault(*self._content_place, f"<{name}>: {error}") from None
            if any(isinstance(item, Word) for item in said):
                self._silence = 0
            tokens = (Token(item, Cue(span, "", style)) for item in said)
            self._insert(Token("", Cue(span, written)), *tokens)
            self._content = None
        self._open.pop()

    def _characters(self, text: str) -> None:
        source = self._here()
        if self._content is not None:
            self._content.append((source, text))
            return
        if self._tagged and text[0].isalnum() and self._pieces and self._pieces[-1][-1].isalnum():
            self._add(" ", source, 0)  # a word does not run through a tag
        reference = _REFERENCE.match(self._markup, source) if len(text) == 1 else None
        width = len(reference[0]) if reference else 1
        self._add(text.replace("\n", " "), source, width)  # layout means nothing here
        self._tagged = False
        if any(character.isascii() and character.isalnum() for character in text):
            self._silence = 0

    def _insert(self, *events: Event) -> None:
        self._add(PLACEHOLDER, self._here(), 0)
        self.events += [Placed(self._length, event) for event in events]

    def _add(self, text: str, source: int, width: int) -> None:
        self.runs.append(Run(self._length, source, width, self._open[-1].style))
        self._pieces.append(text)
        self._length += len(text)

    def _here(self) -> int:
        """Return the parser's place in characters; it counts bytes."""
        passed = self._data[self._byte : self._parser.CurrentByteIndex]
        self._byte += len(passed)
        self._character += len(passed.decode())
        return self._character

    def _place(self) -> tuple[int, int]:
        return self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber

    def _refuse_doctype(self, *_: object) -> None:
        raise self._fault("a DTD is not allowed: remove the <!DOCTYPE>")

    def _fault(self, cause: str) -> UniselError:
        return _fault(*self._place(), cause)


def _fault(line: int, column: int, cause: str) -> UniselError:
    return UniselError(f"bad SSML at line {line}, column {column + 1}: {cause}")
