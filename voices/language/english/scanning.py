"""Text to tokens: pronounced words and punctuation, each with its place in the text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from voices.language.cues import Cue
from voices.language.english import lexicon
from voices.language.english.tokens import RULES
from voices.language.english.tokens.markup import unwrapped
from voices.language.token import SENTENCE_ENDS, Token, Unspoken
from voices.language.user_lexicon import UserLexicon, plain_spelling
from voices.language.utterance import PUNCTUATION, Word

_BLANKS = re.compile(r"[^\S\n\f\u2029]*")
_CLOSERS = re.compile(r"[\"'”’)]*")
_FIRST_WORD = re.compile(r"\S{1,60}")
_NEXT_WORD = re.compile(r"[^\S\n\f\u2029]{1,9}\S{1,60}")
_WORD_END = re.compile(r"(?<=\S)(?![\w\u0300-\u036f]|['’]\w|[.,]\d)")
_S_ENDING = re.compile(r"(?:['’]|(?<=[A-Z]{2}))s$")  # Nguyen's, GIFs


class _UsersEntry(NamedTuple):
    word: Word
    end: int  # in the text


def scan(
    text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
) -> Iterator[Token]:
    """Yield the tokens from `position` on. Their spans count from `offset` at the text's start."""
    # Each "\r\n" becomes one character. These are their places before and after, for the spans.
    pairs = [match.start() for match in re.finditer("\r\n", text)]
    singles = [place - number for number, place in enumerate(pairs)]
    text = unwrapped(text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " "))
    position -= bisect_left(pairs, position - 1)
    while (start := _after(_BLANKS, text, position)) < len(text):
        said: list[Word | str]
        if user_lexicon and (entry := _users_entry(text, start, user_lexicon)):
            said, end = [entry.word], entry.end
        elif expanded := _expand(text, start):
            said, end = [pronounce(word, user_lexicon) for word in expanded[0]], expanded[1]
        else:
            end = _foreign_end(text, start)
            said = [Unspoken(text[start:end])] if end > start else []
            end = max(end, start + 1)
        if said and said[-1] in SENTENCE_ENDS and isinstance(said[0], str):
            end = _after(_CLOSERS, text, end)
        first, last = (offset + place + bisect_left(singles, place) for place in (start, end))
        span, written = (first, last), text[position:end]
        for item in said or [""]:
            yield Token(item, Cue(span, written))
            written = ""
        position = end


def pronounce(word: str, user_lexicon: UserLexicon) -> Word | str:
    """Turn one of the words that a rule gives into a `Word`, unless it is punctuation."""

    def find(stem: str) -> lexicon.Pronunciation | None:
        return lexicon.spell(stem.lower()) if stem.isupper() else user_lexicon.get(stem)

    if word in PUNCTUATION:
        return word
    phones = find(word)
    # A form of the user's word follows it, unless CMUdict has that form as a word of its own.
    if not phones and (word.endswith("'s") or (user_lexicon and not lexicon.look_up(word))):
        phones = lexicon.inflected(word, find)
    if phones:
        return Word(word.lower(), phones, fixed=True)
    return Word(word, lexicon.pronunciations(word)[0])


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _users_entry(text: str, position: int, user_lexicon: UserLexicon) -> _UsersEntry | None:
    """Return the longest entry, such as C++ or New York, that starts here and ends with a word."""
    reach = _after(_FIRST_WORD, text, position)
    for _ in range(user_lexicon.most_words - 1):
        reach = _after(_NEXT_WORD, text, reach)
    chunk = text[position:reach]
    for written in reversed([chunk[: end.start()] for end in _WORD_END.finditer(chunk)]):
        phones = user_lexicon.find(written)
        if not phones and (ending := _S_ENDING.search(written)):
            stem = user_lexicon.find(written[: ending.start()])
            phones = stem and stem + lexicon.s_ending(stem[-1])
        if phones:
            word = Word(plain_spelling(written).lower(), phones, fixed=True)
            return _UsersEntry(word, position + len(written))
    return None


def _expand(text: str, position: int) -> tuple[list[str], int] | None:
    for pattern, expansion in RULES:
        if (match := pattern.match(text, position)) and (said := expansion(match)) is not None:
            return said.split(), match.end()
    return None


def _foreign_end(text: str, position: int) -> int:
    """Return the end of the word of another script here. A quotation mark or an emoji is none."""
    end = position
    while end < len(text) and not text[end].isascii() and _has_meaning(text[end], end > position):
        end += 1
    return end


def _has_meaning(character: str, in_word: bool) -> bool:
    kind = unicodedata.category(character)
    return (
        kind[0] in "LN"
        or kind in ("Sm", "Sc")
        or character == "\ufffd"
        or (in_word and kind[0] == "M")
    )
