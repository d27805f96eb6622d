"""Finding a single word that is wrong, missing or added in a transcript.

The aligner fits any text to any audio, but where the two differ it fits badly. How badly a right
phone fits depends on the speaker and the microphone, so that is learned from the corpus.
"""

from collections import defaultdict
from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from costs.phones import PAUSE
from voices.corpus.align.sphinx import FRAME_SECONDS, MISMATCH
from voices.language import Word
from voices.language.front_end import Language
from voices.language.utterance import is_nucleus
from voices.store.recording import Segment

# These are in the aligner's units. benchmarks/intake.py shows what they catch and lose.
_ALLOWANCE = 20  # for each frame, above what is usual for the phone
_SQUEEZED = 100  # for a phone that is as short as it can be, as those of an unspoken word are
# The excess that a run of phones may have is a multiple of what the corpus's better takes reach,
# since a quick or casual reader slurs words that are right. It stays between these limits.
_TIMES_USUAL_EXCESS = 4.5
_EXCESS_LIMITS = (600, 1400)
# A learned aligner's scale depends on the corpus and on its front end, so it has no upper limit.
_TIMES_LEARNED_EXCESS, _LEAST_LEARNED_EXCESS = 4.5, 600
_BETTER_TAKES = 25  # per cent
_OFTEN_VARIES, _UNRELIABLE = 0.7, 0.3  # weights of a phone's excess
_LONG_WORD = 6  # phones
_FEWEST_FRAMES = 3
_MOST_FRAMES = 60  # that count; the aligner does not hear all of a long silence
_PRIOR_PHONES = 3  # a rare phone is taken to be like the others


class _Run(NamedTuple):
    excess: float
    segments: list[Segment]


def word_faults(
    takes: Mapping[str, tuple[list[Segment], list[Word]]],
    language: Language,
    trusted: int = 0,
    *,
    learned: bool = False,
) -> dict[str, str]:
    """Given each take's alignment and words, say where any fits too badly to be right.

    The corpus has `trusted` other takes, whose labels showed them to be right.
    """
    if not takes:
        return {}
    usual = _usual_misfits([segment for segments, _ in takes.values() for segment in segments])
    worst = {name: _worst_run(*take, usual, language) for name, take in takes.items()}
    excesses = [run.excess for run in worst.values()] + [0] * trusted
    usual_excess = np.percentile(excesses, _BETTER_TAKES)
    limit = float(np.clip(_TIMES_USUAL_EXCESS * usual_excess, *_EXCESS_LIMITS))
    if learned:
        limit = max(_TIMES_LEARNED_EXCESS * usual_excess, _LEAST_LEARNED_EXCESS)
    return {
        name: f'{MISMATCH} near "{_words_near(run, *takes[name])}"'
        for name, run in worst.items()
        if run.excess > limit
    }


def _usual_misfits(segments: list[Segment]) -> dict[str, float]:
    misfits = defaultdict(list)
    for segment in segments:
        misfits[segment.phone].append(segment.misfit)
    overall = median(segment.misfit for segment in segments)
    return {phone: median(found + [overall] * _PRIOR_PHONES) for phone, found in misfits.items()}


def _worst_run(
    segments: list[Segment], words: list[Word], usual: Mapping[str, float], language: Language
) -> _Run:
    """Find the run of phones whose misfit most exceeds the usual, by Kadane's algorithm."""
    worst = _Run(0, [])
    excess, first, start = 0.0, 0, 0.0
    for i, segment in enumerate(segments):
        if excess <= 0:
            excess, first = 0, i
        frames = min(round((segment.end - start) / FRAME_SECONDS), _MOST_FRAMES)
        own = (segment.misfit - usual[segment.phone] - _ALLOWANCE) * frames
        own += _SQUEEZED if frames <= _FEWEST_FRAMES else 0
        if own > 0 and segment.phone != PAUSE:
            own *= _weight(segment.phone, words[segment.word], language)
        excess += own
        if excess > worst.excess:
            worst = _Run(excess, segments[first : i + 1])
        start = segment.end
    return worst


def _weight(phone: str, word: Word, language: Language) -> float:
    """Count a misfit for less where right readings differ from the lexicon too."""
    weight = _OFTEN_VARIES if is_nucleus(phone) else 1
    is_h = not is_nucleus(phone) and language.phone(phone).manner == "aspirate"
    if is_h and word.text in (language.word_classes or ()):  # "told 'im"
        return _UNRELIABLE
    if not (word.fixed or language.knows(word.text)):  # its phones are a guess
        return weight * _UNRELIABLE
    return weight * _OFTEN_VARIES if len(word.phones) >= _LONG_WORD else weight


def _words_near(run: _Run, segments: list[Segment], words: list[Word]) -> str:
    peak = max(run.segments, key=lambda segment: segment.misfit)
    spoken = (segment for segment in segments if segment.word >= 0)
    nearest = min(spoken, key=lambda segment: abs(segment.end - peak.end)).word
    return " ".join(word.text for word in words[max(nearest - 1, 0) : nearest + 2])
