"""Sharing a text among voices by its scripts, so that each word goes to one that can read it."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from synth.apps.speechd.scripts import LATIN, WrittenWord, written_words
from synth.synthesizer import Synthesizer

_UP_TO_LAST_BLANK = re.compile(r".*\s", re.DOTALL)


class Passage(NamedTuple):
    tts: Synthesizer
    start: int
    end: int
    unreadable: list[WrittenWord]  # its words in scripts that no voice reads


class Cast(NamedTuple):
    """The voices that may speak in a message. The others are loaded only if they are needed."""

    chosen: Synthesizer
    scripts: frozenset[str]  # those that the chosen voice reads
    reader_of: Callable[[list[WrittenWord]], Synthesizer | None]  # for other scripts
    english: Callable[[], Synthesizer]  # says the stand-ins for what no voice reads

    @classmethod
    def alone(cls, tts: Synthesizer) -> "Cast":
        """Have one voice say everything, as an English one would with no other installed."""
        return cls(tts, frozenset([LATIN]), lambda _: None, lambda: tts)

    def passages(self, text: str) -> Iterator[Passage]:
        """Cut the text where the voice changes. Digits and marks go with the word before them."""
        if text.isascii() and LATIN in self.scripts:
            yield Passage(self.chosen, 0, len(text), [])
            return
        current, start, last_end = self.chosen, 0, 0
        unreadable: list[WrittenWord] = []
        for _, group in groupby(written_words(text), self._family_of):
            run = list(group)
            if all(word.is_sign for word in run):
                continue
            foreign = [word for word in run if self._is_foreign(word)]
            reader = self.reader_of(run) if foreign else None
            tts = reader or self.chosen
            if last_end and tts is not current:
                blank = _UP_TO_LAST_BLANK.match(text, last_end, run[0].start)
                cut = blank.end() if blank else run[0].start
                yield Passage(current, start, cut, unreadable)
                start, unreadable = cut, []
            unreadable += [] if reader else foreign
            current, last_end = tts, run[-1].end
        yield Passage(current, start, len(text), unreadable)

    def _is_foreign(self, word: WrittenWord) -> bool:
        return word.script not in self.scripts and not self.chosen.lexicon.find(word.text)

    def _family_of(self, word: WrittenWord) -> str:
        return "" if self.chosen.lexicon.find(word.text) else word.family
