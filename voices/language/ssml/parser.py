"""Parsing SSML into running text, and the events that stand between its characters."""

import re
import unicodedata
from functools import partial
from typing import NamedTuple
from xml.parsers import expat

from costs.common.errors import UniselError, log
from voices.language.front_end import UserLexicon
from voices.language.ssml import attributes, readings
from voices.language.text.cues import Cue, Style
from voices.language.text.source_map import SourceMap
from voices.language.text.token import Token
from voices.language.utterance import Word

DEEPEST = 64
PLACEHOLDER = "\ufffc"  # stands for an element in the text, so that no rule reads across it
_MOST_WARNINGS = 20
_SILENT = ("desc", "metadata")
_MARKS = {"mark": "name", "bookmark": "mark"}  # with the attribute that names each
_DECLARATION = re.compile(r"\A\s{1,999}<\?xml [^>]{0,200}>")
_REFERENCE = re.compile(r"&#?\w+;")


class Break(float):
    """Seconds of silence."""


class MarkName(str):
    """The name of a <mark>."""


class Paragraph:
    """The start or end of a paragraph."""


Event = Token | Break | MarkName | Paragraph


class _Element(NamedTuple):
    name: str
    given: dict[str, str]  # its attributes
    style: Style  # of the text inside it
    voice: str = ""
    silent: bool = False


_OUTSIDE = _Element("", {}, Style())


class ParsedSsml:
    """Markup taken apart into running `text` and `events`. Bad markup raises `UniselError`."""

    def __init__(self, markup: str, user_lexicon: UserLexicon, usual_hertz: float) -> None:
        self.events: list[tuple[int, Event]] = []  # each with its place in the text
        # XML allows nothing before its declaration, but a string in a program often has blanks.
        markup = _DECLARATION.sub(lambda match: re.sub(r"\S", " ", match[0]), markup)
        self._markup, self._data = markup, markup.encode(errors="replace")
        self._lexicon, self._usual_hertz = user_lexicon, usual_hertz
        self._text = SourceMap()
        self._holders: list[_Element] = []  # the innermost element around each run of the text
        self._byte = self._character = 0  # how far the parser has come
        self._open: list[_Element] = []
        self._content: list[tuple[int, str]] | None = None  # of an open say-as, sub or phoneme
        self._silence = 0.0  # seconds of breaks since the last word
        self._prefix = ""  # of the namespace, as in <ssml:speak>
        self._for_azure = False
        self._after_a_tag = False  # which ends a word, unless it is <emphasis>
        self._warnings: dict[str, None] = {}  # a set that keeps its order

        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartDoctypeDeclHandler = self._check_doctype
        parser.SkippedEntityHandler = self._refuse_entity
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            cure = "" if self._open else "; the text must stand inside one <speak> and </speak>"
            raise _fault(error.lineno, error.offset, expat.ErrorString(error.code) + cure) from None
        self.text = self._text.text()
        for warning in list(self._warnings)[:_MOST_WARNINGS]:
            log.warning("SSML: %s", warning)
        if len(self._warnings) > _MOST_WARNINGS:
            log.warning("SSML: and %d more warnings", len(self._warnings) - _MOST_WARNINGS)

    def cue_in_markup(self, cue: Cue) -> Cue:
        """Give the cue of a token of `text` its place in the markup, and its style and voice."""
        start, end = cue.span
        first, last = self._text.run_at(start), self._text.run_at(max(end - 1, start))
        holders = self._holders[first : last + 1]
        # Emphasis on a part of a word applies to all of it.
        loudest = max((element.style for element in holders), key=lambda style: style.gain)
        written = cue.written.replace(PLACEHOLDER, "")
        return Cue(self._text.source_span(start, end), written, loudest, voice=holders[0].voice)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        if not self._open:
            self._prefix, self._for_azure = tag.removesuffix("speak"), "xmlns:mstts" in given
            if tag.rpartition(":")[2] != "speak":
                raise self._fault(f"the outermost element must be <speak>, not <{tag}>")
        if len(self._open) == DEEPEST:
            raise self._fault(f"elements are nested more than {DEEPEST} deep")
        if self._content is not None:
            raise self._fault(f"<{self._open[-1].name}> can hold only text, and not <{tag}>")
        name, outer = tag.removeprefix(self._prefix), self._open[-1] if self._open else _OUTSIDE
        if outer.silent:
            self._open.append(outer)
            return
        self._warnings |= dict.fromkeys(attributes.ignored(name, given, self._lexicon.language))
        style = self._style(name, given, outer.style)
        voice = given.get("name", outer.voice).strip() if name == "voice" else outer.voice
        self._open.append(_Element(name, given, style, voice, name in _SILENT))
        try:
            self._act_on(name, given)
        except ValueError as error:
            raise self._fault(f"<{name}> {error}") from None

    def _style(self, name: str, given: dict[str, str], outer: Style) -> Style:
        wanted, warn = outer, partial(self._warn_of_ignored, name)
        if name == "prosody":
            given = attributes.with_signs(given, for_azure=self._for_azure)
            wanted = attributes.prosody(given, outer, self._usual_hertz, warn)
            self._warnings |= {f"in <prosody>, {excess}": None for excess in wanted.excesses()}
        elif name == "emphasis":
            try:
                wanted = attributes.emphasis(given, outer)
            except ValueError as error:
                warn(error)
        return wanted.within_limits()

    def _act_on(self, name: str, given: dict[str, str]) -> None:
        self._after_a_tag |= name != "emphasis"
        if name in ("p", "s"):
            end = Token(".", Cue((self._here(),) * 2, " "))
            self._insert(*([end, Paragraph()] if name == "p" else [end]))
        elif name == "break":
            self._break(given)
        elif name in _MARKS:
            mark = MarkName(attributes.required(given, _MARKS[name]))
            self.events.append((self._text.length, mark))
        elif readings.is_read_specially(name, given):
            attributes.required(given, readings.NEEDED.get(name, "role"))
            # In $<say-as>12</say-as>, the sign and the number must be read together.
            signed = unicodedata.category(self._last_character()) == "Sc"
            if not (signed and readings.kind_of(given) in ("cardinal", "number")):
                self._content = []

    def _break(self, given: dict[str, str]) -> None:
        try:
            seconds = attributes.break_seconds(given)
        except ValueError as error:
            self._warn_of_ignored("break", error)
            seconds = attributes.break_seconds({})
        self._silence += seconds
        if self._silence > attributes.LONGEST_BREAK:
            raise ValueError(f"makes a silence longer than {attributes.LONGEST_BREAK} s")
        self._insert(Token("", Cue((self._here(),) * 2, " ")), Break(seconds))

    def _end(self, _: str) -> None:
        element = self._open[-1]
        self._after_a_tag |= element.name != "emphasis"
        if element.name in ("p", "s"):
            self._act_on(element.name, element.given)
        elif self._content is not None:
            self._read_content(element, self._content)
            self._content = None
        self._open.pop()

    def _read_content(self, element: _Element, content: list[tuple[int, str]]) -> None:
        written = "".join(text for _, text in content)
        span = (content[0][0] if content else self._here(), self._here())
        try:
            said = readings.read(element.name, element.given, written, self._lexicon)
        except ValueError as error:
            self._warnings[f"in <{element.name}>, {error}; its text is read as usual"] = None
            said = readings.as_usual(written, self._lexicon)
        if any(isinstance(item, Word) for item in said):
            self._silence = 0
        cue = Cue(span, "", element.style, voice=element.voice)
        shown = Token("", Cue(span, readings.shown(element.given, written)))
        self._insert(shown, *(Token(item, cue) for item in said))

    def _characters(self, text: str) -> None:
        source = self._here()
        if self._open[-1].silent:
            return
        if self._content is not None:
            self._content.append((source, text))
            return
        if self._after_a_tag and text[0].isalnum() and self._last_character().isalnum():
            self._add(" ", source, 0)  # a word does not run through a tag
        reference = _REFERENCE.match(self._markup, source) if len(text) == 1 else None
        width = len(reference[0]) if reference else 1
        self._add(text.replace("\n", " "), source, width)  # layout means nothing here
        self._after_a_tag = False
        if any(map(str.isalnum, text)):
            self._silence = 0

    def _warn_of_ignored(self, name: str, error: ValueError) -> None:
        self._warnings[f"<{name}> {error}; it is ignored"] = None

    def _insert(self, *events: Event) -> None:
        self._add(PLACEHOLDER, self._here(), 0)
        self.events += [(self._text.length, event) for event in events]

    def _add(self, text: str, source: int, width: int) -> None:
        self._text.add(text, source, width)
        self._holders.append(self._open[-1])

    def _last_character(self) -> str:
        return self._text.runs[-1].text[-1] if self._text.runs else " "

    def _here(self) -> int:
        """Return the parser's place in characters; it counts bytes."""
        passed = self._data[self._byte : self._parser.CurrentByteIndex]
        self._byte += len(passed)
        self._character += len(passed.decode())
        return self._character

    def _check_doctype(self, _name: str, _url: object, _id: object, declares: int) -> None:
        """A DOCTYPE that only names a DTD is harmless, since the parser fetches nothing."""
        if declares:
            raise self._fault("a DTD's declarations are not allowed: remove [...] from <!DOCTYPE>")

    def _refuse_entity(self, name: str, _: int) -> None:
        raise self._fault(f"undefined entity &{name[:30]};")

    def _fault(self, cause: str) -> UniselError:
        return _fault(self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber, cause)


def _fault(line: int, column: int, cause: str) -> UniselError:
    return UniselError(f"bad SSML at line {line}, column {column + 1}: {cause}")
