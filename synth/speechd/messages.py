"""From a message to sentences: text, a character, a key, or the name of a sound icon."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import NamedTuple

from costs.errors import UniselError
from synth.speechd.settings import Settings
from synth.synthesizer import Synthesizer
from voices.language.cues import Cue, Style
from voices.language.naming import name_at, scan_naming
from voices.language.reading import Sentence, sentences
from voices.language.styles import restyled
from voices.language.token import Token
from voices.language.utterance import Word

_TAG = re.compile(r"""<(/?[A-Za-z!?][\w:-]*)((?:[^<>"']|"[^<"]*"|'[^<']*')*+)>""")
_NAME = re.compile(r"""\bname\s*=\s*(["'])(.*?)\1""")
_PLAIN_TAGS = {"speak", "/speak", "mark", "/mark"}
_KEY_PART = re.compile(r"[^_]+|_$")
_KEY_NAMES = {
    "prior": "page up",
    "next": "page down",
    "kp": "keypad",
    "num": "numb",
    "window": "windows",
}
_BLANKS = {" ": "space", "\xa0": "space", "\t": "tab", "\n": "new line", "\r": "return"}
_CAPITAL_PITCH = 4  # semitones


class IndexMark(NamedTuple):
    name: str
    position: int  # it comes before the first word that ends after this


class Message(NamedTuple):
    sentences: Iterator[Sentence]
    marks: deque[IndexMark]


def read_message(command: str, body: str, tts: Synthesizer, settings: Settings) -> Message:
    """Read what followed SPEAK, CHAR, KEY or SOUND_ICON. Long text is read as it is needed."""
    marks: list[IndexMark] = []
    if command == "SPEAK":
        text, marks, has_markup = _without_tags(body)
        if has_markup and not settings.spelling and settings.punctuation == "none":
            with suppress(UniselError):  # bad SSML must still be heard
                read = tts.read(body, speed=settings.speed, pitch=settings.pitch, ssml=True)
                return Message(read, deque(_marks_in(body)))
        if settings.spelling or len(text.strip()) == 1:  # a lone "a" or "." is meant by its name
            tokens = _spelled(text, tts, settings)
        else:
            tokens = scan_naming(text, settings.punctuation, tts.language, tts.lexicon)
    else:
        tokens = _key(body, tts, settings)
    read = restyled(sentences(tokens, tts.language), settings.speed, settings.pitch)
    return Message(read, deque(marks))


def _without_tags(markup: str) -> tuple[str, list[IndexMark], bool]:
    """Return a message's text and marks, and whether it has any other markup.

    Screen readers put marks into text that they do not always escape, so no XML parser will do.
    """
    pieces, marks, has_markup = [], [], False
    position = length = 0
    for tag in _TAG.finditer(markup):
        pieces.append(unescape(markup[position : tag.start()]))
        position, length = tag.end(), length + len(pieces[-1])
        if name := _mark_name(tag):
            marks.append(IndexMark(name, length))
        elif tag[1] not in _PLAIN_TAGS:
            pieces.append(" ")
            length, has_markup = length + 1, True
    return "".join([*pieces, unescape(markup[position:])]), marks, has_markup


def _marks_in(markup: str) -> Iterator[IndexMark]:
    tags = _TAG.finditer(markup)
    return (IndexMark(name, tag.start()) for tag in tags if (name := _mark_name(tag)))


def _mark_name(tag: re.Match[str]) -> str:
    name = tag[1] == "mark" and _NAME.search(tag[2])
    return unescape(name[2]) if name else ""


def _spelled(text: str, tts: Synthesizer, settings: Settings) -> Iterator[Token]:
    for word in re.finditer(r"\S+", text):
        for at in range(*word.span()):
            yield from _character(text, at, tts, settings)
        yield Token(",", Cue((word.end(), word.end()), ""))


def _key(name: str, tts: Synthesizer, settings: Settings) -> Iterator[Token]:
    """Read such as "a", "space", "control_alt_delete" or "shift_kp-+"."""
    for part in _KEY_PART.findall(name):
        for word in part.split("-", 1) if len(part) > 1 else [part]:
            if len(word) == 1:
                yield from _character(word, 0, tts, settings)
            else:
                yield from tts.scan(re.sub(r"^f(?=\d)", "F ", _KEY_NAMES.get(word, word)))


def _character(text: str, at: int, tts: Synthesizer, settings: Settings) -> Iterator[Token]:
    """Name a character. No key may be silent, so one with no name is told by its code."""
    character, cue = text[at], Cue((at, at + 1), "")
    if character.isupper() and settings.capitals == "spell":
        cue = cue._replace(style=Style(pitch=_CAPITAL_PITCH))
        if tts.language.code == "en":
            yield from (Token(said, cue) for said, _ in tts.scan("capital"))
    tokens = name_at(text, at, tts.language, tts.lexicon)
    if not isinstance(tokens[0].said, Word):
        name = _BLANKS.get(character) or unicodedata.name(character, str(ord(character)))
        tokens = list(tts.scan(name.lower()))
    yield from (Token(said, cue) for said, _ in tokens)
