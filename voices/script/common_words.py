"""Made-up sentences for any language, from its commonest words. They have sounds, but no sense."""

import random
import re
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path

from anyascii import anyascii

from costs.common.errors import UniselError, needs_extra
from voices.language import Language
from voices.language.codes import for_wordfreq
from voices.language.espeak.limits import WITHOUT_HAN
from voices.language.text.scripts import HAN

_OBSCENITIES = Path(__file__).with_name("obscenities.txt")
_SHORTEST_STEM = 4  # letters; an obscenity this long also rules out the words that start with it
_WORDS = 12_000
_RAREST_LETTER = 1e-4  # as a share of all letters; a rarer one marks a foreign word
_LENGTHS = range(4, 12)  # words in a sentence
_ENDINGS = "........??!"
_COMMA_CHANCE = 0.35
_LONE_WORDS = 40
SCRIPT_EVENNESS = 0.4


def has_words(language: Language) -> bool:
    return bool(_frequencies(language.code))


def made_up(language: Language, count: int, *, evenness: float = 0, seed: int = 0) -> list[str]:
    """Return random sentences, in which words are as common as in real text.

    An `evenness` towards 1 gives the rarer words more room, and so more sounds in fewer sentences.
    """
    frequencies, chance = _required(language), random.Random(seed)
    words = list(frequencies)
    weights = list(accumulate(each ** (1 - evenness) for each in frequencies.values()))
    sentences = []
    for _ in range(count):
        chosen = chance.choices(words, cum_weights=weights, k=chance.choice(_LENGTHS))
        if chance.random() < _COMMA_CHANCE:
            chosen[chance.randrange(1, len(chosen) - 2)] += ","
        sentences.append(" ".join(chosen).capitalize() + chance.choice(_ENDINGS))
    return sentences


def said_alone(language: Language) -> list[str]:
    """Return what a screen reader says most: letters, digits, and common words by themselves."""
    frequencies = _frequencies(language.code)
    letters = sorted({letter for word in frequencies for letter in word if letter.isalpha()})
    words = [word for word in frequencies if len(word) > 1][: 3 * _LONE_WORDS : 3]
    if len(letters) > 100:  # they stand for syllables or words
        letters = []
    return [f"{each.capitalize()}." for each in (*letters, *"0123456789", *words)]


def numbers() -> list[str]:
    """Return every number below 100 once, and some large ones, years and times."""
    chance = random.Random(0)
    items = [str(number) for number in range(10, 100)]
    items += [str(100 * hundreds + chance.randrange(100)) for hundreds in range(1, 21)]
    items += [str(chance.randrange(10**digits)) for digits in (4, 5, 6, 7) for _ in range(2)]
    items += [f"{hour}:{chance.randrange(0, 60, 5):02d}" for hour in range(1, 24, 2)]
    chance.shuffle(items)
    return [", ".join(items[i : i + 2]) + "." for i in range(0, len(items), 2)]


def _required(language: Language) -> dict[str, float]:
    if not (frequencies := _frequencies(language.code)):
        raise UniselError(
            f"there is no list of common words for {language.code!r}: give a text in it, such as a"
            " book, with --from FILE"
        )
    return frequencies


@cache
def _frequencies(code: str) -> dict[str, float]:
    """Return the commonest words that are fit to be said, in order; or none, if none is known."""
    with needs_extra("distill", "a script made of common words"):
        import wordfreq

    code = for_wordfreq(code)
    if code not in wordfreq.available_languages():
        return {}
    known = wordfreq.get_frequency_dict(code, "small")
    words = [word for word in list(known)[:_WORDS] if _is_plain(word)]
    if code in WITHOUT_HAN:
        words = [word for word in words if not re.search(f"[{HAN}]", word)]
    letters = Counter(letter for word in words for letter in word)
    # Latin words are common in every list, and are foreign in one of another script.
    is_latin = 2 * sum(word.isascii() for word in words) > len(words) / 2
    usual = {letter for letter, n in letters.items() if n > _RAREST_LETTER * letters.total()}
    usual = {letter for letter in usual if is_latin or not letter.isascii()}
    # wordfreq folds case. That turns Greek's final ς into σ, and German's ß into ss. Only the first
    # can be undone, and "strasse" would be read with the wrong vowel.
    words = [word for word in words if not (code == "de" and "ss" in word)]
    obscene = _obscenities(code)
    return {
        re.sub(r"(?<=.)σ$", "ς", word): known[word]
        for word in words
        if usual.issuperset(word) and not is_obscene(word, obscene)
    }


def _is_plain(word: str) -> bool:
    """Leave out numbers, signs and most abbreviations, whose reading is uncertain."""
    latin = anyascii(word).lower()
    is_abbreviation = word.isascii() and len(word) > 1 and not set("aeiouyr") & set(word)
    return (
        latin.replace("'", "").replace("`", "").isalpha()
        and "'" not in word
        and not is_abbreviation
    )


def is_obscene(word: str, obscenities: frozenset[str]) -> bool:
    stems = (word[:length] for length in range(_SHORTEST_STEM, len(word)))
    return word in obscenities or not obscenities.isdisjoint(stems)


def _obscenities(code: str) -> frozenset[str]:
    """English ones are in every language's list."""
    rows = (line.split() for line in _OBSCENITIES.read_text(encoding="utf-8").splitlines())
    return frozenset(word for own, *words in rows if own in (code, "en") for word in words)
