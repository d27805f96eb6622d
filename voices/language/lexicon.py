"""Pronunciations: CMUdict first, then possessives, then the letter-to-sound model."""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from voices.language import letter_to_sound
from voices.language.phones import PHONE_IDS, PHONES

Pronunciation = tuple[str, ...]

#: "word PHONE PHONE ..." lines sorted by word; a word's usual pronunciation comes first.
CMUDICT = Path(__file__).parent / "data" / "cmudict.txt"


def look_up(word: str) -> list[Pronunciation]:
    """Return CMUdict's pronunciations of a lower-case word; none if it is unknown."""
    lines, key = _lines(), word.encode() + b" "
    following = (lines[i] for i in range(bisect_left(lines, key), len(lines)))
    matches = takewhile(lambda line: line.startswith(key), following)
    return [tuple(line.decode().split()[1:]) for line in matches]


@lru_cache(maxsize=20_000)
def pronunciations(word: str) -> tuple[Pronunciation, ...]:
    """Return at least one way to say a word of a-z and apostrophes, the usual one first."""
    if known := look_up(word):
        return tuple(known)
    if word.endswith("'s"):
        return tuple(stem + _s_ending(stem[-1]) for stem in pronunciations(word[:-2]))
    guess = letter_to_sound.predict(word) if set(word) & set("aeiouy") else ()
    return (guess or spell(word),)


def spell(word: str) -> Pronunciation:
    """Return the names of a word's letters."""
    return tuple(phone for c in word if c.isalpha() for phone in look_up(c + ".")[0])


def _s_ending(last: str) -> Pronunciation:
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return ("IH0", "Z")
    return ("Z",) if PHONES[PHONE_IDS[last]].voiced else ("S",)


@cache
def _lines() -> list[bytes]:
    # Bisecting the lines starts ten times as fast as parsing them into a dict.
    return CMUDICT.read_bytes().splitlines()
