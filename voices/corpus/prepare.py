"""From a corpus's entry to a levelled and aligned recording."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from costs.audio import resample, to_pcm
from costs.audio_files import read_audio
from costs.errors import SystemFault, UniselError
from costs.kernel import Array
from voices.cache import digest
from voices.corpus import aligner
from voices.corpus.label_fit import check_fit
from voices.corpus.labels import read_labels
from voices.corpus.layouts import Entry
from voices.corpus.level import levelled
from voices.files import checksum, new_file
from voices.language import Word
from voices.store.recording import Recording, Segment

LONGEST_RECORDING = 120  # seconds; aligning takes time and memory as the square of this
_MOST_PHONES_A_SECOND = 33


class Prepared(NamedTuple):
    recording: Recording
    label_fault: str  # why the corpus's own labels were not used, or else empty


def prepare(
    entry: Entry, words: list[Word], sample_rate: int, encoding: str | None, alignments: Path
) -> Prepared:
    """Raise UniselError if it is unusable. `alignments` keeps those that are made, for a rerun."""
    audio, own_rate = read_audio(entry.audio, longest=LONGEST_RECORDING)
    duration = len(audio) / own_rate
    audio = levelled(resample(audio, own_rate, sample_rate), sample_rate)
    if not words:
        raise UniselError("its transcript has no English words")
    if sum(len(word.phones) for word in words) > _MOST_PHONES_A_SECOND * duration:
        raise UniselError(f"its transcript is too long for {duration:.1f} s of audio")

    segments, label_fault = None, ""
    if entry.labels:
        try:
            labelled = read_labels(entry.labels, words, duration, encoding)
            check_fit(labelled, audio, sample_rate)
            segments = labelled
        except SystemFault:
            raise
        except UniselError as error:
            label_fault = str(error)
    if segments is None:
        try:
            segments = _aligned(entry, words, audio, sample_rate, alignments / digest(entry.name))
        except UniselError as error:
            if label_fault:
                raise UniselError(f"{label_fault}, and {error}") from None
            raise
    pcm = to_pcm(audio)
    recording = Recording.from_segments(entry.name, entry.text, words, segments, pcm, sample_rate)
    return Prepared(recording, label_fault)


def _aligned(
    entry: Entry, words: list[Word], audio: Array, sample_rate: int, kept: Path
) -> list[Segment]:
    key = digest(f"{checksum(entry.audio)}{checksum(Path(aligner.__file__))}{sample_rate}{words}")
    with suppress(OSError, ValueError):
        seal, _, text = kept.read_text(encoding="utf-8").partition("\n")
        if seal == digest(key + text):
            return [Segment(*fields) for fields in json.loads(text)]
    segments = aligner.align(audio, sample_rate, words)
    text = json.dumps(segments)
    with suppress(UniselError), new_file(kept) as draft:  # a cleared cache spoils no recording
        draft.write_text(f"{digest(key + text)}\n{text}", encoding="utf-8")
    return segments
