"""Saying characters by name: punctuation for a proofreader or a screen reader, and spelling."""

import re
import unicodedata
from collections.abc import Iterator
from heapq import merge

from costs.common.errors import UniselError
from voices.language.front_end import Language, UserLexicon
from voices.language.text.cues import Cue
from voices.language.text.token import Token, Unspoken
from voices.language.utterance import Word

#: How much punctuation is named, from least to most. These are speech-dispatcher's levels.
PUNCTUATION_LEVELS = ("none", "some", "most", "all")
_SOME = "#$%&*+/<=>@\\^_`|~•"
_ONLY_ALL = ".,?!'’…-¿¡。，、？！"
_PAUSING = ".,;:?!…。，、？！"
_MARK = re.compile(r"[^\w\s]|_")
# A mark inside a word or a number is never named: don't, 3.5, 1,000.
_INNER = re.compile(r"(?<=[^\W\d_])['’](?=[^\W\d_])|(?<=\d)[.,](?=\d)")


def scan_naming(text: str, level: str, language: Language, lexicon: UserLexicon) -> Iterator[Token]:
    """Like `language.scan`, but the punctuation of this level is spoken too."""
    if level not in PUNCTUATION_LEVELS:
        raise UniselError(f"punctuation is one of {', '.join(PUNCTUATION_LEVELS)}, not {level!r}")
    if level == "none":
        return language.scan(text, lexicon)
    named: list[int] = []

    def hidden(mark: re.Match[str]) -> str:
        """Blank out a mark that gets a name, so that no rule says it too. Its pause stays."""
        if not _is_named(mark[0], level) or _INNER.match(text, mark.start()):
            return mark[0]
        named.append(mark.start())
        ends_phrase = mark[0] in _PAUSING and not text[mark.end() : mark.end() + 1].isalnum()
        return mark[0] if ends_phrase else " "

    rest = language.scan(_MARK.sub(hidden, text), lexicon)
    names = (token for at in named for token in name_at(text, at, language, lexicon))
    return _as_written(merge(names, rest, key=_place), text)


def name_at(text: str, at: int, language: Language, lexicon: UserLexicon) -> list[Token]:
    """Return the tokens that name one character of a text."""
    said = language.say_as("characters", "", text[at], lexicon) or []
    words: list[Word | str] = [item for item in said if isinstance(item, Word)]
    return [Token(item, Cue((at, at + 1), "")) for item in words or [Unspoken(text[at])]]


def _is_named(mark: str, level: str) -> bool:
    if level == "some":
        return mark in _SOME
    is_mark = mark.isascii() or unicodedata.category(mark)[0] == "P"
    return is_mark and mark.isprintable() and (level == "all" or mark not in _ONLY_ALL)


def _place(token: Token) -> float:
    """Order words by their starts and pauses by their ends, so a pause follows its mark's name."""
    start, end = token.cue.span
    return start if isinstance(token.said, Word) else end - 0.5


def _as_written(tokens: Iterator[Token], text: str) -> Iterator[Token]:
    """Give the tokens their shares of the real text, for subtitles."""
    given = 0
    for said, cue in tokens:
        yield Token(said, cue._replace(written=text[given : cue.span[1]]))
        given = max(given, cue.span[1])
