"""When each word, phone and unit is heard. Times are in seconds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from synth.selection.lattice import Lattice
from synth.utterance import SPOKEN_HALVES, Sources, Utterance
from voices.language.text.cues import Cue
from voices.language.utterance import Word
from voices.store.units import HALVES
from voices.store.voice import Voice


class SpokenWord(NamedTuple):
    text: str
    start: float
    end: float
    span: tuple[int, int]  # the characters of the input that it was read from


class SpokenPhone(NamedTuple):
    phone: str  # in the language's alphabet, with stress; or PAU
    start: float
    end: float


class SpokenUnit(NamedTuple):
    """A half-phone, and where it came from."""

    phone: str
    start: float
    end: float
    recording: str
    source_start: float  # in the recording
    source_end: float
    target_cost: float
    join_cost: float  # from the unit before
    joined: bool  # or else it follows that unit in the recording, or starts a sentence


class Candidate(NamedTuple):
    """A unit that the search weighed."""

    phone: str  # without stress
    recording: str
    source_start: float
    source_end: float
    target_cost: float


class SpokenMark(NamedTuple):
    name: str
    time: float


class Cued(NamedTuple):
    word: Word
    cue: Cue
    start: float
    end: float


@dataclass(frozen=True)
class Timeline:
    """Lists words and units from the spoken utterances, and only when someone asks."""

    sample_rate: int
    sentences: list[Utterance]

    @property
    def seconds(self) -> float:
        return sum(int(s.offsets[-1]) for s in self.sentences) / self.sample_rate

    def cued_sentences(self) -> Iterator[list[Cued]]:
        for sentence, times in self._timed():
            starts, ends = times[sentence.word_units].T.tolist()
            yield list(map(Cued, sentence.words, sentence.cues, starts, ends, strict=True))

    def words(self) -> Iterator[SpokenWord]:
        for sentence in self.cued_sentences():
            yield from (SpokenWord(w.text, start, end, cue.span) for w, cue, start, end in sentence)

    def marks(self) -> Iterator[SpokenMark]:
        for sentence in self.cued_sentences():
            for _, cue, start, end in sentence:
                for mark in cue.marks:
                    anchor = end if mark.after else start
                    yield SpokenMark(mark.name, max(anchor + mark.seconds, 0))

    def phones(self) -> Iterator[SpokenPhone]:
        for sentence, times in self._timed():
            # The pauses at the two ends are one unit each, and every other phone is two.
            edges = np.concatenate([times[:1], times[1::HALVES], times[-1:]]).tolist()
            yield from map(SpokenPhone, sentence.phones, edges, edges[1:], strict=False)

    def units(self) -> Iterator[SpokenUnit]:
        for sentence, times in self._timed():
            selection = sentence.selection
            yield from map(
                SpokenUnit,
                [phone for phone in sentence.phones for _ in range(HALVES)][SPOKEN_HALVES],
                times[:-1].tolist(),
                times[1:].tolist(),
                *zip(*sentence.sources, strict=True),
                selection.target_costs.tolist(),
                selection.join_costs.tolist(),
                selection.joined.tolist(),
                strict=True,
            )

    def _timed(self) -> Iterator[tuple[Utterance, Array]]:
        """Yield each sentence with the second at which each of its units starts, and its end."""
        before = 0
        for sentence in self.sentences:
            yield sentence, (before + sentence.offsets) / self.sample_rate
            before += sentence.offsets[-1]


def candidates_of(lattice: Lattice, voice: Voice) -> list[list[Candidate]]:
    """List each column of a lattice, from the lowest target cost up."""
    columns = []
    for units, costs, size in zip(*lattice, strict=True):
        order = np.argsort(costs[:size], kind="stable")
        phones = [voice.phones[phone].name for phone in voice.phone_ids[units[order] // HALVES]]
        sources = zip(*Sources(voice, units[order]), strict=True)
        columns.append(list(map(Candidate, phones, *sources, costs[order].tolist(), strict=True)))
    return columns
