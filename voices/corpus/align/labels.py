"""Phone labels that come with a corpus, matched to the words of the transcript."""

import math
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.kernel import kernel
from costs.phones import PAUSE, Phone, difference
from voices.corpus.read.label_files import SILENCES, read_phones
from voices.language import ipa
from voices.language.front_end import Language
from voices.language.utterance import Word, is_nucleus, without_stress
from voices.store.recording import Segment

_MOST_DIFFERENCE = 0.25  # per phone, between labels and the transcript's pronunciation
_MOST_IPA_DIFFERENCE = 0.35  # two transcribers seldom choose the same symbols
_GAP_COST = 0.2  # of a phone that only one of the two has
_OVERLAP = 1e-3  # seconds; rounding can start an interval before the last one ends
_END_TOLERANCE = 0.05  # seconds
_STEPS = ((1, 1), (0, 1), (1, 0))  # on in both sequences, or in only one; the earlier wins a tie


def read_labels(
    path: Path, words: list[Word], language: Language, duration: float, encoding: str | None = None
) -> list[Segment]:
    """Read the labels of a recording of `words`, and find the word and the stress of each phone.

    The labels must all be the language's own names for its phones, or all be IPA.
    """
    segments = _timed_labels(path, duration, encoding)
    speech = [segment for segment in segments if segment.phone != PAUSE]
    own = [language.label_aliases.get(s.phone.upper(), s.phone.upper()) for s in speech]
    known = language.phone_set.ids if language.phone_set else {}
    strange = [i for i, name in enumerate(own) if name not in known]
    if not strange:
        named = [segment._replace(phone=name) for segment, name in zip(speech, own, strict=True)]
        matched = _with_own_names(named, words, language)
    else:
        names = [ipa.one_phone(segment.phone) for segment in speech]
        if not_ipa := [i for i, name in enumerate(names) if not name]:
            label = speech[(strange if len(strange) <= len(not_ipa) else not_ipa)[0]].phone
            wanted = f"all {language.name}'s own phones, or all IPA" if known else "IPA"
            raise UniselError(f"{path.name} has the label {label!r}, but labels must be {wanted}")
        phones = [ipa.describe(name) for name in names]
        matched = _with_expected_names(speech, phones, words, language)
    pauses = [segment for segment in segments if segment.phone == PAUSE]
    return sorted([*pauses, *matched], key=lambda segment: segment.end)


def spell_the_words(segments: list[Segment], words: list[Word], language: Language) -> bool:
    """Are the labels of each word one of its pronunciations, if all vowels count as the same?"""

    def outline(phones: Iterable[str]) -> list[str]:
        return ["vowel" if is_nucleus(phone) else phone for phone in phones]

    labelled: list[list[str]] = [[] for _ in words]
    for segment in segments:
        if segment.phone != PAUSE:
            labelled[segment.word].append(segment.phone)
    return all(
        outline(phones) in map(outline, language.pronunciations(word._replace(fixed=False)))
        for word, phones in zip(words, labelled, strict=True)
    )


def _timed_labels(path: Path, duration: float, encoding: str | None) -> list[Segment]:
    segments = []
    start = 0.0
    for label, end in read_phones(path, encoding):
        if label.upper() == "SPN":
            raise UniselError(f"{path.name} has speech without phones (spn)")
        if not start - _OVERLAP <= end < math.inf:
            raise UniselError(f"the times in {path.name} do not rise after {start} s")
        if end > start:
            segments.append(Segment(PAUSE.name if label.upper() in SILENCES else label, end))
            start = end
    speech = [segment for segment in segments if segment.phone != PAUSE]
    if not speech:
        raise UniselError(f"{path.name} has no phones")
    if speech[-1].end > duration + _END_TOLERANCE:
        raise UniselError(
            f"the audio ends at {duration:.2f} s, but {path.name} has speech until"
            f" {speech[-1].end:.2f} s"
        )
    return segments


def _nearest_expected(
    labels: list[Phone], words: list[Word], language: Language, most_difference: float
) -> list[tuple[int, str, int]]:
    """Match each label with one of the words' phones. Return that phone's index, name and word."""
    expected = [(phone, i) for i, word in enumerate(words) for phone in word.phones]
    phones = [_described(name, language) for name, _ in expected]
    table = {label: [difference(label, phone) for phone in phones] for label in set(labels)}
    differences = np.array([table[label] for label in labels])
    total, path = warp(differences, _GAP_COST)
    if total > most_difference * len(expected):
        raise UniselError("its labels do not match its transcript")
    matches = groupby(path, key=lambda cell: cell[0])  # a label may meet several expected phones
    nearest = [min(cells, key=lambda cell: differences[cell])[1] for _, cells in matches]
    return [(place, *expected[place]) for place in nearest]


def _with_expected_names(
    speech: list[Segment], labels: list[Phone], words: list[Word], language: Language
) -> list[Segment]:
    """Keep the labels' times, but the front end's phones, which are what speaking will ask for."""
    matches = _nearest_expected(labels, words, language, _MOST_IPA_DIFFERENCE)
    ends = {match: segment.end for match, segment in zip(matches, speech, strict=True)}
    return [Segment(phone, end, word) for (_, phone, word), end in ends.items()]


def _with_own_names(speech: list[Segment], words: list[Word], language: Language) -> list[Segment]:
    """Keep the labels' phones, even where the lexicon has others, and give the vowels a stress."""
    labels = [_described(segment.phone, language) for segment in speech]
    matches = _nearest_expected(labels, words, language, _MOST_DIFFERENCE)
    matched: list[Segment] = []
    for word, group in groupby(zip(speech, matches, strict=True), key=lambda pair: pair[1][2]):
        pairs = [(segment, expected) for segment, (_, expected, _) in group]
        # Where the labels are another of the word's pronunciations, that one has the right stress.
        bare = [without_stress(segment.phone) for segment, _ in pairs]
        variants = language.pronunciations(words[word])
        exact = next((v for v in variants if [*map(without_stress, v)] == bare), None)
        for i, ((phone, end, *_), expected) in enumerate(pairs):
            if _described(phone, language).broad_class == "vowel" and not is_nucleus(phone):
                if exact:
                    phone += exact[i][-1]
                else:
                    phone += expected[-1] if is_nucleus(expected) else "0"
            matched.append(Segment(phone, end, word))
    return matched


def _described(name: str, language: Language) -> Phone:
    if own := language.phone_set:
        return own[own.ids[name]]
    return language.phone(without_stress(name))


def warp(differences: Array, gap_cost: float) -> tuple[float, list[tuple[int, int]]]:
    """Return the cost of the cheapest path through an (m, n) matrix, and the cells on it.

    This is dynamic time warping, which pairs the items of two sequences in order. The path leads
    from the first cell to the last. Each cell costs its difference, and a step that advances in
    only one sequence costs `gap_cost` more.

    >>> warp(np.array([[0.0, 0.0, 9.0], [9.0, 9.0, 1.0]]), gap_cost=0.5)
    (1.5, [(0, 0), (0, 1), (1, 2)])
    """
    totals, steps = _cheapest_steps(differences, differences + gap_cost)
    path = [(len(totals) - 1, totals.shape[1] - 1)]
    while (cell := path[-1]) != (0, 0):
        down, across = _STEPS[steps[cell]]
        path.append((cell[0] - down, cell[1] - across))
    return float(totals[-1, -1]), path[::-1]


@kernel
def _cheapest_steps(costs: Array, costs_with_gap: Array) -> tuple[Array, Array]:
    """Return the cheapest total on reaching each cell, and which of `_STEPS` led there."""
    totals, steps = np.full(costs.shape, np.inf), np.zeros(costs.shape, np.uint8)
    totals[0, 0] = costs[0, 0]
    for i in range(costs.shape[0]):
        for j in range(costs.shape[1]):
            for step in range(len(_STEPS)):
                down, across = _STEPS[step]
                if i >= down and j >= across:
                    cost = costs[i, j] if down == across else costs_with_gap[i, j]
                    total = totals[i - down, j - across] + cost
                    if total < totals[i, j]:
                        totals[i, j], steps[i, j] = total, step
    return totals, steps
