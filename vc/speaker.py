"""A sample of one person's speech, and the frames that training takes from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.pitch import HOP_SECONDS, track_pitch
from vc import clips
from vc.cepstra import RATE, mel_cepstra
from vc.matching import Frames
from vc.pitch import Pitch, usual_range

Sound = tuple[Array, int]  # mono float32 samples, and their rate
LEAST_SECONDS = 5  # of speech, without its pauses
_LEAST_VOICED = 0.15  # of a clip's speech; less is noise
_SHORTEST_CLIP = 0.1  # seconds


class Clip(NamedTuple):
    audio: Array  # at `RATE`
    f0: Array
    speech: Array  # a flag for each frame


@dataclass(frozen=True)
class Speaker:
    clips: list[Clip]
    pitch: Pitch

    @classmethod
    def hear(
        cls,
        sounds: Iterable[Sound],
        role: str,
        *,
        most_seconds: float = np.inf,
        pitch_range: tuple[float, float] | None = None,
        silence_db: float | None = None,
    ) -> Self:
        """Take clips until they hold `most_seconds` of speech. `role` names them in a message."""
        kept, seconds = [], 0.0
        for audio in _clips_of(sounds):
            speech = clips.speech_frames(audio, RATE, silence_db)
            f0 = np.where(speech, track_pitch(audio, RATE)[: len(speech)], 0)
            if np.count_nonzero(f0) > _LEAST_VOICED * speech.sum():
                kept.append(Clip(audio, f0, speech))
                if (seconds := seconds + speech.sum() * HOP_SECONDS) >= most_seconds:
                    break
        if seconds < LEAST_SECONDS:
            raise UniselError(
                f"the {role} has {np.floor(10 * seconds) / 10} s of speech, and at least"
                f" {LEAST_SECONDS} s are needed: add recordings; a few minutes are best"
            )
        limits = pitch_range or usual_range([clip.f0 for clip in kept])
        kept = [c._replace(f0=track_pitch(c.audio, RATE, limits)[: len(c.speech)]) for c in kept]
        tracks = [clip.f0[clip.speech] for clip in kept]
        if not any(track.any() for track in tracks):
            raise UniselError(f"the {role} has no pitch from {limits[0]:g} to {limits[1]:g} Hz")
        return cls(kept, Pitch.of(tracks, limits))

    @property
    def seconds(self) -> float:
        return float(sum(clip.speech.sum() for clip in self.clips) * HOP_SECONDS)

    @cached_property
    def frames(self) -> Frames:
        """The mel-cepstra of the speech. Every pause ends an utterance."""
        cepstra, lengths = [], []
        for audio, f0, speech in self.clips:
            cepstra.append(level_cepstra(audio, f0)[speech])
            lengths += [len(list(run)) for is_speech, run in groupby(speech) if is_speech]
        return Frames(np.concatenate(cepstra), np.repeat(np.arange(len(lengths)), lengths))


def level_cepstra(audio: Array, f0: Array) -> Array:
    """Return mel-cepstra that do not depend on how loud the clip was recorded."""
    return mel_cepstra(audio / clips.loudness(audio), f0)


def _clips_of(sounds: Iterable[Sound]) -> Iterator[Array]:
    """Give a long recording's clips in a seeded random order, so that any few are a sample."""
    for audio, sample_rate in sounds:
        pieces = list(clips.split(audio, sample_rate))
        for number in np.random.default_rng(0).permutation(len(pieces)):
            if len(pieces[number]) > _SHORTEST_CLIP * sample_rate:
                yield resample(pieces[number].astype(np.float32), sample_rate, RATE)
