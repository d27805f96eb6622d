"""How a voice's speaker says the little words: "was" may be W AA1 Z or W AH0 Z.

Asking for the speaker's own form lets the search find those words whole.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from costs.common.arrays import Array
from voices.language.utterance import Pronunciation, Word, is_nucleus
from voices.store.voice import Voice

_FEWEST_EXAMPLES = 4


@dataclass(frozen=True)
class Habits:
    forms: dict[str, Pronunciation]  # the speaker's usual form in each `_situation`

    @classmethod
    def of(cls, voice: Voice) -> Self:
        rows = voice.derived("habits", lambda: {"forms": _learn(voice)}, code=[__file__])["forms"]
        return cls({situation: tuple(phones.split()) for situation, phones in rows.tolist()})

    def apply(self, sentence: list[Word]) -> list[Word]:
        said = list(sentence)
        for i, (word, following) in enumerate(pairwise(sentence)):
            if form := self.forms.get(_situation(word, following)):
                said[i] = word._replace(phones=form)
        return said


def _situation(word: Word, following: Word) -> str:
    """Return a key such as "the vowel": the word, and how the next begins in the same phrase."""
    if word.punctuation or not following.text or word.fixed:
        return ""
    return f"{word.text} {'vowel' if is_nucleus(following.phones[0]) else 'consonant'}"


def _learn(voice: Voice) -> Array:
    counts: dict[str, Counter[Pronunciation]] = defaultdict(Counter)
    for recording in voice.recordings():
        for word, following in pairwise(recording.words):
            is_function_word = word.text in voice.inventory.word_classes
            if is_function_word and (situation := _situation(word, following)):
                counts[situation][word.phones] += 1
    usual = {situation: forms.most_common(1)[0] for situation, forms in counts.items()}
    rows = [(name, " ".join(form)) for name, (form, n) in usual.items() if n >= _FEWEST_EXAMPLES]
    return np.array(rows, str)
