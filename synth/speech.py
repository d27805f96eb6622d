"""What the synthesizer gives back."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from costs.common.arrays import Array
from synth.export.audio import save_audio
from synth.export.encoding import Encoding, format_of
from synth.export.plots import plot_speech
from synth.export.timings import save_timings
from synth.timeline import SpokenMark, SpokenPhone, SpokenUnit, SpokenWord, Timeline


@dataclass(frozen=True, eq=False)
class Speech:
    """Audio, and when each word, phone and unit is heard in it. Times are in seconds.

    >>> from synth import Synthesizer
    >>> speech = Synthesizer().synthesize("Hi.")
    >>> speech.audio.dtype, speech.audio.ndim, speech.sample_rate
    (dtype('float32'), 1, 24000)
    >>> [phone.phone for phone in speech.phones]
    ['PAU', 'HH', 'AY1', 'PAU']
    """

    audio: Array  # mono float32, within -1 to 1
    timeline: Timeline = field(repr=False)

    @property
    def sample_rate(self) -> int:
        return self.timeline.sample_rate

    @cached_property
    def words(self) -> list[SpokenWord]:
        return list(self.timeline.words())

    @cached_property
    def phones(self) -> list[SpokenPhone]:
        return list(self.timeline.phones())

    @cached_property
    def units(self) -> list[SpokenUnit]:
        return list(self.timeline.units())

    @cached_property
    def marks(self) -> list[SpokenMark]:
        return list(self.timeline.marks())

    @property
    def cost(self) -> float:
        """The sum of all the units' target costs and join costs."""
        selections = (sentence.selection for sentence in self.timeline.sentences)
        return float(sum(s.target_costs.sum(dtype=float) + s.join_costs.sum() for s in selections))

    @property
    def joins_scored(self) -> int:
        """How many pairs of units the search weighed."""
        return sum(sentence.selection.joins_scored for sentence in self.timeline.sentences)

    def save(self, path: str | os.PathLike[str], sample_rate: int | None = None) -> None:
        """Write the audio in the extension's format. If that fails, an older file stays."""
        encoding = Encoding.choose(format_of(Path(path)), self.sample_rate, sample_rate)
        save_audio(Path(path), [self.audio], self.sample_rate, encoding)

    def save_timings(self, path: str | os.PathLike[str], *, word_cues: bool = False) -> None:
        """Write a .json, .TextGrid, .srt or .vtt file."""
        save_timings(Path(path), self.timeline, word_cues=word_cues)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the spectrogram with words, pitch and joins to a .png, .svg or .pdf file."""
        plot_speech(self.audio, self.timeline, Path(path))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        sentences = [sentence for part in parts for sentence in part.timeline.sentences]
        audio = np.concatenate([part.audio for part in parts])
        return cls(audio, Timeline(parts[0].sample_rate, sentences))
