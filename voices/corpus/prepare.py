"""From a corpus's entry to a levelled and aligned recording."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from costs.audio import resample, to_pcm
from costs.audio_files import read_audio
from costs.errors import UniselError
from costs.kernel import Array
from costs.spectra import centred_frames, decibels, frame_length
from voices.cache import digest
from voices.corpus import aligner
from voices.corpus.labels import read_labels
from voices.corpus.layouts import Entry
from voices.files import checksum, new_file
from voices.language import Word
from voices.store.recording import Recording, Segment

LONGEST_RECORDING = 120  # seconds; aligning takes time and memory as the square of this
SPEECH_LEVEL = -20  # dB below full scale
_HIGHEST_PEAK = 0.95
_SILENT_LEVEL = -65
_MOST_PHONES_A_SECOND = 33


def prepare(
    entry: Entry, words: list[Word], sample_rate: int, encoding: str | None, alignments: Path
) -> Recording:
    """Raise UniselError if it is unusable. `alignments` keeps those that are made, for a rerun."""
    audio, own_rate = read_audio(entry.audio, longest=LONGEST_RECORDING)
    duration = len(audio) / own_rate
    audio = _levelled(resample(audio, own_rate, sample_rate), sample_rate)
    if not words:
        raise UniselError("its transcript has no English words")
    if sum(len(word.phones) for word in words) > _MOST_PHONES_A_SECOND * duration:
        raise UniselError(f"its transcript is too long for {duration:.1f} s of audio")
    if entry.labels:
        segments = read_labels(entry.labels, words, duration, encoding)
    else:
        segments = _aligned(entry, words, audio, sample_rate, alignments / digest(entry.name))
    pcm = to_pcm(audio)
    return Recording.from_segments(entry.name, entry.text, words, segments, pcm, sample_rate)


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


def _levelled(audio: Array, sample_rate: int) -> Array:
    """Bring the speech to one level, as far as its peaks allow."""
    audio = audio - audio.sum() / max(len(audio), 1)
    levels = decibels(centred_frames(audio, frame_length(sample_rate), frame_length(sample_rate)))
    if levels.max() < _SILENT_LEVEL:
        raise UniselError("it is silent")
    level = 10 * np.log10(np.mean(10 ** (levels[levels > levels.max() - 30] / 10)))
    return audio * min(10 ** ((SPEECH_LEVEL - level) / 20), _HIGHEST_PEAK / np.abs(audio).max())
