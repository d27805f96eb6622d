"""When each word, phone and unit is heard. Times are in seconds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from costs.kernel import Array
from synth.selection import viterbi
from voices.language.cues import Cue
from voices.language.utterance import Word, phones_of
from voices.store.voice import Voice


class SpokenWord(NamedTuple):
    text: str
    start: float
    end: float
    span: tuple[int, int]  # the characters of the input that it was read from


class SpokenPhone(NamedTuple):
    phone: str  # ARPAbet with stress, or PAU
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


class SpokenMark(NamedTuple):
    name: str
    time: float


class SpokenSentence(NamedTuple):
    """The search's own record, from which words and units are listed only if someone asks."""

    words: list[Word]  # with the pauses
    cues: list[Cue]  # without them
    path: viterbi.Path
    offsets: Array  # the sample at which each unit starts, and the total


class Cued(NamedTuple):
    word: Word
    cue: Cue
    start: float
    end: float


@dataclass(frozen=True)
class Timeline:
    voice: Voice
    sentences: list[SpokenSentence]

    @property
    def seconds(self) -> float:
        return sum(int(s.offsets[-1]) for s in self.sentences) / self.voice.sample_rate

    def cued_sentences(self) -> Iterator[list[Cued]]:
        for sentence, times in self._timed():
            cues, cued, half = iter(sentence.cues), [], -1  # the opening pause has no first half
            for word in sentence.words:
                start, half = half, half + 2 * len(word.phones)
                if word.text:
                    cued.append(Cued(word, next(cues), times[start], times[half]))
            yield cued

    def words(self) -> Iterator[SpokenWord]:
        for sentence in self.cued_sentences():
            yield from (SpokenWord(w.text, start, end, cue.span) for w, cue, start, end in sentence)

    def marks(self) -> Iterator[SpokenMark]:
        for sentence in self.cued_sentences():
            for _, cue, *edges in sentence:
                yield from (
                    SpokenMark(m.name, max(edges[m.after] + m.seconds, 0)) for m in cue.marks
                )

    def phones(self) -> Iterator[SpokenPhone]:
        for sentence, times in self._timed():
            edges = [times[0], *times[1::2], times[-1]]
            yield from map(SpokenPhone, phones_of(sentence.words), edges, edges[1:])

    def units(self) -> Iterator[SpokenUnit]:
        voice = self.voice
        for (words, _, path, _), times in self._timed():
            recordings = voice.recordings_of(path.units)
            first = voice.recording_starts[recordings]
            yield from map(
                SpokenUnit,
                [phone for phone in phones_of(words) for _ in range(2)][1:-1],
                times,
                times[1:],
                [voice.names[i] for i in recordings],
                ((voice.unit_starts[path.units] - first) / voice.sample_rate).tolist(),
                ((voice.unit_starts[path.units + 1] - first) / voice.sample_rate).tolist(),
                path.target_costs.tolist(),
                path.join_costs.tolist(),
                [False, *(path.units[1:] != path.units[:-1] + 1).tolist()],
            )

    def _timed(self) -> Iterator[tuple[SpokenSentence, list[float]]]:
        before = 0
        for sentence in self.sentences:
            yield sentence, ((before + sentence.offsets) / self.voice.sample_rate).tolist()
            before += sentence.offsets[-1]
