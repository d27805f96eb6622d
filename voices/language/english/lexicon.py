"""Pronunciations: from the dictionary, or built from its words, or by the letter-to-sound model."""

import re
from functools import cache, lru_cache

from voices.language.english import derivation, letter_to_sound, spelling, word_classes
from voices.language.english.derivation import inflected, s_ending
from voices.language.english.sorted_lines import DATA, entries
from voices.language.utterance import Pronunciation

#: "word PHONE PHONE ..." lines sorted by word.
CMUDICT = DATA / "cmudict.txt"
#: Model-written lines of the same form, for words that CMUdict lacks or gives a rare sound first.
ADDITIONS = DATA / "additions.txt"
_MOST_INITIALS = 4
_VOWEL = re.compile("[aeiouy]")


def look_up(word: str) -> list[Pronunciation]:
    """Return the dictionary's pronunciations of a lower-case word; none if it is unknown."""
    return list(dict.fromkeys(entries(ADDITIONS, word) + entries(CMUDICT, word)))


@lru_cache(maxsize=20_000)
def pronunciations(word: str) -> tuple[Pronunciation, ...]:
    """Return at least one way to say a word of a-z and apostrophes; the first is the default.

    >>> pronunciations("cat's")
    (('K', 'AE1', 'T', 'S'),)
    """
    if known := look_up(word):
        return tuple(known)
    if word.endswith("'s"):
        return tuple(stem + s_ending(stem[-1]) for stem in pronunciations(word[:-2]))
    if not _VOWEL.search(word):
        return (spell(word),)
    return (built(word) or letter_to_sound.predict(word) or spell(word),)


@lru_cache(maxsize=20_000)
def built(word: str) -> Pronunciation | None:
    """Say a word that the dictionary lacks by words that it has, if that can be done."""
    return (
        _regular(word)
        or derivation.first_found(_derived, [word, *spelling.american(word)])
        or _with_initials(word)
    )


def is_guessed(word: str) -> bool:
    """Is a word neither in the dictionary nor a regular form of one that is?"""
    return not (look_up(word) or _regular(word))


def spell(word: str) -> Pronunciation:
    """Return the names of a word's letters."""
    return tuple(phone for c in word if c.isalpha() for phone in _letter_name(c))


@cache
def _letter_name(letter: str) -> Pronunciation:
    return look_up(letter + ".")[0]


def _first(word: str) -> Pronunciation | None:
    return next(iter(look_up(word)), None)


def _regular(word: str) -> Pronunciation | None:
    american = filter(word_classes.classes, spelling.american(word))
    return inflected(word, _first) or derivation.first_found(_first, american)


def _is_a_part(word: str) -> bool:
    return derivation.is_a_part(word) or (len(word) > 3 and bool(entries(ADDITIONS, word)))


def _part(word: str) -> Pronunciation | None:
    return _first(word) if _is_a_part(word) else None


def _suffixed(word: str) -> Pronunciation | None:
    """Say a part with up to two endings, as in "clickables"."""

    def stem(shorter: str) -> Pronunciation | None:
        return _part(shorter) or derivation.suffixed(shorter, _part)

    return stem(word) or inflected(word, stem)


def _derived(word: str) -> Pronunciation | None:
    def whole(stem: str) -> Pronunciation | None:
        return derivation.prefixed(stem, _suffixed) or derivation.compound(stem, _part)

    return _suffixed(word) or whole(word) or inflected(word, whole)


def _with_initials(word: str) -> Pronunciation | None:
    """Say a word with letters stuck to it that cannot be sounded: xterm, or systemd."""
    if spelling.is_pronounceable(word) or word.startswith(("mc", "sch")):
        return None
    for cut in range(1, _MOST_INITIALS + 1):
        head, rest = word[:cut], word[cut:]
        if not _VOWEL.search(head) and len(rest) > 2 and (phones := _part(rest)):
            return spell(head) + derivation.weakened(phones)
        rest, tail = word[:-cut], word[-cut:]
        is_long = len(rest) > 4 or cut > 2
        if not _VOWEL.search(tail) and is_long and (phones := _part(rest) or _derived(rest)):
            return phones + spell(tail)
    return None
