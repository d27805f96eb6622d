"""Pronunciations: from the dictionary, or built from its words, or by the letter-to-sound model."""

import re
from functools import cache, lru_cache

from voices.language.english import derivation, letter_to_sound, spelling, word_classes
from voices.language.english.derivation import inflected, s_ending
from voices.language.english.sorted_lines import DATA, entries
from voices.language.utterance import Pronunciation

__all__ = ["Pronunciation", "inflected", "look_up", "pronunciations", "s_ending", "spell"]

#: "word PHONE PHONE ..." lines sorted by word.
CMUDICT = DATA / "cmudict.txt"
#: Likewise, and model-written: words that CMUdict lacks, or whose first entry there is a rare one.
ADDITIONS = DATA / "additions.txt"
_MOST_AFFIXES = 3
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
    american = list(spelling.american(word))
    return (
        inflected(word, _first)
        or derivation.first_found(_first, filter(word_classes.classes, american))
        or derivation.first_found(_derived, [word, *american])
        or _with_initials(word)
    )


def spell(word: str) -> Pronunciation:
    """Return the names of a word's letters."""
    return tuple(phone for c in word if c.isalpha() for phone in _letter_name(c))


@cache
def _letter_name(letter: str) -> Pronunciation:
    return look_up(letter + ".")[0]


def _first(word: str) -> Pronunciation | None:
    return next(iter(look_up(word)), None)


def _derived(word: str, affixes: int = _MOST_AFFIXES) -> Pronunciation | None:
    def stem(part: str) -> Pronunciation | None:
        if derivation.is_a_part(part) or entries(ADDITIONS, part):
            return _first(part)
        return _derived(part, affixes - 1) if affixes > 1 and len(part) > 5 else None

    return (
        derivation.affixed(word, stem) or derivation.compound(word, _first) or inflected(word, stem)
    )


def _with_initials(word: str) -> Pronunciation | None:
    """Say a word with letters stuck to it that cannot be sounded: xterm, or systemd."""
    if spelling.is_pronounceable(word) or word.startswith(("mc", "sch")):
        return None
    for cut in (1, 2, 3):
        head, rest = word[:cut], word[cut:]
        if not _VOWEL.search(head) and len(rest) > 2 and derivation.is_a_part(rest):
            return spell(head) + derivation.weakened(look_up(rest)[0])
        rest, tail = word[:-cut], word[-cut:]
        if not _VOWEL.search(tail) and len(rest) > 4 and derivation.is_a_part(rest):
            return look_up(rest)[0] + spell(tail)
    return None
