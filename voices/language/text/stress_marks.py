"""Stress that a writer has marked: by an acute on a vowel, or by a + before it as Festvox does."""

import re
import unicodedata
from itertools import groupby

from anyascii import anyascii

from voices.language.text.scripts import CYRILLIC
from voices.language.utterance import Pronunciation, is_nucleus

ACUTE = "\u0301"
_PLUS = re.compile(r"(?<![\d+])\+(?=[^\W\d_])")
_SHORTEST_WITH_PLUS = 4  # characters; "a+e" is a sum


def without_plus(word: str) -> tuple[str, int | None]:
    """Take out a + for stress. Also return the place of the vowel that had it."""
    mark = _PLUS.search(word)
    if not (mark and len(word) >= _SHORTEST_WITH_PLUS and is_vowel_letter(word[mark.end()])):
        return word, None
    if mark.start() and word[mark.end()].isupper() and not word.isupper():  # as in Tom+Anna
        return word, None
    return _PLUS.sub("", word), mark.start()


def without_acute(word: str) -> tuple[str, int | None]:
    """Take the combining acutes off a word's vowels. Also return the place of the last of those."""
    bare, stressed = "", None
    for character in word:
        if character == ACUTE and bare and is_vowel_letter(bare[-1]):
            stressed = len(unicodedata.normalize("NFC", bare)) - 1
        else:
            bare += character
    return unicodedata.normalize("NFC", bare), stressed


def is_cyrillic(letter: str) -> bool:
    return bool(re.match(f"[{CYRILLIC}]", letter))


def is_vowel_letter(letter: str) -> bool:
    return bool(re.search("(?i)[aeiou]|^y$", anyascii(letter))) and not has_breve(letter)


def has_breve(letter: str) -> bool:
    """A breve turns a vowel into a glide, as it turns и into й."""
    return "\u0306" in unicodedata.normalize("NFD", letter)


def nucleus_of(word: str, letter: int, phones: Pronunciation) -> int | None:
    """Return the place among `phones` of the vowel that a letter of `word` stands for."""
    nuclei = [i for i, phone in enumerate(phones) if is_nucleus(phone)]
    vowels = list(map(is_vowel_letter, word))
    if sum(vowels) == len(nuclei) or is_cyrillic(word[letter]):
        count = sum(vowels[:letter])
    else:  # two letters may be one sound
        count = sum(is_vowel for is_vowel, _ in groupby(vowels[: letter + 1])) - 1
    return nuclei[count] if 0 <= count < len(nuclei) else None


def stressed_at(phones: Pronunciation, nucleus: int) -> Pronunciation:
    return tuple(
        phone[:-1] + str(int(i == nucleus)) if is_nucleus(phone) else phone
        for i, phone in enumerate(phones)
    )
