"""Saying a sentence as its cues ask: speed, pitch, volume and the lengths of its pauses."""

import numpy as np

from costs.audio import HIGHEST_SAMPLE
from costs.kernel import Array
from costs.phones import PAUSE
from costs.pitch import HOP_SECONDS, track_pitch
from costs.psola import psola
from voices.language.cues import Cue, Style
from voices.language.reading import Sentence
from voices.language.utterance import phones_of, with_pauses

_OPENING_PAUSE = 0.1  # seconds
_PHRASE_PAUSE = 0.2
_CLOSING_PAUSE = 0.3
_SHORTEST_PAUSE = 0.005  # in which the speech fades
_MOST_GIVEN, _MOST_GAINED = 0.5, 0.08  # shares of the pauses' time, and of the words'


def pause_lengths(phones: Array, sentence: Sentence) -> Array:
    """Return the seconds that each half-pause is rendered with, and 0 for a unit of speech."""
    seconds = np.where(phones == 0, _PHRASE_PAUSE / 2, 0)
    seconds[0], seconds[-1] = _OPENING_PAUSE, _CLOSING_PAUSE
    for unit, cue, silence, _ in _set_silences(sentence):
        seconds[unit] = np.clip(silence * cue.style.speed, _SHORTEST_PAUSE, seconds[unit])
    return seconds


def deliver(
    audio: Array, sample_rate: int, offsets: Array, sentence: Sentence
) -> tuple[Array, Array]:
    """Return the audio as the cues ask, and the new sample at which each unit starts."""
    if any(cue.style != Style() for cue in sentence.cues):
        styles = np.array([cue.style for cue in sentence.cues], float)
        speeds, semitones, gains = styles.repeat(_units_of_words(sentence), axis=0).T
        if np.any(speeds != 1) or semitones.any():
            f0 = track_pitch(audio, sample_rate)
            units = _units_at_frames(offsets, len(f0), HOP_SECONDS * sample_rate)
            ratios = 2 ** (semitones[units] / 12)
            lengths = np.diff(offsets) / speeds
            if speeds.min() == speeds.max() > 1 and not _set_silences(sentence):
                _spare_the_words(lengths, sentence, speeds[0])
            new_offsets = np.rint(np.append(0, np.cumsum(lengths))).astype(int)
            audio = psola(audio, sample_rate, f0, ratios, (offsets, new_offsets))
            offsets = new_offsets
        hop = round(HOP_SECONDS * sample_rate)
        units = _units_at_frames(offsets, len(audio) // hop + 1, hop)
        audio = amplify(audio, sample_rate, gains[units])
    for unit, _, silence, after in _set_silences(sentence):  # only now, to spare all else the work
        missing = max(round(silence * sample_rate) - (offsets[unit + 1] - offsets[unit]), 0)
        audio = np.insert(audio, offsets[unit + after], np.zeros(missing, np.float32))
        offsets = offsets + missing * (np.arange(len(offsets)) > unit)
    return audio, offsets


def amplify(audio: Array, sample_rate: int, gains: Array | float = 1.0) -> Array:
    """Apply a gain for every 10 ms, or as much of it as does not clip."""
    starts = np.arange(0, len(audio), round(HOP_SECONDS * sample_rate))
    peaks = np.maximum.reduceat(np.abs(audio), starts)
    wanted = np.minimum(np.resize(gains, len(starts)), HIGHEST_SAMPLE / (peaks + 1e-9))
    at_edges = np.minimum(np.append(wanted[0], wanted), np.append(wanted, wanted[-1]))
    curve = np.interp(np.arange(len(audio)), np.append(starts, len(audio)), at_edges)
    return audio * curve.astype(np.float32)


def _spare_the_words(lengths: Array, sentence: Sentence, speed: float) -> None:
    """Give the words some of the pauses' time, in place, as a fast talker does. The sum stays."""
    pauses = np.repeat(np.array(phones_of(with_pauses(sentence.words))) == PAUSE, 2)[1:-1]
    silent, spoken = lengths[pauses].sum(), lengths[~pauses].sum()
    given = min(min(speed - 1, _MOST_GIVEN) * silent, _MOST_GAINED * spoken)
    lengths *= np.where(pauses, 1 - given / silent, 1 + given / max(spoken, 1))


def _units_of_words(sentence: Sentence) -> Array:
    """Count each word's half-phones, with the half of a pause on either side of it."""
    after = [bool(word.punctuation) for word in sentence.words]
    return np.array([2 * len(word.phones) for word in sentence.words]) + after + [True, *after[:-1]]


def _set_silences(sentence: Sentence) -> list[tuple[int, Cue, float, bool]]:
    """List each half-pause of set length: its unit, cue and seconds, and if it ends the word."""
    if all(cue.silences == (None, None) for cue in sentence.cues):
        return []
    ends = np.cumsum(counts := _units_of_words(sentence))
    paused = [True, *(bool(word.punctuation) for word in sentence.words)]
    return [
        (ends[i] - 1 if after else ends[i] - counts[i], cue, silence, after)
        for i, cue in enumerate(sentence.cues)
        for after, silence in zip((False, True), cue.silences, strict=True)
        if silence is not None and paused[i + after]
    ]


def _units_at_frames(offsets: Array, count: int, hop: float) -> Array:
    return np.searchsorted(offsets[1:-1], np.arange(count) * hop, "right")
