"""Phone labels that come with a corpus, matched to the words of the transcript."""

import math
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np

from costs.errors import UniselError
from costs.phones import PAUSE, difference
from voices.corpus.label_files import SILENCES, read_phones
from voices.language.english.lexicon import pronunciations
from voices.language.english.phones import PHONE_IDS, PHONES, SCHWA, is_vowel
from voices.language.utterance import Word, without_stress
from voices.store.recording import Segment

_ALIASES = dict.fromkeys(SILENCES, PAUSE.name)
# Festival's phone set has a few that ARPAbet in CMUdict lacks.
_ALIASES |= {SCHWA: "AH0", "AXR": "ER0", "IX": "IH0", "DX": "D", "HV": "HH", "NX": "N"}
_ALIASES |= {"EL": "L", "EM": "M", "EN": "N"}
_DIFFERENCES = np.array([[difference(one, other) for other in PHONES] for one in PHONES])
_MOST_DIFFERENCE = 0.25  # per phone, between labels and the transcript's pronunciation
_GAP_COST = 0.2  # of a phone that only one of the two has
_OVERLAP = 1e-3  # seconds; rounding can start an interval before the last one ends
_END_TOLERANCE = 0.05  # seconds


def read_labels(
    path: Path, words: list[Word], duration: float, encoding: str | None = None
) -> list[Segment]:
    """Read the phones of a recording of `words`, and tell the word and stress of each."""
    segments = []
    start = 0.0
    for label, end in read_phones(path, encoding):
        phone = _ALIASES.get(label.upper(), label.upper())
        if phone == "SPN":
            raise UniselError(f"{path.name} has speech without phones (spn)")
        if phone not in PHONE_IDS:
            raise UniselError(f"{path.name} has the label {label!r}, which is not ARPAbet")
        if not start - _OVERLAP <= end < math.inf:
            raise UniselError(f"the times in {path.name} do not rise after {start} s")
        if end > start:
            segments.append(Segment(phone, start := end))
    speech = [segment for segment in segments if segment.phone != PAUSE]
    if not speech:
        raise UniselError(f"{path.name} has no phones")
    if speech[-1].end > duration + _END_TOLERANCE:
        raise UniselError(
            f"the audio ends at {duration:.2f} s, but {path.name} has speech until"
            f" {speech[-1].end:.2f} s"
        )
    matched = iter(_match_words(speech, words))
    return [segment if segment.phone == PAUSE else next(matched) for segment in segments]


def spell_the_words(segments: list[Segment], words: list[Word]) -> bool:
    """Are the labels of each word one of its pronunciations, if all vowels count as the same?"""

    def outline(phones: Iterable[str]) -> list[str]:
        return ["vowel" if is_vowel(phone) else phone for phone in phones]

    labelled: list[list[str]] = [[] for _ in words]
    for segment in segments:
        if segment.phone != PAUSE:
            labelled[segment.word].append(segment.phone)
    return all(
        outline(phones) in map(outline, [word.phones, *pronunciations(word.text)])
        for word, phones in zip(words, labelled, strict=True)
    )


def _match_words(speech: list[Segment], words: list[Word]) -> list[Segment]:
    """Warp the labels onto the lexicon's phones, which they need not equal."""
    from librosa.sequence import dtw

    expected = [(phone, i) for i, word in enumerate(words) for phone in word.phones]
    labelled = [PHONE_IDS[segment.phone] for segment in speech]
    differences = _DIFFERENCES[np.ix_(labelled, [PHONE_IDS[phone] for phone, _ in expected])]
    totals, path = dtw(C=differences, weights_add=np.array([0, _GAP_COST, _GAP_COST]))
    if totals[-1, -1] > _MOST_DIFFERENCE * len(expected):
        raise UniselError("its labels do not match its transcript")

    nearest = dict(sorted(path.tolist(), key=lambda pair: -differences[tuple(pair)]))
    models = [expected[nearest[i]] for i in range(len(speech))]
    matched: list[Segment] = []
    for word, group in groupby(zip(speech, models, strict=True), key=lambda pair: pair[1][1]):
        pairs = [(segment, model) for segment, (model, _) in group]
        # Where the labels are another of the word's pronunciations, that one has the right stress.
        bare = [without_stress(segment.phone) for segment, _ in pairs]
        variants = [words[word].phones]
        variants += [] if words[word].fixed else pronunciations(words[word].text)
        exact = next((v for v in variants if [*map(without_stress, v)] == bare), None)
        for i, ((phone, end, *_), model) in enumerate(pairs):
            if is_vowel(phone) and phone == without_stress(phone):
                phone += exact[i][-1] if exact else model[-1] if is_vowel(model) else "0"
            matched.append(Segment(phone, end, word))
    return matched
