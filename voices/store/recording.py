"""A recording with its transcript and alignment: all of a voice can be derived from these."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from costs.common.arrays import Array
from costs.common.formats import field, parsing, require
from costs.phones import PAUSE
from voices.language.utterance import PAUSE_WORD, Word

SHORTEST_PAUSE = 0.06  # seconds; a shorter silence is the closure of the next phone
_ADDED_PAUSE = 0.1  # seconds of silence that a recording must have at each end


class Segment(NamedTuple):
    """A phone as labels or the aligner give it."""

    phone: str
    end: float  # seconds
    word: int = -1  # which word of the transcript it is in; -1 for a pause
    misfit: float = 0  # how badly the audio fits this phone, per frame, by the aligner


@dataclass(frozen=True)
class Recording:
    name: str
    text: str
    words: list[Word]  # as they were said, with pauses; the first and last are pauses
    ends: list[int]  # the sample at which each phone ends
    audio: Array  # int16

    @classmethod
    def from_segments(
        cls,
        name: str,
        text: str,
        words: list[Word],
        segments: list[Segment],
        audio: Array,
        rate: int,
    ) -> Self:
        """Gather segments into the transcript's words, adding silence at an end that has none."""
        spoken: list[Word] = []
        ends: list[int] = []
        last = None
        for phone, end, word, _ in _with_real_pauses(segments):
            if word == last:
                spoken[-1] = spoken[-1]._replace(phones=(*spoken[-1].phones, phone))
            else:
                spoken.append(PAUSE_WORD if word < 0 else words[word]._replace(phones=(phone,)))
            ends.append(min(round(end * rate), len(audio)))
            last = word

        added = round(_ADDED_PAUSE * rate)
        if spoken[0].text:
            spoken, ends = [PAUSE_WORD, *spoken], [0, *ends]
        if spoken[-1].text:
            spoken, ends = [*spoken, PAUSE_WORD], [*ends, len(audio)]
        before, after = max(added - ends[0], 0), max(added - (len(audio) - ends[-2]), 0)
        audio = np.pad(audio, (before, after))
        return cls(name, text, spoken, [*(end + before for end in ends[:-1]), len(audio)], audio)

    def to_json(self) -> dict[str, Any]:
        """Return every field but the audio."""
        words = [[word.text, " ".join(word.phones), word.punctuation] for word in self.words]
        return {"name": self.name, "text": self.text, "words": words, "ends": self.ends}

    @classmethod
    def from_json(cls, fields: dict[str, Any], audio: Array) -> Self:
        """Undo `to_json`. Fields of the wrong type raise `Damage`."""
        name, text = field(fields, "name", str), field(fields, "text", str)
        rows, ends = field(fields, "words", list[list[str]]), field(fields, "ends", list[int])
        require(ends and rows and all(len(row) == 3 for row in rows), f"{name!r} is malformed")
        words = [Word(word, tuple(phones.split()), mark) for word, phones, mark in rows]
        return cls(name, text, words, ends, audio)


def recordings_from(alignments: bytes, audio: Array, starts: Array) -> list[Recording]:
    """Pair each line of JSON with its part of the audio. `starts` ends with the total length."""
    with parsing():
        lines = [json.loads(line) for line in alignments.splitlines()]
    require(len(lines) == len(starts) - 1, "it lacks an alignment for each recording")
    return list(map(Recording.from_json, lines, np.split(audio, starts[1:-1]), strict=True))


def _with_real_pauses(segments: list[Segment]) -> list[Segment]:
    """Merge runs of pauses, and give those that are brief or inside a word to the next phone."""
    merged = [
        segment
        for segment, following in zip(segments, [*segments[1:], None], strict=True)
        if not (following and segment.phone == following.phone == PAUSE)
    ]

    def is_closure(i: int) -> bool:
        if merged[i].phone != PAUSE or i in (0, len(merged) - 1):
            return False
        before, after = merged[i - 1], merged[i + 1]
        return merged[i].end - before.end < SHORTEST_PAUSE or before.word == after.word

    return [segment for i, segment in enumerate(merged) if not is_closure(i)]
