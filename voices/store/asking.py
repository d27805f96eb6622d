"""Which of a speaker's questions rise, as learned from the first words of those recorded.

A corpus has few questions. So the language's own rule comes first. The speaker's questions of that
kind can outweigh it, and those that start with the same word can outweigh them.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.pitch import HOP_SECONDS
from voices.language import questions as rules
from voices.language.context import COLUMN, FALLING_QUESTION
from voices.language.front_end import Language
from voices.language.utterance import Word
from voices.store import endings
from voices.store.voice import Voice

_RULE_IS_RIGHT = 0.85  # how often, before any question has been heard
_RULE_WEIGHT, _KIND_WEIGHT = 4, 3  # each counts for as much as so many recorded examples
_FEWEST_FALLING_PHONES = 600  # about 20 questions, from which a target model can learn their tune

Example = tuple[str, bool, bool]  # a first word; whether the rule has it rise; whether it did


@dataclass(frozen=True)
class Asking:
    language: Language
    heard: dict[tuple[str, bool], list[bool]]  # by first word and rule, whether each question rose
    chances: dict[bool, float]  # by rule, that a question with a new first word rises
    knows_falls: bool = True  # has the target model learned what a falling question is?

    @classmethod
    def of(cls, voice: Voice) -> Self:
        if not voice.language.learns_questions:
            return cls.learn(voice.language, [])

        def listen() -> dict[str, Array]:
            falling = voice.contexts[:, COLUMN["phrase_end"]] == FALLING_QUESTION
            recorded = json.dumps([*_recorded_questions(voice)]).encode()
            return {"questions": np.frombuffer(recorded, np.uint8), "falling": falling.sum()[None]}

        # Only what was heard is cached, since the language's rule may change: it may be a plug-in.
        found = voice.derived("asking", listen, code=[__file__, endings.__file__, rules.__file__])
        heard = []
        for rows, rose in json.loads(found["questions"].tobytes()):
            question = [Word(text, tuple(phones), mark) for text, phones, mark, *_ in rows]
            heard.append((*_opening(question, voice.language), rose))
        return cls.learn(voice.language, heard, found["falling"][0] >= _FEWEST_FALLING_PHONES)

    @classmethod
    def learn(
        cls, language: Language, examples: Iterable[Example], knows_falls: bool = True
    ) -> Self:
        heard = defaultdict(list)
        for word, rule, rose in examples:
            heard[word, rule].append(rose)
        chances = {}
        for kind, prior in ((True, _RULE_IS_RIGHT), (False, 1 - _RULE_IS_RIGHT)):
            # Each first word counts once, or a common one would decide for all the rare ones.
            shares = [fmean(rose) for (_, rule), rose in heard.items() if rule == kind]
            chances[kind] = (sum(shares) + _RULE_WEIGHT * prior) / (len(shares) + _RULE_WEIGHT)
        return cls(language, dict(heard), chances, knows_falls)

    def rises(self, question: list[Word]) -> bool:
        word, rule = _opening(question, self.language)
        rose = self.heard.get((word, rule), [])
        return sum(rose) + _KIND_WEIGHT * self.chances[rule] > (len(rose) + _KIND_WEIGHT) / 2

    def apply(self, sentence: list[Word]) -> list[Word]:
        """Set `rises` on the last word of a question."""
        said = list(sentence)
        for question in rules.questions(sentence):
            if (last := said[question[-1]]).rises is None:
                said[question[-1]] = last._replace(rises=self.rises([said[i] for i in question]))
        return said

    def for_contexts(self, sentence: list[Word]) -> list[Word]:
        """A voice that has not learned the tune of a falling question gives it a statement's."""
        if self.knows_falls:
            return sentence
        return [
            w._replace(punctuation=".") if w.punctuation == "?" and w.rises is False else w
            for w in sentence
        ]


def _recorded_questions(voice: Voice) -> Iterator[tuple[list[Word], bool]]:
    """Yield each question's spoken words, and whether it rose."""
    hop = HOP_SECONDS * voice.sample_rate
    for recording, start in zip(voice.recordings(), voice.recording_starts[:-1], strict=True):
        f0 = voice.f0[round(start / hop) :]
        words = endings.with_heard_rises(recording, f0, voice.sample_rate)
        for question in rules.questions(words):
            if (rose := words[question[-1]].rises) is not None:
                yield [words[i] for i in question if words[i].text], rose


def _opening(question: list[Word], language: Language) -> tuple[str, bool]:
    return rules.first_word(question, language.base_code), language.rises(question)
