"""Hearing whether a recorded question ends on a rise."""

import numpy as np

from costs.common.arrays import Array
from costs.pitch import HOP_SECONDS
from voices.language.questions import questions
from voices.language.utterance import Word
from voices.store.recording import Recording

# The last voiced frames of a question are compared with those that lead up to them.
_END_FRAMES, _APPROACH_FRAMES = 8, 32
_RISE = 2 ** (2 / 12)  # two semitones


def with_heard_rises(recording: Recording, f0: Array, sample_rate: int) -> list[Word]:
    """Return the words, with `rises` set for each question that is voiced enough to tell."""
    words = list(recording.words)
    phones = np.cumsum([0, *(len(word.phones) for word in words)])
    frames = (np.array([0, *recording.ends])[phones] / (HOP_SECONDS * sample_rate)).astype(int)
    for question in questions(words):
        pitch = f0[frames[question.start] : frames[question.stop]]
        pitch = pitch[pitch > 0][-_END_FRAMES - _APPROACH_FRAMES :]
        if len(pitch) >= 2 * _END_FRAMES:
            rises = np.median(pitch[-_END_FRAMES:]) > _RISE * np.median(pitch[:-_END_FRAMES])
            words[question[-1]] = words[question[-1]]._replace(rises=bool(rises))
    return words
