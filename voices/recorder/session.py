"""A reader's work on a corpus: what to read next, which takes count, and how far it has got.

All of it is read from the folder each time, so it outlasts a restart and follows the user's edits.
"""

import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import soundfile

from costs.audio.reading import read_audio
from costs.common.arrays import Array
from costs.common.errors import UniselError
from voices.corpus.align.aligner import Aligner, Alignment, choose_aligner
from voices.corpus.align.learned import align_together
from voices.corpus.prepare import examine
from voices.corpus.read.layouts import Entry, read_corpus
from voices.corpus.screen.quality import faults_of
from voices.corpus.screen.word_fit import word_faults
from voices.language import Language, words_of
from voices.recorder.takes import TAKE_NAME, Takes
from voices.script.script import Script

_REMEMBERED_TAKES = 50


class Verdict(NamedTuple):
    faults: list[str]  # none for a good take
    usable: bool  # could a voice be built from it, faults and all?


class Checker:
    """Checks each take as a build would. A wrong word shows by its fit beside the latest takes."""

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


class Standing(NamedTuple):
    sentence: str | None  # the most useful one to read next, or None at the script's end
    recordings: int
    seconds: float
    diphones: int  # different ones that are recorded
    script_diphones: int  # how many there would be after the whole script
    missing_phones: list[str]


class Session:
    """A folder of takes and the script that is read into it. Any thread may call its methods."""

    def __init__(self, takes: Takes, script: Script) -> None:
        self.folder = takes.folder.resolve()
        self.aligning = threading.Lock()  # checks and builds share one pocketsphinx decoder
        self._takes, self._files = takes, threading.Lock()
        self._checker = Checker(self.folder, script.language)
        self._script, self.language = script, script.language
        self._sentences = set(script.sentences)
        self._usable: dict[str, str] = {}  # the text of each unused take that `keep` may use

    def standing(self) -> Standing:
        with self._files:
            entries, skipped = self._entries(), self._takes.skipped()
        texts = [entry.text for entry in entries]
        sentence = next((text for text in self._script.ordered(texts) if text not in skipped), None)
        covered = self._script.coverage(texts)
        return Standing(
            sentence,
            len(entries),
            sum(_seconds(entry.audio) for entry in entries),
            covered["diphones"],
            self._script.coverage([*texts, *self._sentences])["diphones"],
            covered["missing_phones"],
        )

    def add_take(self, text: str, audio: Array, sample_rate: int) -> tuple[str, Verdict]:
        """Save a take and then check it. A good one takes the place of the sentence's others."""
        self._require_sentence(text)
        with self._files:
            name = self._takes.add(text, audio, sample_rate)
            path = self._takes.audio_of(name)
        assert path
        with self.aligning:
            verdict = self._checker.check(path, text)
        if verdict.usable:
            self._usable[name] = text
            if not verdict.faults:
                self.keep(name)
        return name, verdict

    def keep(self, name: str) -> None:
        """Use a take in spite of its faults. In a noisy room, there may be no better one."""
        with self._files:
            if name not in self._usable:
                raise UniselError("that take cannot be kept: record the sentence again")
            earlier = self._takes_of(self._usable[name])
            self._takes.use(name)
            del self._usable[name]
            for other in earlier:
                self._takes.set_aside(other)

    def skip(self, text: str) -> None:
        """Set aside the sentence's takes, and do not offer it again."""
        self._require_sentence(text)
        with self._files:
            self._takes.skip(text)
            for name in self._takes_of(text):
                self._takes.set_aside(name)

    def _require_sentence(self, text: str) -> None:
        if text not in self._sentences:
            raise UniselError("that sentence is not in the script: load the page again")

    def _entries(self) -> list[Entry]:
        return read_corpus(self.folder).entries

    def _takes_of(self, text: str) -> list[str]:
        """Name the recorder's own takes of a sentence. The user's other recordings never move."""
        return [
            entry.audio.stem
            for entry in self._entries()
            if entry.text == text
            and TAKE_NAME.fullmatch(entry.audio.stem)
            and entry.audio == self.folder / f"{entry.audio.stem}.wav"
        ]


def _seconds(path: Path) -> float:
    """Read the length from the header, which is quick. A format that soundfile lacks gives 0."""
    with suppress(soundfile.LibsndfileError, UnicodeError):
        return soundfile.info(path).duration
    return 0
