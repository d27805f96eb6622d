"""What the synthesizer gives back."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from costs.kernel import Array
from synth import viterbi
from synth.output import save_audio
from voices.language.utterance import Word, phones_of
from voices.voice import Voice


class SpokenWord(NamedTuple):
    text: str
    start: float  # seconds
    end: float


class SpokenUnit(NamedTuple):
    """A half-phone, and where it came from."""

    phone: str
    start: float  # seconds
    end: float
    recording: str
    source_start: float  # seconds into the recording
    target_cost: float
    join_cost: float  # from the unit before


class Sentence(NamedTuple):
    """The search's own record, from which words and units are listed only if someone asks."""

    voice: Voice
    words: list[Word]
    path: viterbi.Path
    offsets: Array  # the sample at which each unit starts, and the total


@dataclass(frozen=True, eq=False)
class Speech:
    audio: Array  # mono float32, within -1 to 1
    sample_rate: int
    _sentences: list[Sentence] = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a 16-bit .wav or .flac file. If that fails, an existing file stays as it was."""
        save_audio(Path(path), [self.audio], self.sample_rate)

    @cached_property
    def words(self) -> list[SpokenWord]:
        spoken = []
        for sentence, times in self._timed():
            half = -1  # the opening pause has no first half
            for word in sentence.words:
                start, half = half, half + 2 * len(word.phones)
                if word.text:
                    spoken.append(SpokenWord(word.text, times[start], times[half]))
        return spoken

    @cached_property
    def units(self) -> list[SpokenUnit]:
        spoken: list[SpokenUnit] = []
        for (voice, words, path, _), times in self._timed():
            starts = voice.unit_starts[path.units]
            recordings = voice.recordings_of(path.units)
            spoken += map(
                SpokenUnit,
                [phone for phone in phones_of(words) for _ in range(2)][1:-1],
                times,
                times[1:],
                [voice.names[i] for i in recordings],
                ((starts - voice.recording_starts[recordings]) / self.sample_rate).tolist(),
                path.target_costs.tolist(),
                path.join_costs.tolist(),
            )
        return spoken

    @property
    def joins_scored(self) -> int:
        """How many pairs of units the search weighed."""
        return sum(sentence.path.joins_scored for sentence in self._sentences)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        sentences = [sentence for part in parts for sentence in part._sentences]
        return cls(np.concatenate([part.audio for part in parts]), parts[0].sample_rate, sentences)

    def _timed(self) -> Iterator[tuple[Sentence, list[float]]]:
        before = 0
        for sentence in self._sentences:
            yield sentence, ((before + sentence.offsets) / self.sample_rate).tolist()
            before += sentence.offsets[-1]
