"""The base of a simple front end, which only has to give each word its phones."""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterator

from anyascii import anyascii

from voices.language.front_end import Language, UserLexicon
from voices.language.text.clauses import Piece, clauses
from voices.language.text.cues import Cue
from voices.language.text.token import Token, Unspoken
from voices.language.utterance import Pronunciation, Word, is_nucleus

_MARKED = re.compile(r"(?<![\d+])\+(?=[^\W\d_])")  # as Festvox's prompts mark a stressed vowel
_SHORTEST_MARKED = 4  # characters; "a+e" is a sum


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

    @abstractmethod
    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        """Return the phones of each written word of a clause; none for one that cannot be said."""

    def scan(
        self, text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
    ) -> Iterator[Token]:
        for words, mark in clauses(text, position, dotted_ordinals=self.dotted_ordinals):
            if words and text.startswith(".", words[-1].end):  # an abbreviation may end a sentence
                dotted = words[-1]._replace(text=words[-1].text + ".")
                words[-1] = dotted if dotted.text in user_lexicon.replacements else words[-1]
            said = list(self._said(words, user_lexicon)) if words else []
            if mark:
                said.append((mark.text, mark))
            for item, (_, start, end) in said:
                yield Token(item, Cue((offset + start, offset + end), text[position:end]))
                position = end

    def _said(
        self, pieces: list[Piece], user_lexicon: UserLexicon
    ) -> Iterator[tuple[Word | str, Piece]]:
        """Yield each word of a clause, or phrase of the user's lexicon, with its place."""
        spellings, stresses = zip(*(_unmarked(piece.text) for piece in pieces), strict=True)
        pronounced = self.pronounce(list(spellings))
        first = 0
        while first < len(pieces):
            count, users = _users_entry(spellings[first:], user_lexicon)
            spelling = " ".join(spellings[first : first + count])
            place = Piece(spelling, pieces[first].start, pieces[first + count - 1].end)
            if users:
                yield from ((said, place) for said in users)
            elif phones := _restressed(pronounced[first], stresses[first]):
                yield Word(spelling.lower(), phones), place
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


def _unmarked(written: str) -> tuple[str, int | None]:
    """Take out invisible characters and a + for stress. Also return which vowel had the +."""
    word = re.sub("[\u00ad\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", written))
    word = word.replace("’", "'")
    mark = _MARKED.search(word)
    if not (mark and len(word) >= _SHORTEST_MARKED and _is_vowel_letter(word[mark.end()])):
        return word, None
    if mark.start() and word[mark.end()].isupper() and not word.isupper():  # as in Tom+Anna
        return word, None
    return _MARKED.sub("", word), sum(map(_is_vowel_letter, word[: mark.start()]))


def _is_vowel_letter(letter: str) -> bool:
    return bool(re.search("(?i)[aeiou]|^y$", anyascii(letter))) and not has_breve(letter)


def has_breve(letter: str) -> bool:
    """A breve turns a vowel into a glide, as it turns и into й."""
    return "\u0306" in unicodedata.normalize("NFD", letter)


def _restressed(phones: Pronunciation, stressed: int | None) -> Pronunciation:
    vowels = [i for i, phone in enumerate(phones) if is_nucleus(phone)]
    if stressed is None or stressed >= len(vowels):
        return phones
    return tuple(
        phone[:-1] + str(int(i == vowels[stressed])) if i in vowels else phone
        for i, phone in enumerate(phones)
    )
