"""Cutting text in any language into words and clauses, by its blanks and punctuation alone."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from anyascii import anyascii

_MARKS = {
    "?": "?？؟፧‽\u037e",
    "!": "!！",
    ".": ".。．।॥։۔።…។။",
    ",": ",;:，、；：،؛፣፤၊()（）[]–—―¿¡",
}
_BRACKETS = "()（）[]¿¡"  # one of these before a word ends the clause before it
_SPOKEN_SIGNS = "%‰&@§°"  # Unicode calls them punctuation or pictures, but they are words
_LONGEST_WORD = 60  # characters; a script without blanks is cut there
_LONGEST_CLAUSE = 200  # characters
# These separate two words even with no blank beside them.
_TIGHT = "？！。．，、；：।॥—―…"
_BLANK = r"\s\x00-\x1f\x7f\ud800-\udfff\ufffc\u200b"
# A blank line or a page's end; or a word with its punctuation; or punctuation by itself.
_PIECE = re.compile(
    r"(?P<gap>(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*(?=[\r\n])|[\f\u2029])"
    rf"|[^{_BLANK}{_TIGHT}]{{1,{_LONGEST_WORD}}}[{_TIGHT}]{{0,9}}|[{_TIGHT}]{{1,9}}"
)


class Piece(NamedTuple):
    """A word or a mark, and the characters of the text that it stands for."""

    text: str
    start: int
    end: int


class Clause(NamedTuple):
    words: list[Piece]  # as they are written, without the punctuation around them
    mark: Piece | None  # one of `PUNCTUATION`; none at the text's end, or where a long one is cut


def clauses(text: str, position: int = 0, *, dotted_ordinals: bool = False) -> Iterator[Clause]:
    """Yield the clauses from `position` on. With `dotted_ordinals`, "3." is a word.

    >>> [([word.text for word in words], mark.text) for words, mark in clauses("Ja, Dr. Öz kam!")]
    [(['Ja'], ','), (['Dr.', 'Öz', 'kam'], '!')]
    """
    words: list[Piece] = []
    length = 0
    for match, following in pairwise(chain(_PIECE.finditer(text, position), [None])):
        assert match
        before, word, after = _split_off_punctuation(match[0])
        start, end = match.start() + len(before), match.end() - len(after)
        opens = word and any(bracket in before for bracket in _BRACKETS)
        if words and (opens or length + len(word) > _LONGEST_CLAUSE):
            yield Clause(words, Piece(",", match.start(), start) if opens else None)
            words, length = [], 0

        mark = "." if match["gap"] else _mark_in(after, alone=not word)
        next_word = _split_off_punctuation(following[0])[1] if following else ""
        if word and after[:1] == "." and _is_abbreviated(word, next_word, dotted_ordinals):
            word, end, mark = f"{word}.", end + 1, _mark_in(after[1:], alone=False)
        if mark == "." and "..." in after.replace("…", "...") and next_word[:1].islower():
            mark = ","
        if word:
            words.append(Piece(word, start, end))
            length += len(word) + 1
        if mark:
            yield Clause(words, Piece(mark, end, match.end()))
            words, length = [], 0
    if words:
        yield Clause(words, None)


def _split_off_punctuation(piece: str) -> tuple[str, str, str]:
    """Return the punctuation before a word, the word, and the punctuation after it."""
    spoken = [i for i, character in enumerate(piece) if _is_spoken(character)]
    if not spoken or not piece.strip("<>=+|~"):  # such as ==== or =>; a lone sign is spoken
        return ("", piece, "") if piece in ("+", "=", "<", ">") else ("", "", piece)
    start, end = spoken[0], spoken[-1] + 1
    if piece[start].isdigit() and piece[:start].endswith("-"):
        start -= 1
    return piece[:start], piece[start:end], piece[end:]


def _is_spoken(character: str) -> bool:
    kind = unicodedata.category(character)
    is_word = kind[0] in "LMN" and character != "\ufe0f"  # U+FE0F only colours an emoji
    return is_word or kind in ("Sm", "Sc") or character in _SPOKEN_SIGNS


def _mark_in(punctuation: str, *, alone: bool) -> str:
    """Return the strongest mark in some punctuation. A hyphen that stands alone is a dash."""
    found = (mark for mark, signs in _MARKS.items() if any(sign in signs for sign in punctuation))
    return next(found, "," if alone and punctuation in ("-", "--") else "")


def _is_abbreviated(word: str, next_word: str, dotted_ordinals: bool) -> bool:
    """Does the full stop after `word` belong to it, and end no sentence?"""
    if not next_word:
        return False
    if word.isdigit():
        return next_word[0].islower() or (dotted_ordinals and len(word) <= 2)
    is_initial = len(word) == 1 and (word.isupper() or (word.islower() and len(next_word) == 1))
    is_dotted = bool(re.fullmatch(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}", word))
    is_cased = word[-1].islower()  # a script without capitals may leave out its vowels too
    lacks_vowels = is_cased and len(word) <= 4 and not re.search("(?i)[aeiouy]", anyascii(word))
    runs_on = len(word) <= 4 and (next_word[0].islower() or next_word[0].isdigit())
    return is_initial or is_dotted or lacks_vowels or runs_on
