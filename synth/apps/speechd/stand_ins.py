"""English text that stands in for a word or a character which no voice can say."""

import re
import unicodedata

from anyascii import anyascii

from synth.apps.speechd.cast import CHINESE, script_of
from voices.language.english.character_names import character_name

#: A country's two letters, or a black flag and a region's code in invisible letters.
FLAG = "[\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0061-\U000e007a]+\U000e007f"


def in_latin_letters(word: str) -> str:
    """Transliterate a word. Return nothing if a letter would be lost, or no vowel is left.

    >>> [in_latin_letters(word) for word in ("Привет", "你好", "שלום")]
    ['privet', 'ni hao', '']
    """
    latin = anyascii(word.lower())  # which starts each Chinese or Korean syllable with a capital
    latin = re.sub("[^a-z ]", "", re.sub("(?=[A-Z])", " ", latin).lower()).strip()
    is_whole = all(anyascii(letter) for letter in word if script_of(letter))
    return latin if is_whole and re.search("[aeiouy]", latin) else ""


def spelled(word: str) -> str:
    """Return the names of a word's letters.

    >>> spelled("שלום")
    'shin lamed vav final mem'
    """
    # The script has been announced, and need not be said again with each letter.
    names = (for_character(c) for c in word if unicodedata.category(c) != "Cf")
    return " ".join(re.sub(rf"^{script_of(word[0])} (letter )?", "", name) for name in names)


def for_character(character: str) -> str:
    """Return its name. No character may be silent, so one that has none is told by its code.

    >>> for_character("你"), for_character("\x01")
    ('chinese ni, 4 F 6 0', 'character 1')
    """
    if script_of(character) == CHINESE:  # many sound alike, and only their codes differ
        return f"chinese {anyascii(character).lower()}, {' '.join(f'{ord(character):X}')}"
    name = character_name(character) or unicodedata.name(character, "").lower()
    return name or f"character {ord(character)}"


def for_flag(flag: str) -> str:
    """Return "flag" and the letters of its code.

    >>> for_flag("🇩🇪")
    'flag D E'
    """
    names = (unicodedata.name(character) for character in flag)
    return " ".join(["flag", *(name[-1] for name in names if " LETTER " in name)])
