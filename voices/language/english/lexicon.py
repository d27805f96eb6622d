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
#: Likewise for names, loanwords, slang and common misspellings. No compound is made of these.
NAMES = DATA / "names.txt"
_MOST_INITIALS = 4
# English starts no word so, but other languages do, so these are no initials.
_FOREIGN_STARTS = tuple("mc sch ts gw bh dh dj hs sv vl vr zw kv kw hv hr".split())
_SHORTEST_TYPO, _FEWEST_USES = 4, 10  # in letters; and of the word that was meant
_VOWEL = re.compile("[aeiouy]")
_THRICE = re.compile(r"(.)\1{2,}")


def look_up(word: str) -> list[Pronunciation]:
    """Return the dictionary's pronunciations of a lower-case word; none if it is unknown."""
    return list(dict.fromkeys(_listed(word) + entries(CMUDICT, word)))


@lru_cache(maxsize=20_000)
def pronunciations(word: str) -> tuple[Pronunciation, ...]:
    """Return at least one way to say a word of a-z and apostrophes; the first is the default.

    >>> pronunciations("cat's")
    (('K', 'AE1', 'T', 'S'),)
    """
    known, is_possessive = look_up(word), word.endswith("'s")
    if known and not (is_possessive and _listed(word[:-2])):  # a mended name is mended here too
        return tuple(known)
    if is_possessive:
        return tuple(stem + s_ending(stem[-1]) for stem in pronunciations(word[:-2]))
    if not _VOWEL.search(word):
        return (spell(word),)
    return (built(word) or letter_to_sound.predict(word) or spell(word),)


@lru_cache(maxsize=20_000)
def built(word: str) -> Pronunciation | None:
    """Say a word that the dictionary lacks by words that it has, or by its origin, if possible."""
    from voices.language.english import origins  # most texts have no such word

    return (
        _regular(word)
        or _drawn_out(word)
        or derivation.first_found(_derived, [word, *spelling.american(word)])
        or origins.by_origin(word)
        or _mistyped(word)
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


def _listed(word: str) -> tuple[Pronunciation, ...]:
    return entries(ADDITIONS, word) or entries(NAMES, word)


def _ordinary(word: str) -> Pronunciation | None:
    return _first(word) if word_classes.classes(word) or entries(ADDITIONS, word) else None


def _regular(word: str) -> Pronunciation | None:
    """Say another form or spelling of a known word.

    Ordinary words come first: "labelling" is from label, and not from the name Labelle.
    """
    american = list(spelling.american(word))
    return (
        derivation.first_found(_ordinary, american)
        or derivation.first_found(lambda form: inflected(form, _ordinary), [word, *american])
        or _without_g(word)
        or _of_a_name(word)
    )


def _without_g(word: str) -> Pronunciation | None:
    """Say "smokin" as "smoking" ends in dialect."""
    is_a_verb = word.endswith("in") and word_classes.VERB_WITH_ING in word_classes.classes(
        word + "g"
    )
    return (*look_up(word + "g")[0][:-1], "N") if is_a_verb else None


def _of_a_name(word: str) -> Pronunciation | None:
    """Say "Kardashians", "Googled" or "Shropshire". Short names would fit too many other words."""

    def find(stem: str) -> Pronunciation | None:
        return _first(stem) if len(stem) > 4 or "'" in word or word == stem + "s" else None

    if word.endswith("shire") and (town := find(word.removesuffix("shire"))):
        return (*town, "SH", "ER0")
    return inflected(word, find)


def _drawn_out(word: str) -> Pronunciation | None:
    """Say "sooooo" or "coooool" as the commonest word that has fewer of the repeated letters."""
    if not _THRICE.search(word):
        return None
    meant = max((_THRICE.sub(kept, word) for kept in (r"\1", r"\1\1")), key=word_classes.uses)
    return pronunciations(meant)[0]


def _mistyped(word: str) -> Pronunciation | None:
    """Say "worht" as "worth": it cannot be sounded, and a swap of letters makes a common word."""
    if len(word) < _SHORTEST_TYPO or not _VOWEL.search(word) or spelling.is_pronounceable(word):
        return None
    swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 1))
    meant = max(swaps, key=word_classes.uses)
    return _first(meant) if word_classes.uses(meant) >= _FEWEST_USES else None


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
    if spelling.is_pronounceable(word) or word.startswith(_FOREIGN_STARTS):
        return None
    for cut in range(1, _MOST_INITIALS + 1):
        head, rest = word[:cut], word[cut:]
        if not _VOWEL.search(head) and len(rest) > 2 and (phones := _part(rest)):
            return spell(head) + derivation.weakened(phones)
        rest, tail = word[:-cut], word[-cut:]
        is_long = (len(rest) > 4 or cut > 2) and not word.endswith(("sk", "st", "tz"))
        if not _VOWEL.search(tail) and is_long and (phones := _part(rest) or _derived(rest)):
            return phones + spell(tail)
    return None
