"""The interface between the engine and a language."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from types import MappingProxyType

from costs.phones import CLASSES, Phone, PhoneSet
from voices.language import codes, ipa
from voices.language.lexicon_file import ARROW, Entry, first_pronunciation, split_line, words_in
from voices.language.questions import has_question_word
from voices.language.replacements import are_words, is_plain_spelling, is_surely_spelling
from voices.language.text.token import Token
from voices.language.utterance import Pronunciation, Word, is_nucleus

SPELLING_KINDS = ("characters", "spell-out", "verbatim", "letters", "digits")  # of <say-as>
# How open and loud each class of sound is: vowels most, and stops least.
_SONORITY = {name: -rank for rank, name in enumerate(CLASSES)}
_SONORITY["fricative"] = _SONORITY["stop"]  # neither usually leads the other inside a word


class Language(ABC):
    """A front end: it turns one language's text into words and phones. Only `scan` is required.

    Phones are IPA unless `phone` and `phones_from` say otherwise. In a word, each vowel ends in a
    digit for its stress: 1 for the main one, 2 for a lesser one and 0 for none.
    """

    #: The plug-in's name, which a voice stores in order to find it again.
    front_end = ""
    #: The phones of every voice in this language. With None, a voice has those of its corpus.
    phone_set: PhoneSet | None = None
    #: The function words, such as "the" and "of". The commonest each have a class, from 2 up, and
    #: the rest share class 1. With None, a corpus's commonest short words are used.
    word_classes: Mapping[str, int] | None = None
    #: May a voice's recorded questions outweigh `rises`?
    learns_questions = True
    #: Other names, in capitals, that a corpus's labels may have for phones of `phone_set`.
    label_aliases: Mapping[str, str] = MappingProxyType({})

    def __init__(self, code: str) -> None:
        self.code = code  # such as "en" or "pt-br"

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only how to make the language, since it may hold a running program."""
        return shared_language, (type(self), self.front_end, self.code)

    @property
    def name(self) -> str:
        """What messages call the language."""
        return self.code

    @property
    def base_code(self) -> str:
        """The code that all varieties of the language share, such as "pt" for "pt-br"."""
        return codes.base_code(self.code)

    @property
    def tag(self) -> str:
        """The code as BCP 47 writes it, such as "pt-BR"."""
        return codes.tag(self.code)

    @property
    def version(self) -> str:
        """The version of the program or data that gives the phones. A voice records it."""
        return ""

    @property
    def request(self) -> str:
        """What `find_language` takes to give this language."""
        return self.code if self.front_end == self.code == "en" else f"{self.front_end}:{self.code}"

    def start(self) -> None:  # noqa: B027
        """Raise `UniselError` now if something that `scan` needs is missing, or it cannot read."""

    @abstractmethod
    def scan(
        self, text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
    ) -> Iterator[Token]:
        """Yield the words and punctuation of `text` from `position` on.

        `text` may be the latest part of a longer one. Add `offset`, its place there, to each span.
        """

    def in_context(self, sentence: list[Word], written: list[str]) -> list[Word]:
        """Settle what depends on a word's neighbours. `written` is each one's part of the text."""
        return sentence

    def with_breaks(self, sentence: list[Word]) -> list[Word]:
        """Add commas where a speaker would breathe. A corpus's transcripts get none."""
        return sentence

    def rises(self, question: list[Word]) -> bool:
        """Does a question end on a rise? See also `learns_questions`."""
        return not has_question_word(question, self.base_code)

    def say_as(
        self, kind: str, order: str, text: str, user_lexicon: UserLexicon
    ) -> list[Word | str] | None:
        """Read SSML's <say-as interpret-as=kind format=order>, or return None if that fails."""
        if kind in (*SPELLING_KINDS, "telephone"):
            text = " ".join(filter(str.isalnum, text)).upper()
        elif kind not in ("cardinal", "number"):
            return None
        return [token.said for token in self.scan(text, user_lexicon)]

    def phones_from(self, written: str, alphabet: str = "") -> Pronunciation:
        """Read a pronunciation that a user wrote. A bad one raises `ValueError`.

        `alphabet` is as SSML names it, such as "ipa". It is empty for the entries of a lexicon.
        """
        if alphabet not in ("", "ipa"):
            raise ValueError(f"the alphabet must be ipa for {self.name}, not {alphabet!r}")
        return ipa.read(written)

    def entry(self, line: str) -> Entry:
        """Read a line of a user's lexicon. A bad one raises `ValueError`."""
        written, said = split_line(line)
        entry = self.entry_of(written, said)
        return entry._replace(words=words_in(line, written, said)) if entry.words else entry

    def entry_of(self, written: str, said: str) -> Entry:
        """Take `said` as phones if it can be, and else as other words if it plainly is."""
        if arrow := ARROW.match(said):
            if not (words := said[arrow.end() :]):
                raise ValueError("it needs words after the arrow")
            return Entry(written, (), words)
        first = first_pronunciation(written, said, self._is_phone)
        try:
            phones = self.phones_from(first)
        except ValueError as error:
            if are_words(written, first, self._is_phone):
                return Entry(written, (), said)
            raise ValueError(
                f"{error} (after a phrase, put a tab or a comma; before other words, put ->)"
            ) from None
        if not phones:
            raise ValueError("it needs a word and its phones")
        reads_ipa = type(self).phones_from is Language.phones_from
        if not (reads_ipa and is_plain_spelling(first, self._is_phone)):
            return Entry(written, phones)
        if is_surely_spelling(written, first):
            return Entry(written, (), said)
        doubt = (
            f"{first!r} is read as IPA. If it is words, write {written} -> {first};"
            " if it is IPA, put it between slashes"
        )
        return Entry(written, phones, doubt=doubt)

    def _is_phone(self, written: str) -> bool:
        try:
            return len(self.phones_from(written)) == 1
        except ValueError:
            return False

    def spelling(self, written: str) -> str:
        """Return the form under which a lexicon keeps a word or phrase."""
        return " ".join(unicodedata.normalize("NFC", written).replace("’", "'").split())

    def knows(self, word: str) -> bool:
        """Are the phones of this lower-case word better than a guess?"""
        return True

    def phone(self, name: str) -> Phone:
        """Describe a phone, given without its stress. An unknown one raises `ValueError`."""
        return ipa.describe(name)

    def syllables(self, phones: Pronunciation) -> list[Pronunciation]:
        """Split a word's phones, giving each syllable the longest start that `is_onset` allows.

        A word with no vowel is one syllable.

        >>> from voices.language import find_language
        >>> find_language("es").syllables(("k", "o1", "n", "t", "r", "a0"))
        [('k', 'o1', 'n'), ('t', 'r', 'a0')]
        """
        vowels = [i for i, phone in enumerate(phones) if is_nucleus(phone)]
        parts, start = [], 0
        for before, vowel in pairwise(vowels):
            cut = before + 1
            while cut < vowel and not self.is_onset(phones[cut:vowel]):
                cut += 1
            parts.append(phones[start:cut])
            start = cut
        return [*parts, phones[start:]]

    def is_onset(self, consonants: Pronunciation) -> bool:
        """Can a syllable start with these? In most languages, each must be more sonorous."""
        sonorities = (_SONORITY[self.phone(name).broad_class] for name in consonants)
        return len(consonants) == 1 or all(a < b for a, b in pairwise(sonorities))

    def pronunciations(self, word: Word) -> tuple[Pronunciation, ...]:
        """Return the ways in which a speaker may have said a word. The first is its own."""
        return (word.phones,)


@cache
def shared_language(kind: type[Language], front_end: str, code: str) -> Language:
    """Make each language only once in a process, so that its users share its caches."""
    language = kind(code)
    if not isinstance(language, Language):
        raise TypeError("it is not a subclass of Language")
    language.front_end = front_end
    return language


class UserLexicon(dict[str, Pronunciation]):
    """A user's own pronunciations in one language, by spelling. `read_lexicon` fills one.

    The entries that give other words, and no phones, are in `replacements`.
    """

    most_words = 1  # in any entry, since one may be a phrase

    def __init__(self, language: Language) -> None:
        self.language = language
        self.replacements: dict[str, list[Word | str]] = {}
        self.searched_lengths: dict[str, set[int]] = {}  # see `text.entries`

    def __bool__(self) -> bool:
        return bool(len(self) or self.replacements)

    def said_for(self, written: str) -> list[Word | str]:
        """Return the words, with any commas, that an entry has for this text; or else nothing."""
        spelling = self.language.spelling(written)
        for key in (spelling, spelling.lower()):
            if key in self:
                return [Word(spelling.lower(), self[key], fixed=True)]
            if key in self.replacements:
                return self.replacements[key]
        return []

    def find(self, written: str) -> Pronunciation | None:
        """Look a word up as it is written, and then in lower case."""
        spelling = self.language.spelling(written)
        return self.get(spelling) or self.get(spelling.lower())
