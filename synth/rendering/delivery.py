"""Saying a sentence as its cues ask: speed, pitch, volume and the lengths of its pauses."""

from typing import NamedTuple

import numpy as np

from costs.audio import HIGHEST_SAMPLE
from costs.kernel import Array
from costs.pitch import HOP_SECONDS, track_pitch
from costs.psola import psola
from synth.rendering.pauses import pause_filling
from synth.utterance import Utterance
from voices.language.cues import Style

_OPENING_PAUSE = 0.1  # seconds
_PHRASE_PAUSE = 0.2
_CLOSING_PAUSE = 0.3
_SHORTEST_PAUSE = 0.005  # in which the speech fades
_MOST_GIVEN, _MOST_GAINED = 0.5, 0.08  # shares of the pauses' time, and of the words'


class SetSilence(NamedTuple):
    """Half of a pause whose length a cue sets."""

    unit: int
    seconds: float
    style: Style  # of its word
    far_edge: int  # which of the utterance's offsets is its end away from the word


def pause_lengths(utterance: Utterance) -> Array:
    """Return the seconds that each half-pause is rendered with, and 0 for a unit of speech."""
    seconds = np.where(utterance.is_pause, _PHRASE_PAUSE / 2, 0)
    seconds[0], seconds[-1] = _OPENING_PAUSE + utterance.cues[0].gap, _CLOSING_PAUSE
    for silence in _set_silences(utterance):
        before_speeding = silence.seconds * silence.style.speed
        seconds[silence.unit] = np.clip(before_speeding, _SHORTEST_PAUSE, seconds[silence.unit])
    return seconds


def deliver(utterance: Utterance, sample_rate: int, room_tone: Array) -> None:
    """Change the utterance's audio as its cues ask, and move its offsets with it."""
    silences = _set_silences(utterance)
    if any(cue.style != Style() for cue in utterance.cues):
        styles = np.array([cue.style for cue in utterance.cues], float)
        speeds, semitones, gains = styles[utterance.word_of_unit].T
        if np.any(speeds != 1) or semitones.any():
            lengths = np.diff(utterance.offsets) / speeds
            if speeds.min() == speeds.max() > 1 and not silences:
                _spare_the_words(lengths, utterance.is_pause, speeds[0])
            _stretch_and_shift(utterance, sample_rate, lengths, semitones)
        hop = round(HOP_SECONDS * sample_rate)
        units = _units_at_frames(utterance.offsets, len(utterance.audio) // hop + 1, hop)
        utterance.audio = amplify(utterance.audio, sample_rate, gains[units])
    for silence in silences:  # only now, to spare all else the work
        _lengthen(utterance, sample_rate, silence, room_tone)


def amplify(audio: Array, sample_rate: int, gains: Array | float = 1.0) -> Array:
    """Apply a gain for every 10 ms, or as much of it as does not clip."""
    starts = np.arange(0, len(audio), round(HOP_SECONDS * sample_rate))
    peaks = np.maximum.reduceat(np.abs(audio), starts)
    wanted = np.minimum(np.resize(gains, len(starts)), HIGHEST_SAMPLE / (peaks + 1e-9))
    at_edges = np.minimum(np.append(wanted[0], wanted), np.append(wanted, wanted[-1]))
    curve = np.interp(np.arange(len(audio)), np.append(starts, len(audio)), at_edges)
    return audio * curve.astype(np.float32)


def _stretch_and_shift(
    utterance: Utterance, sample_rate: int, lengths: Array, semitones: Array
) -> None:
    """Give each unit its length in samples, and move its pitch."""
    f0 = track_pitch(utterance.audio, sample_rate)
    units = _units_at_frames(utterance.offsets, len(f0), HOP_SECONDS * sample_rate)
    ratios = 2 ** (semitones[units] / 12)
    offsets = np.rint(np.append(0, np.cumsum(lengths))).astype(int)
    utterance.audio = psola(utterance.audio, sample_rate, f0, ratios, (utterance.offsets, offsets))
    utterance.offsets = offsets


def _spare_the_words(lengths: Array, pauses: Array, speed: float) -> None:
    """Give the words some of the pauses' time, in place, as a fast talker does. The sum stays."""
    silent, spoken = lengths[pauses].sum(), lengths[~pauses].sum()
    given = min(min(speed - 1, _MOST_GIVEN) * silent, _MOST_GAINED * spoken)
    lengths *= np.where(pauses, 1 - given / silent, 1 + given / max(spoken, 1))


def _set_silences(utterance: Utterance) -> list[SetSilence]:
    if all(cue.silences == (None, None) for cue in utterance.cues):
        return []
    silences, is_pause = [], utterance.is_pause
    for cue, (first, end) in zip(utterance.cues, utterance.word_units.tolist(), strict=True):
        before, after = cue.silences
        if before is not None and is_pause[first - 1]:
            silences.append(SetSilence(first - 1, before, cue.style, far_edge=first - 1))
        if after is not None and is_pause[end]:
            silences.append(SetSilence(end, after, cue.style, far_edge=end + 1))
    return silences


def _lengthen(
    utterance: Utterance, sample_rate: int, silence: SetSilence, room_tone: Array
) -> None:
    offsets = utterance.offsets
    length = offsets[silence.unit + 1] - offsets[silence.unit]
    missing = max(round(silence.seconds * sample_rate) - length, 0)
    filling = pause_filling(silence.unit, len(offsets) - 1, room_tone)
    added = np.resize(filling, missing) * np.float32(min(silence.style.gain, 1))
    utterance.audio = np.insert(utterance.audio, offsets[silence.far_edge], added)
    offsets[silence.unit + 1 :] += missing


def _units_at_frames(offsets: Array, count: int, hop: float) -> Array:
    return np.searchsorted(offsets[1:-1], np.arange(count) * hop, "right")
