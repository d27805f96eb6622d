"""Finding a single word that is wrong, missing or added in a transcript.

The aligner fits any text to any audio, but where the two differ it fits badly. How badly a right
phone fits depends on the speaker and the microphone, so that is learned from the corpus.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from costs.phones import PAUSE
from voices.corpus.align.aligner import Aligner, Alignment
from voices.corpus.align.sphinx import FRAME_SECONDS
from voices.corpus.read.reasons import MISMATCH
from voices.language import Word
from voices.language.front_end import Language
from voices.language.utterance import is_nucleus
from voices.store.recording import Segment

# These are in the aligner's units. benchmarks/intake.py shows what they catch and lose.
_ALLOWANCE = 20  # for each frame, above what is usual for the phone
_SQUEEZED = 100  # for a phone that is as short as it can be, as those of an unspoken word are
# A phone's *excess* is its misfit beyond what is usual. A quick or casual reader slurs words that
# are right, so the limit on a run's excess is a multiple of what the corpus's better takes have.
_TIMES_USUAL_EXCESS = 4.5
_BETTER_TAKES = 25  # the percentile that stands for them
_LOWEST_LIMIT = 600
_HIGHEST_LIMIT = 1400  # for pocketsphinx only; the learned aligner's scale depends on the corpus
_OFTEN_VARIES, _UNRELIABLE = 0.7, 0.3  # weights of a phone's excess
_LONG_WORD = 6  # phones
_FEWEST_FRAMES = 3  # that an aligner can give a phone
_MOST_FRAMES = 60  # that count; the aligner does not hear all of a long silence
_PRIOR_PHONES = 3  # a rare phone is taken to be like the others


class _Run(NamedTuple):
    excess: float
    segments: list[Segment]


def word_faults(
    alignments: Iterable[Alignment], aligner: Aligner, trusted: int = 0
) -> dict[str, str]:
    """Return a message, by the take's name, for each take with words that fit too badly.

    The corpus has `trusted` other takes, whose labels showed them to be right.
    """
    takes = {each.entry.name: (each.aligned, each.words) for each in alignments}
    if not takes:
        return {}
    usual = _usual_misfits([segment for segments, _ in takes.values() for segment in segments])
    worst = {name: _worst_run(*take, usual, aligner.language) for name, take in takes.items()}
    excesses = [run.excess for run in worst.values()] + [0] * trusted
    usual_excess = np.percentile(excesses, _BETTER_TAKES)
    limit = max(_TIMES_USUAL_EXCESS * usual_excess, _LOWEST_LIMIT)
    if not aligner.learns:
        limit = min(limit, _HIGHEST_LIMIT)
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
