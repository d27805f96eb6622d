"""Syllables in a language whose own rules are not known."""

from collections.abc import Callable
from itertools import pairwise

from costs.phones import CLASSES, Phone
from voices.language.utterance import Pronunciation, is_nucleus

_SONORITY = {name: -rank for rank, name in enumerate(CLASSES)}
_SONORITY["fricative"] = _SONORITY["stop"]  # neither usually leads the other inside a word


def by_sonority(phones: Pronunciation, describe: Callable[[str], Phone]) -> list[Pronunciation]:
    """Start each syllable with as many consonants as grow more sonorous towards its vowel.

    >>> from voices.language.ipa import describe
    >>> by_sonority(("k", "o1", "n", "t", "r", "a0"), describe)
    [('k', 'o1', 'n'), ('t', 'r', 'a0')]
    """

    def sonority(i: int) -> int:
        return _SONORITY[describe(phones[i]).broad_class]

    starts = [0]
    for before, vowel in pairwise(i for i, phone in enumerate(phones) if is_nucleus(phone)):
        start = max(vowel - 1, before + 1)
        while start > before + 1 and sonority(start - 1) < sonority(start):
            start -= 1
        starts.append(start)
    return [phones[start:end] for start, end in pairwise([*starts, len(phones)])]
