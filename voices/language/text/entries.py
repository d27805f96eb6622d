"""Finding a lexicon's entries that cutting a text into words would miss.

Such an entry has punctuation, as "EE. UU." does, or is in a script without blanks.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from voices.language.front_end import UserLexicon
from voices.language.text.clauses import TIGHT, Piece, is_spoken
from voices.language.text.scripts import UNSPACED

_JOINS = re.compile(rf"[^\W{UNSPACED}]{{2}}")  # two characters of one word
_NEEDS_NO_BLANK = re.compile(f"[{UNSPACED}{TIGHT}]")
_NEXT = re.compile(r"[ \u00a0]*(.?)")


def lengths_by_initial(spellings: Iterable[str]) -> dict[str, set[int]]:
    """Index the entries that need this search by their first character, in lower case."""
    lengths: dict[str, set[int]] = {}
    for spelling in spellings:
        edges = (edge for word in spelling.split() for edge in (word[0], word[-1]))
        is_missed = _NEEDS_NO_BLANK.search(spelling) or not all(map(is_spoken, edges))
        if is_missed and any(map(is_spoken, spelling)):
            lengths.setdefault(spelling[0].lower(), set()).add(len(spelling))
    return lengths


def entries_in(text: str, position: int, lexicon: UserLexicon) -> Iterator[Piece]:
    """Yield the entries from `position` on. Of those that start together, the longest wins."""
    while lexicon.searched_lengths and position < len(text):
        start, position = position, position + 1
        for length in sorted(lexicon.searched_lengths.get(text[start].lower(), ()), reverse=True):
            written, end = text[start : start + length], start + length
            is_in_a_word = any(edge and _JOINS.match(text, edge - 1) for edge in (start, end))
            if written == written.strip() and not is_in_a_word and lexicon.said_for(written):
                yield Piece(" ".join(written.split()), start, position := min(end, len(text)))
                break


def with_marks_hidden(text: str, entries: list[Piece]) -> str:
    """Put letters for the entries' punctuation, so that it ends no clause. Nothing moves.

    A mark at an entry's end may end the sentence too, so it stays unless that plainly goes on.
    """
    parts, position = [], 0
    for _, start, end, _ in entries:
        following = _NEXT.match(text, end)
        assert following
        if not (following[1].islower() or following[1].isdigit() or following[1] in (",", ";")):
            end = _trimmed(text, start, end).end
        hidden = (c if is_spoken(c) else " " if c.isspace() else "x" for c in text[start:end])
        parts += [text[position:start], *hidden]
        position = end
    return "".join(parts) + text[position:]


def cut_at_entries(text: str, words: list[Piece], entries: list[Piece]) -> list[Piece]:
    """Make each of a clause's `entries` one word, apart from whatever it is joined to."""
    edges = [words[0].start, *(edge for e in entries for edge in (e.start, e.end)), words[-1].end]
    cut = [e._replace(end=min(e.end, words[-1].end)) for e in entries if e.start >= edges[0]]
    for start, end in list(pairwise(edges))[::2]:  # the stretches between the entries
        for word in words:
            if start <= word.start and word.end <= end:
                cut.append(word)
            elif (rest := _trimmed(text, max(start, word.start), min(end, word.end))).text:
                cut.append(rest)
    return sorted(cut, key=lambda piece: piece.start)


def _trimmed(text: str, start: int, end: int) -> Piece:
    """Leave out the punctuation around a stretch of text, but not a number's sign."""
    while start < end and not (is_spoken(text[start]) or re.match(r"-\d", text[start:end])):
        start += 1
    while start < end and not is_spoken(text[end - 1]):
        end -= 1
    return Piece(text[start:end], start, end)
