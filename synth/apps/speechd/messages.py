"""From a message to sentences: text, a character, a key, or the name of a sound icon."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import unescape
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from costs.common.errors import UniselError
from synth.apps.speechd.cast import LATIN, Cast, written_words
from synth.apps.speechd.plain_text import Assigned, has_meaning, in_words, name_character, read_text
from synth.apps.speechd.protocol import Settings
from synth.reading import ANY_HERTZ
from synth.synthesizer import Synthesizer
from voices.language.ssml import scan_ssml
from voices.language.text.cues import Cue, Style
from voices.language.text.reading import Sentence, restyled, sentences
from voices.language.text.token import Token, Unspoken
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
_CAPITAL_PITCH = 4  # semitones


class IndexMark(NamedTuple):
    name: str
    position: int  # in the text; the mark is reported before the next word to end


class Message(NamedTuple):
    sentences: Iterator[tuple[Synthesizer, Sentence]]  # each with the voice that says it
    marks: deque[IndexMark]


def read_message(command: str, body: str, cast: Cast, settings: Settings) -> Message:
    """Read what followed SPEAK, CHAR, KEY or SOUND_ICON. Long text is read as it is needed."""
    if command != "SPEAK":
        return Message(_in_sentences(_key(body, cast, settings), settings), deque())
    text, marks, has_markup = _without_tags(body)
    if has_markup and not settings.spelling and settings.punctuation == "none":
        with suppress(UniselError):  # bad SSML must still be heard, as plain text
            if _is_said_in_full(body, cast):
                tts = cast.chosen
                read = tts.read(body, speed=settings.speed, pitch=settings.pitch, ssml=True)
                return Message(((tts, sentence) for sentence in read), deque(_marks_in(body)))
    if settings.spelling or len(text.strip()) == 1:  # a lone "a" or "." is meant by its name
        tokens = _spelled(text, cast, settings)
    else:
        tokens = read_text(text, cast, settings.punctuation)
    return Message(_in_sentences(tokens, settings), deque(marks))


def _in_sentences(
    tokens: Iterable[Assigned], settings: Settings
) -> Iterator[tuple[Synthesizer, Sentence]]:
    for tts, own in groupby(_pauses_with_their_words(tokens), attrgetter("tts")):
        read = sentences((assigned.token for assigned in own), tts.language)
        yield from ((tts, sentence) for sentence in restyled(read, settings.speed, settings.pitch))


def _pauses_with_their_words(tokens: Iterable[Assigned]) -> Iterator[Assigned]:
    """Give punctuation to the voice that spoke last, since only a word can change the voice."""
    speaking = None
    for tts, token in tokens:
        speaking = tts if isinstance(token.said, Word) else speaking
        yield Assigned(speaking or tts, token)


def _is_said_in_full(markup: str, cast: Cast) -> bool:
    """Can the chosen voice say all of some SSML, with no other voice and no stand-in?"""
    unread, covered = [], 0
    for said, cue in scan_ssml(markup, cast.chosen.lexicon, ANY_HERTZ):
        if isinstance(said, Unspoken):
            return False
        if isinstance(said, Word):
            scripts = {word.script for word in written_words(said.text) if not word.is_sign}
            if not said.fixed and scripts - cast.scripts - {LATIN}:
                return False
            unread.append(markup[covered : cue.span[0]])
            covered = max(covered, cue.span[1])
    rest, _, _ = _without_tags("".join([*unread, markup[covered:]]))
    return not any(map(has_meaning, rest))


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


def _spelled(text: str, cast: Cast, settings: Settings) -> Iterator[Assigned]:
    for word in re.finditer(r"\S+", text):
        for at in range(*word.span()):
            yield from _character(text, at, cast, settings)
        yield Assigned(cast.chosen, Token(",", Cue((word.end(), word.end()), "")))


def _key(name: str, cast: Cast, settings: Settings) -> Iterator[Assigned]:
    """Read such as "a", "space", "control_alt_delete" or "shift_kp-+"."""
    for part in _KEY_PART.findall(name):
        for word in part.split("-", 1) if len(part) > 1 else [part]:
            if len(word) == 1:
                yield from _character(word, 0, cast, settings)
            else:
                yield from read_text(re.sub(r"^f(?=\d)", "F ", _KEY_NAMES.get(word, word)), cast)


def _character(text: str, at: int, cast: Cast, settings: Settings) -> Iterator[Assigned]:
    is_capital = text[at].isupper() and settings.capitals == "spell"
    cue = Cue((at, at + 1), "", Style(pitch=_CAPITAL_PITCH if is_capital else 0))
    name = name_character(text[at], cast, cue)
    if is_capital and (tts := name[0].tts).language.code == "en":
        yield from in_words("capital", tts, cue)
    yield from name
