"""From plain text to tokens, each with the voice that says it.

A screen reader's user cannot see what has been left out. So whatever the chosen voice would drop
goes to a voice that can read it, or else is named.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from synth.apps.speechd import stand_ins
from synth.apps.speechd.cast import JAPANESE, Cast, Passage, WrittenWord, script_of, written_words
from synth.synthesizer import Synthesizer
from voices.language.languages import ENGLISH
from voices.language.ssml.parser import PLACEHOLDER
from voices.language.text.cues import Cue
from voices.language.text.naming import name_at, scan_naming
from voices.language.text.token import Token, Unspoken
from voices.language.utterance import Word

_BLANKS = {" ": "space", "\xa0": "space", "\t": "tab", "\n": "new line", "\r": "return"}
# A flag, or a character and its repeats. U+FE0F only asks for an emoji to be drawn in colour.
_SIGN = re.compile(rf"(?P<flag>{stand_ins.FLAG})|(?P<character>\S)(?:\ufe0f?(?P=character))*")
_LAYOUT = re.compile(f"[\u2500-\u259f\u2800{PLACEHOLDER}]")  # lines, boxes, and blanks
_APOSTROPHES = "\u02bb\u02bc"  # Unicode counts these as letters
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")
_MOST_REPEATS = 3  # that are said one by one


class Assigned(NamedTuple):
    """A token, and the voice that is to say it."""

    tts: Synthesizer
    token: Token


def read_text(text: str, cast: Cast, punctuation: str = "none") -> Iterator[Assigned]:
    """If the text has nothing but punctuation or lines and boxes, those are named."""
    is_silent = True
    for passage in cast.passages(text):
        tokens = _passage(text, passage, cast, punctuation)
        for assigned in _with_signs(tokens, text, passage, cast):
            is_silent = is_silent and not isinstance(assigned.token.said, Word)
            yield assigned
    if is_silent:
        for sign in _SIGN.finditer(text):
            yield from _sign(sign, cast.chosen, cast)


def name_character(character: str, cast: Cast, cue: Cue) -> list[Assigned]:
    """Name a character, in the language of a voice that knows it, or else in English."""
    tts: Synthesizer | None = cast.chosen
    if (script := script_of(character)) and script not in cast.scripts:
        tts = cast.reader_of(list(written_words(character)))
    return _named_by(tts, character, cast, cue)


def has_meaning(character: str) -> bool:
    """Must it be named if no rule reads it? Punctuation need not, nor lines and boxes."""
    if character.isascii() or character in _APOSTROPHES or _LAYOUT.match(character):
        return False
    kind = unicodedata.category(character)
    is_sign = kind in ("So", "Sm", "Sc", "Me", "Cn")  # Cn: newer than Python's tables
    return is_sign or kind[0] in "LN" or bool(_SKIN_TONE.match(character))


def _passage(text: str, passage: Passage, cast: Cast, punctuation: str) -> Iterator[Assigned]:
    """Hide the unreadable words from the passage's voice, and put stand-ins in their places."""
    tts, start, end, unreadable = passage
    shown = list(text[start:end])
    for word in unreadable:
        shown[word.start - start : word.end - start] = PLACEHOLDER * len(word.text)
    tokens = scan_naming("".join(shown), punctuation, tts.language, tts.lexicon)
    own = (each for token in tokens for each in _assigned(_moved(token, start), tts, cast))
    return merge(_stand_ins(unreadable, text, cast), own, key=lambda each: each.token.cue.span[0])


def _assigned(token: Token, tts: Synthesizer, cast: Cast) -> Iterator[Assigned]:
    """Give English what the voice cannot say, such as digits in a language read by its letters."""
    if not isinstance(token.said, Unspoken):
        yield Assigned(tts, token)
    elif tts.language.request != ENGLISH and tts is not cast.english():
        for english, (said, _) in read_text(token.said, Cast.alone(cast.english())):
            yield Assigned(english, Token(said, token.cue))


def _stand_ins(words: list[WrittenWord], text: str, cast: Cast) -> Iterator[Assigned]:
    """Say which script it is, once for a run of words, and then each word."""
    last_end = None
    for family, group in groupby(words, lambda word: word.family):
        run = list(group)
        script = JAPANESE if any(word.script == JAPANESE for word in run) else family
        for word in run:
            cue = Cue((word.start, word.end), "")
            if word is run[0] or any(map(script_of, text[last_end : word.start])):
                yield from in_words(script, cast.english(), cue)
            yield from _foreign_word(word.text, cast.english(), cue)
            last_end = word.end


def _foreign_word(word: str, english: Synthesizer, cue: Cue) -> list[Assigned]:
    """Say it in Latin letters, unless English would expand those, as in "avg". Then spell it."""
    latin = stand_ins.in_latin_letters(word)
    read = in_words(latin, english, cue)
    letters = "".join(said.text for _, (said, _) in read if isinstance(said, Word))
    if latin and letters == latin.replace(" ", ""):
        return read
    return in_words(stand_ins.spelled(word), english, cue)


def _with_signs(
    tokens: Iterable[Assigned], text: str, passage: Passage, cast: Cast
) -> Iterator[Assigned]:
    """Name the emoji and other signs that lie between the words, which no rule has read."""

    def signs_between(start: int, end: int) -> Iterator[Assigned]:
        for sign in _SIGN.finditer(text, start, end):
            if has_meaning(sign[0][0]):
                yield from _sign(sign, passage.tts, cast)

    covered = passage.start
    for assigned in tokens:
        said, cue = assigned.token
        if said:
            yield from signs_between(covered, cue.span[0])
            covered = max(covered, cue.span[1] if isinstance(said, Word) else cue.span[0])
        yield assigned
    yield from signs_between(covered, passage.end)


def _sign(sign: re.Match[str], tts: Synthesizer, cast: Cast) -> Iterator[Assigned]:
    cue = Cue(sign.span(), "")
    if sign["flag"]:
        yield from in_words(stand_ins.for_flag(sign["flag"]), cast.english(), cue)
        return
    name, count = _named_by(tts, sign["character"], cast, cue), sign[0].count(sign["character"])
    if count <= _MOST_REPEATS:
        yield from name * count
    else:
        yield from name
        yield from in_words(f"{count} times", cast.english(), cue)


def _named_by(tts: Synthesizer | None, character: str, cast: Cast, cue: Cue) -> list[Assigned]:
    if tts:
        tokens = name_at(character, 0, tts.language, tts.lexicon)
        if isinstance(tokens[0].said, Word):
            return [Assigned(tts, Token(said, cue)) for said, _ in tokens]
    name = _BLANKS.get(character) or stand_ins.for_character(character)
    return in_words(name, cast.english(), cue)


def in_words(text: str, tts: Synthesizer, cue: Cue) -> list[Assigned]:
    return [Assigned(tts, Token(said, cue)) for said, _ in tts.language.scan(text, tts.lexicon)]


def _moved(token: Token, offset: int) -> Token:
    start, end = token.cue.span
    return Token(token.said, token.cue._replace(span=(start + offset, end + offset)))
