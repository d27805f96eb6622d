"""Checking a take at once, as a build would later."""

from collections import deque
from pathlib import Path
from typing import NamedTuple

from costs.audio.reading import read_audio
from voices.corpus.align.aligner import align_together, learns
from voices.corpus.prepare import Finding, Reading, examine
from voices.corpus.read.layouts import Entry
from voices.corpus.screen.quality import faults_of
from voices.corpus.screen.word_fit import word_faults
from voices.language import Language, words_of
from voices.store.cache.lookup import loose_folder

_REMEMBERED_TAKES = 50


class Verdict(NamedTuple):
    faults: list[str]  # none for a good take
    usable: bool  # could a voice be built from it, faults and all?


class Checker:
    """Remembers the latest takes, since a wrong word shows against how the reader usually fits."""

    def __init__(self, corpus: Path, language: Language) -> None:
        self._corpus, self._language = corpus, language
        self._latest: deque[Finding] = deque(maxlen=_REMEMBERED_TAKES)

    def check(self, path: Path, text: str) -> Verdict:
        """The alignment stays in the cache, so that a build need not make it again."""
        audio, sample_rate = read_audio(path)
        faults = faults_of(audio, sample_rate)
        entry = Entry(path.stem, text, path, None)
        alignments = loose_folder(self._corpus, "alignments")
        reading = Reading(self._language, learns(self._language), alignments)
        finding = examine(entry, words_of(text, language=self._language), sample_rate, reading)
        align_together([*self._latest, finding], self._language)
        if mismatch := finding.fault or self._wrong_word(finding, reading):
            return Verdict(list(dict.fromkeys([*faults, mismatch])), usable=False)
        return Verdict(faults, usable=True)

    def _wrong_word(self, finding: Finding, reading: Reading) -> str | None:
        self._latest.append(finding)
        takes = {each.entry.name: (each.aligned, each.words) for each in self._latest}
        return word_faults(takes, reading.language, learned=reading.learns).get(finding.entry.name)
