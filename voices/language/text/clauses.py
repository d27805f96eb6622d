"""Cutting text in any language into words and clauses, by its blanks and punctuation alone."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from voices.language.text.full_stops import is_abbreviated, is_ordinal
from voices.language.text.lines import ends_a_sentence
from voices.language.text.scripts import GREEK, HYPHENS, UNSPACED

#: The signs of all scripts, under the mark of `PUNCTUATION` that each stands for.
MARKS = {
    "?": "?？؟፧‽\u037e",
    "!": "!！",
    ".": ".。．｡।॥։۔።…។။",
    ",": ",;:，､、；：،؛፣፤၊·\u0387()（）[]–—―¿¡",
}
_BRACKETS = "()（）[]¿¡"  # one of these before a word ends the clause before it
# Unicode calls these punctuation or pictures, but they are words. The range has units such as ㎞.
_SPOKEN_SIGN = re.compile("[%％٪‰&@§°℃℉\u3380-\u33df]")
_LONGEST_WORD = 60  # characters; a script without blanks is cut there, or after a number
_LONGEST_CLAUSE, _LONGEST_NUMBER = 200, 40  # characters
# These separate two words even with no blank beside them.
TIGHT = "？！。．｡，､、；：।॥—―…۔؟؛،։።፣፧។။၊\u037e"
_BLANK = r"\s\x00-\x1f\x7f\ud800-\udfff\ufffc\u200b"
_IN_A_WORD = f"[^{_BLANK}{TIGHT}]"
# A line's or a page's end; or a word with its punctuation; or punctuation by itself.
_PIECE = re.compile(
    r"(?P<gap>[\n\f\u2029])(?:[ \t]*>)*"
    rf"|{_IN_A_WORD}{{1,{_LONGEST_WORD}}}(?:(?<=[\d.,−-])[\d.,%°CF]{{1,{_LONGEST_NUMBER}}})?"
    rf"[{TIGHT}]{{0,9}}|[{TIGHT}]{{1,9}}"
)
_START_OF_A_NUMBER = re.compile(rf"(?:[{HYPHENS}]\.?|(?<![.)\]])\.)$")  # -5, .5
_WIDE = str.maketrans(",.;:?!", "，．；：？！")
_NARROW = str.maketrans("．：，،", ".:,,")
_BESIDE_UNSPACED = re.compile(
    rf"(?<=[{UNSPACED}])(?:[,;:?!]|\.(?![A-Za-z]))|[,.;:?!](?=[{UNSPACED}“「])"
)
# With no pause, "2,5-5" would sound like 2,55. Two times, as in "9.30-10.15", need none.
_DECIMAL_RANGE = re.compile(r"(?<![\w.,])(?!\d\d?\.\d\d.\d\d?\.\d\d)(\d+[.,]\d\d?)[-–](?=\d)")
#: Stands for the dash of "5,- €", which is no pause.
NO_CENTS = "\u2060\u2060"
_DASH_FOR_CENTS = re.compile(r"(?<=\d),[-–—](?=[\s€.]|$)")
_IN_A_NUMBER = re.compile(r"(?<=\d)(?:[．：](?=\d)|[，،](?=000))")


class Piece(NamedTuple):
    """A word or a mark, and the characters of the text that it stands for."""

    text: str
    start: int
    end: int
    spoken: str | None = None  # the words to say for a number or a unit; "" if there are none


class Clause(NamedTuple):
    words: list[Piece]  # as they are written, without the punctuation around them
    mark: Piece | None  # one of `PUNCTUATION`; none at the text's end, or where a long one is cut


def with_usual_marks(text: str) -> str:
    """Give Chinese and Japanese their wide marks, and numbers their usual ones. Nothing moves."""
    text = _DECIMAL_RANGE.sub(r"\1—", _DASH_FOR_CENTS.sub(NO_CENTS, text))
    if not re.search(f"[{UNSPACED}．：，،]", text):
        return text
    text = _BESIDE_UNSPACED.sub(lambda mark: mark[0].translate(_WIDE), text)
    return _IN_A_NUMBER.sub(lambda mark: mark[0].translate(_NARROW), text)


def clauses(
    text: str, position: int = 0, *, language: str = "", dotted_ordinals: bool = False
) -> Iterator[Clause]:
    """Yield the clauses from `position` on. With `dotted_ordinals`, "3." may be a word.

    `language` is a base code.

    >>> [([word.text for word in words], mark.text) for words, mark in clauses("Ja, Dr. Öz kam!")]
    [(['Ja'], ','), (['Dr.', 'Öz', 'kam'], '!')]
    """
    words: list[Piece] = []
    length = 0
    pieces = (
        match
        for match in _PIECE.finditer(text, position)
        if match["gap"] != "\n" or ends_a_sentence(text, match.start())
    )
    for match, following in pairwise(chain(pieces, [None])):
        assert match
        before, word, after = _split_off_punctuation(match)
        start, end = match.start() + len(before), match.end() - len(after)
        opens = word and any(bracket in before for bracket in _BRACKETS)
        # The rest of a number, or its unit, stays with it.
        room = _LONGEST_CLAUSE + _LONGEST_NUMBER * bool(words and words[-1].text[-1].isdigit())
        if words and (opens or length + len(word) > room):
            yield Clause(words, Piece(",", match.start(), start) if opens else None)
            words, length = [], 0

        mark = "." if match["gap"] else _mark_in(after, alone=not word)
        next_word = _split_off_punctuation(following)[1] if following and mark else ""
        if word and next_word and following and after[:1] == ".":
            earlier = [each.text for each in words[-2:]]
            if is_abbreviated(earlier, word, next_word) or (
                dotted_ordinals
                and after == "."
                and is_ordinal(earlier, word, following[0], language)
            ):
                word, end, mark = f"{word}.", end + 1, _mark_in(after[1:], alone=False)
        if mark == "." and "..." in after.replace("…", "...") and next_word[:1].islower():
            mark = ","
        if word:
            words.append(Piece(word, start, end))
            length += len(word) + 1
        if ";" in after and any(re.match(f"[{GREEK}]{{2}}", each.text) for each in words):
            mark = "?"  # Greek's question mark
        if mark:
            yield Clause(words, Piece(mark, end, match.end()))
            words, length = [], 0
    if words:
        yield Clause(words, None)


def _split_off_punctuation(match: re.Match[str]) -> tuple[str, str, str]:
    """Return the punctuation before a word, the word, and the punctuation after it."""
    if (piece := match[0]).isalpha():
        return "", piece, ""
    spoken = [i for i, character in enumerate(piece) if is_spoken(character)]
    if match["gap"] or not spoken or not piece.strip("<>=+|~"):  # such as ==== or =>
        is_a_sign = piece in ("+", "=", "<") or (piece == ">" and match.start() > 0)
        return ("", piece, "") if is_a_sign else ("", "", piece)
    start, end = spoken[0], spoken[-1] + 1
    if re.match(r"[A-Z]{0,2}\W?\d", piece[start:]) and (
        lead := _START_OF_A_NUMBER.search(piece, 0, start)
    ):
        start = lead.start()
    return piece[:start], piece[start:end], piece[end:]


def is_spoken(character: str) -> bool:
    kind = unicodedata.category(character)
    is_word = kind[0] in "LMN" and character != "\ufe0f"  # U+FE0F only colours an emoji
    is_sign = kind in ("Sm", "Sc") and character != "|"  # which rules a table
    return is_word or is_sign or bool(_SPOKEN_SIGN.match(character))


def _mark_in(punctuation: str, *, alone: bool) -> str:
    """Return the strongest mark in some punctuation. A hyphen that stands alone is a dash."""
    if not punctuation:
        return ""
    found = (mark for mark, signs in MARKS.items() if any(sign in signs for sign in punctuation))
    return next(found, "," if alone and punctuation in ("-", "--") else "")
