"""Phone labels that come with a corpus: Festvox .lab files and Praat TextGrids."""

import math
from itertools import groupby
from pathlib import Path

import numpy as np
import textgrid
from textgrid.exceptions import TextGridError

from costs.errors import UniselError
from voices.files import read_text
from voices.language.lexicon import pronunciations
from voices.language.phones import (
    PAUSE,
    PHONE_IDS,
    PHONES,
    SCHWA,
    difference,
    is_vowel,
    without_stress,
)
from voices.language.utterance import Word
from voices.recording import Segment

_ALIASES = dict.fromkeys(["", "SIL", "SP", "H#", "SSIL", "BRTH", "<SIL>", "<EPS>"], PAUSE)
# Festival's phone set has a few that ARPAbet in CMUdict lacks.
_ALIASES |= {SCHWA: "AH0", "AXR": "ER0", "IX": "IH0", "DX": "D", "HV": "HH", "NX": "N"}
_ALIASES |= {"EL": "L", "EM": "M", "EN": "N"}
_DIFFERENCES = np.array([[difference(one, other) for other in PHONES] for one in PHONES])
_MOST_DIFFERENCE = 0.25  # per phone, between labels and the transcript's pronunciation
_END_TOLERANCE = 0.05  # seconds


def read_labels(path: Path, words: list[Word], duration: float) -> list[Segment]:
    """Read the phones of a recording of `words`, and tell the word and stress of each."""
    segments = []
    start = 0.0
    for label, end in _read_lab(path) if path.suffix.lower() == ".lab" else _read_textgrid(path):
        phone = _ALIASES.get(label.upper(), label.upper())
        if phone not in PHONE_IDS:
            raise UniselError(f"{path.name} has the label {label!r}, which is not ARPAbet")
        if not start <= end < math.inf:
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


def _read_lab(path: Path) -> list[tuple[str, float]]:
    lines = [line.split() for line in read_text(path).split("\n")]
    body = lines.index(["#"]) + 1 if ["#"] in lines else 0
    labels = []
    for number, fields in enumerate(lines[body:], start=body + 1):
        try:
            if fields:
                labels.append((fields[2], float(fields[0])))
        except (IndexError, ValueError):
            raise UniselError(f"line {number} of {path.name} is not 'END COLOUR PHONE'") from None
    return labels


def _read_textgrid(path: Path) -> list[tuple[str, float]]:
    try:
        grid = textgrid.TextGrid.fromFile(str(path))
    except (TextGridError, ValueError, IndexError, AttributeError, EOFError, OSError) as error:
        raise UniselError(f"{path.name} cannot be read as a TextGrid: {error}") from None
    tiers = [tier for tier in grid if isinstance(tier, textgrid.IntervalTier)]
    named = [tier for tier in tiers if "phon" in tier.name.lower()]
    if not named and len(tiers) != 1:
        raise UniselError(f"{path.name} has no tier named 'phones'")
    # A gap before an interval is a pause; one of no length is dropped later.
    return [
        label
        for interval in (named or tiers)[0]
        for label in (("", interval.minTime), (interval.mark.strip(), interval.maxTime))
    ]


def _match_words(speech: list[Segment], words: list[Word]) -> list[Segment]:
    """Warp the labels onto the lexicon's phones, which they need not equal."""
    from librosa.sequence import dtw

    expected = [(phone, i) for i, word in enumerate(words) for phone in word.phones]
    labelled = [PHONE_IDS[segment.phone] for segment in speech]
    differences = _DIFFERENCES[np.ix_(labelled, [PHONE_IDS[phone] for phone, _ in expected])]
    totals, path = dtw(C=differences, weights_add=np.array([0, 0.2, 0.2]))
    if totals[-1, -1] > _MOST_DIFFERENCE * len(expected):
        raise UniselError("its labels do not match its transcript")

    nearest = dict(sorted(path.tolist(), key=lambda pair: -differences[tuple(pair)]))
    models = [expected[nearest[i]] for i in range(len(speech))]
    matched: list[Segment] = []
    for word, group in groupby(zip(speech, models, strict=True), key=lambda pair: pair[1][1]):
        pairs = [(segment, model) for segment, (model, _) in group]
        # Where the labels are another of the word's pronunciations, that one has the right stress.
        bare = [without_stress(segment.phone) for segment, _ in pairs]
        variants = (words[word].phones, *pronunciations(words[word].text))
        exact = next((v for v in variants if [*map(without_stress, v)] == bare), None)
        for i, ((phone, end, _), model) in enumerate(pairs):
            if is_vowel(phone) and phone == without_stress(phone):
                phone += exact[i][-1] if exact else model[-1] if is_vowel(model) else "0"
            matched.append(Segment(phone, end, word))
    return matched
