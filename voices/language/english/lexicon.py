"""Pronunciations: from CMUdict, or built from its words, or by the letter-to-sound model."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from costs.phones import PHONE_IDS, PHONES
from voices.language.english import letter_to_sound

Pronunciation = tuple[str, ...]

#: "word PHONE PHONE ..." lines sorted by word.
CMUDICT = Path(__file__).parent / "data" / "cmudict.txt"


def look_up(word: str) -> list[Pronunciation]:
    """Return CMUdict's pronunciations of a lower-case word; none if it is unknown."""
    lines, key = _lines(), word.encode() + b" "
    following = (lines[i] for i in range(bisect_left(lines, key), len(lines)))
    matches = takewhile(lambda line: line.startswith(key), following)
    return [tuple(line.decode().split()[1:]) for line in matches]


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
    if not set(word) & set("aeiouy"):
        return (spell(word),)
    built = inflected(word, _first) or _compound(word) or inflected(word, _compound)
    return (built or letter_to_sound.predict(word) or spell(word),)


def inflected(word: str, find: Callable[[str], Pronunciation | None]) -> Pronunciation | None:
    """Say `word` as a regular form of a stem that `find` knows, if it is one."""
    for ending, sound in _ENDINGS.items():
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < (1 if ending == "'s" else _SHORTEST_STEM):
            continue
        stems = [stem[:-1] + "y"] if stem.endswith("i") and ending != "ing" else [stem]
        if ending == "es" and not stem.endswith(("s", "x", "z", "ch", "sh", "o", "i")):
            continue
        if ending in ("ed", "ing", "er", "est"):  # hoped is from hope, and hopped from hop
            stems.insert(0, stem + "e")
            if stem[-1] == stem[-2]:
                stems.append(stem[:-1])
        if phones := next(filter(None, map(find, stems)), None):
            added = sound(phones[-1]) if callable(sound) else tuple(sound.split())
            return phones + (added[1:] if added[0] == phones[-1] else added)  # one L in coolly
    return None


def s_ending(last: str) -> Pronunciation:
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return ("IH0", "Z")
    return ("Z",) if PHONES[PHONE_IDS[last]].voiced else ("S",)


def spell(word: str) -> Pronunciation:
    """Return the names of a word's letters."""
    return tuple(phone for c in word if c.isalpha() for phone in look_up(c + ".")[0])


def _ed_ending(last: str) -> Pronunciation:
    if last in ("T", "D"):
        return ("IH0", "D")
    return ("D",) if PHONES[PHONE_IDS[last]].voiced else ("T",)


_ENDINGS: dict[str, str | Callable[[str], Pronunciation]] = {
    **{"ness": "N AH0 S", "less": "L AH0 S", "ful": "F AH0 L", "ly": "L IY0", "ing": "IH0 NG"},
    **{"'s": s_ending, "s": s_ending, "es": s_ending, "ed": _ed_ending, "'d": _ed_ending},
    **{"er": "ER0", "est": "AH0 S T", "'ll": "AH0 L"},
}
_PREFIXES = {"un": "AH0 N", "non": "N AA2 N", "re": "R IY0", "pre": "P R IY2", "mis": "M IH2 S"}
_SHORTEST_STEM = 3  # letters
_SHORTEST_PART = 4  # letters; CMUdict has so many short names that any word would split


def _first(word: str) -> Pronunciation | None:
    return next(iter(look_up(word)), None)


def _compound(word: str) -> Pronunciation | None:
    for prefix, sound in _PREFIXES.items():
        stem = word.removeprefix(prefix)
        if stem != word and len(stem) > _SHORTEST_PART and (phones := _first(stem)):
            return (*sound.split(), *phones)
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(word))):
        if (head := _first(word[:cut])) and (tail := _first(word[cut:])):
            return (*head, *(phone.replace("1", "2") for phone in tail))
    return None


@cache
def _lines() -> list[bytes]:
    # Bisecting the lines starts ten times as fast as parsing them into a dict.
    return CMUDICT.read_bytes().splitlines()
