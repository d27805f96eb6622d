"""The base of a simple front end, which only has to give each word its phones."""

import re
import unicodedata
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from voices.language.documents.stray_markup import without_markup
from voices.language.front_end import Language, UserLexicon
from voices.language.text import stress_marks
from voices.language.text.clauses import Piece, clauses, with_usual_marks
from voices.language.text.cues import Cue
from voices.language.text.entries import cut_at_entries, entries_in, with_marks_hidden
from voices.language.text.token import Token, Unspoken
from voices.language.utterance import Pronunciation, Word

if TYPE_CHECKING:
    from voices.language.text.quantities import Quantities

_NUMERAL = re.compile(r"\d|\b[IVX]+(?:[IVX]|er?|ème)\b")
_INVISIBLE = re.compile("[\u00ad\u200e\u200f\u2060\ufeff]")


class Phonemizer(Language):
    """A `Language` that needs only `pronounce`.

    >>> class Tokipona(Phonemizer):
    ...     def pronounce(self, words):
    ...         return [self.phones_from(word.lower()) for word in words]
    >>> from voices.language import words_of
    >>> [word.phones for word in words_of("Sina pona!", language=Tokipona("tok"))]
    [('s', 'i1', 'n', 'a0'), ('p', 'o1', 'n', 'a0')]
    """

    @property
    def dotted_ordinals(self) -> bool:
        """Does the language write "3." for "third"?"""
        return False

    @property
    def largest_number(self) -> int | None:
        """The largest whole number that `pronounce` reads from digits, or -1 if it reads none.

        It gets larger ones as words, and so too signs, decimals and units. With None, it gets all
        of these as they are written.
        """
        return None

    def decimal_point(self, usual_mark: str) -> str:
        """Return what to put between digits for a decimal mark, where CLDR has no word for it."""
        return " koma " if usual_mark == "," else " point "

    def readable(self, words: str) -> str:
        """Respell CLDR's words for a number or a unit, if `pronounce` cannot read them."""
        return words

    def stressed(self, phones: Pronunciation, nucleus: int, letter: str) -> Pronunciation:
        """Move a word's stress to the phone at `nucleus`, which is written as `letter`."""
        return stress_marks.stressed_at(phones, nucleus)

    @abstractmethod
    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        """Return the phones of each written word of a clause; none for one that cannot be said."""

    def scan(
        self, text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
    ) -> Iterator[Token]:
        text, source_map = without_markup(text, is_start=offset == 0)
        position = source_map.position_of(position) if source_map else position
        marked = with_usual_marks(text)
        entries = list(entries_in(text, position, user_lexicon))
        for words, mark in clauses(
            with_marks_hidden(marked, entries),
            position,
            language=self.base_code,
            dotted_ordinals=self.dotted_ordinals,
        ):
            if words and entries:
                first = bisect_right(entries, words[0].start, key=lambda entry: entry.end)
                last = bisect_left(entries, words[-1].end, key=lambda entry: entry.start)
                words = cut_at_entries(marked, words, entries[first:last])
            if (
                words
                and _NUMERAL.search(marked, words[0].start, words[-1].end)
                and self._quantities
            ):
                words = self._quantities.in_words(marked, words)
            said = list(self._said(words, user_lexicon)) if words else []
            if mark:
                said.append((mark.text, mark))
            for item, (_, start, end, spoken) in said:
                first, last = source_map.source_span(start, end) if source_map else (start, end)
                cue = Cue((offset + first, offset + last), text[position:end])
                yield Token(item, cue._replace(spoken=_plain(spoken).lower()) if spoken else cue)
                position = end

    @cached_property
    def _quantities(self) -> Quantities | None:
        if self.largest_number is None:
            return None
        from voices.language.text.quantities import Quantities  # slow to import

        return Quantities(self.code, self.largest_number, self.decimal_point, self.readable)

    def _pronounced(self, pieces: list[Piece]) -> tuple[tuple[str, ...], list[Pronunciation]]:
        """Return the spellings of a clause's words, and their phones with any marked stress."""
        spellings, stresses = zip(*(self._unmarked(piece.text) for piece in pieces), strict=True)
        spoken = [
            spelling if piece.spoken is None else _plain(piece.spoken)
            for spelling, piece in zip(spellings, pieces, strict=True)
        ]
        said = iter(self.pronounce(list(filter(None, spoken))))
        pronounced = [next(said) if word else () for word in spoken]
        for i, letter in enumerate(stresses):
            if letter is not None and pieces[i].spoken is None:
                nucleus = stress_marks.nucleus_of(spellings[i], letter, pronounced[i])
                if nucleus is not None:
                    pronounced[i] = self.stressed(pronounced[i], nucleus, spellings[i][letter])
        return spellings, pronounced

    def _unmarked(self, written: str) -> tuple[str, int | None]:
        """Take a mark of stress out of a word. Also return the place of the letter that had it."""
        if stress_marks.ACUTE in written:
            bare, letter = stress_marks.without_acute(_INVISIBLE.sub("", written))
            if letter is not None and stress_marks.is_cyrillic(bare[letter]):
                return _plain(bare), letter
            # In other scripts, an acute that changes the sounds is a part of the spelling.
            if letter is not None and self.pronounce([bare]) == self.pronounce([_plain(written)]):
                return _plain(written), letter
        return stress_marks.without_plus(_plain(written))

    def _said(
        self, pieces: list[Piece], user_lexicon: UserLexicon
    ) -> Iterator[tuple[Word | str, Piece]]:
        """Yield each word of a clause, or phrase of the user's lexicon, with its place."""
        spellings, pronounced = self._pronounced(pieces)
        first = 0
        while first < len(pieces):
            count, users = _users_entry(spellings[first:], user_lexicon)
            spelling = " ".join(spellings[first : first + count])
            place = Piece(spelling, pieces[first].start, pieces[first + count - 1].end)
            if users:
                yield from ((said, place) for said in users)
            elif phones := pronounced[first]:
                yield Word(spelling.lower(), phones), place._replace(spoken=pieces[first].spoken)
            else:
                yield Unspoken(spelling), place
            first += count


def _users_entry(spellings: tuple[str, ...], lexicon: UserLexicon) -> tuple[int, list[Word | str]]:
    """Return how many words the longest entry here has and what it says, or else 1 and nothing."""
    for count in range(min(lexicon.most_words, len(spellings)) if lexicon else 0, 0, -1):
        written = " ".join(spellings[:count])
        if said := lexicon.said_for(written) or lexicon.said_for(written.removesuffix(".")):
            return count, said
    return 1, []


def _plain(written: str) -> str:
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", written)).replace("’", "'")
