"""Syllables, by giving each the longest start that an English word could have."""

from itertools import pairwise

from voices.language.utterance import is_nucleus

_CLUSTERS = (
    "P R, T R, K R, B R, D R, G R, F R, TH R, SH R, P L, K L, B L, G L, F L, S L, T W, K W, D W,"
    " G W, S W, TH W, S P, S T, S K, S M, S N, S F, P Y, B Y, K Y, G Y, F Y, V Y, M Y, HH Y,"
    " S P R, S T R, S K R, S P L, S K W, S P Y, S K Y"
)
_ONSETS = frozenset(tuple(cluster.split()) for cluster in _CLUSTERS.split(","))


def syllables(phones: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Split a word's phones at its syllables. A word with no vowel is one syllable."""
    vowels = [i for i, phone in enumerate(phones) if is_nucleus(phone)]
    parts, start = [], 0
    for before, vowel in pairwise(vowels):
        cut = before + 1
        while not _is_onset(phones[cut:vowel]):
            cut += 1
        parts.append(phones[start:cut])
        start = cut
    return [*parts, phones[start:]]


def _is_onset(consonants: tuple[str, ...]) -> bool:
    return consonants in _ONSETS if len(consonants) > 1 else consonants != ("NG",)
