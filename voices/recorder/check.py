"""Checking a take at once, as a build would later."""

from collections import deque
from pathlib import Path
from typing import NamedTuple

from costs.audio.reading import read_audio
from voices.corpus.align.aligner import Aligner, Alignment, choose_aligner
from voices.corpus.align.learned import align_together
from voices.corpus.prepare import examine
from voices.corpus.read.layouts import Entry
from voices.corpus.screen.quality import faults_of
from voices.corpus.screen.word_fit import word_faults
from voices.language import Language, words_of

_REMEMBERED_TAKES = 50


class Verdict(NamedTuple):
    faults: list[str]  # none for a good take
    usable: bool  # could a voice be built from it, faults and all?


class Checker:
    """Remembers the latest takes, since a wrong word is found by comparing its fit with theirs."""

    def __init__(self, corpus: Path, language: Language) -> None:
        self._corpus, self._language = corpus, language
        self._latest: deque[Alignment] = deque(maxlen=_REMEMBERED_TAKES)

    def check(self, path: Path, text: str) -> Verdict:
        """Judge a take. Its alignment stays in the cache, so that a build need not repeat it."""
        audio, sample_rate = read_audio(path)
        faults = faults_of(audio, sample_rate)
        aligner = choose_aligner(self._corpus, self._language)
        words = words_of(text, language=self._language)
        alignment, _ = examine(Entry(path.stem, text, path), words, sample_rate, aligner)
        align_together([*self._latest, alignment], self._language)
        if mismatch := self._mismatch(alignment, aligner):
            return Verdict(list(dict.fromkeys([*faults, mismatch])), usable=False)
        return Verdict(faults, usable=True)

    def _mismatch(self, alignment: Alignment, aligner: Aligner) -> str | None:
        if alignment.fault:
            return alignment.fault.text
        self._latest.append(alignment)
        return word_faults(self._latest, aligner).get(alignment.entry.name)
