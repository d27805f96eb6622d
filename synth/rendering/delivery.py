"""Saying a sentence as its cues ask: speed, volume and the lengths of its pauses."""

from typing import NamedTuple

import numpy as np

from costs.audio.samples import HIGHEST_SAMPLE
from costs.common.arrays import Array
from costs.kernel import kernel
from costs.pitch import HOP_SECONDS
from synth.rendering.room_tone import add_room
from synth.utterance import Utterance
from voices.language.text.cues import Style

_OPENING_PAUSE = 0.1  # seconds
_PHRASE_PAUSE = 0.2
_CLOSING_PAUSE = 0.3
_SHORTEST_PAUSE = 0.005  # in which the speech fades
# In fast speech, pauses give some of their time to the words.
_MOST_GIVEN = 0.5  # of the pauses' time
_MOST_GAINED = 0.08  # of the words' time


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


def at_speed(lengths: Array, utterance: Utterance) -> Array:
    """Return the units' `lengths` at the speeds that the cues ask for."""
    if utterance.styles is None:
        return lengths
    speeds = utterance.styles.speed
    lengths = lengths / speeds
    if speeds.min() == speeds.max() > 1 and not _set_silences(utterance):
        _spare_the_words(lengths, utterance.is_pause, speeds[0])
    return lengths


def deliver(utterance: Utterance, sample_rate: int, room_tone: Array) -> None:
    """Set the volume without clipping, lengthen pauses as the cues ask, and fill them.

    The room's tone comes last, so that it is the same at any speed and in every pause.
    """
    offsets = utterance.offsets
    gains: Array | float = 1.0
    room_gain = 1.0
    if utterance.styles is not None:
        starts = np.arange(0, len(utterance.audio), round(HOP_SECONDS * sample_rate))
        gains = utterance.styles.gain[offsets[1:-1].searchsorted(starts, "right")]
        room_gain = min(float(utterance.styles.gain.max()), 1.0)
    amplify(utterance.audio, sample_rate, gains)
    fades = np.interp(utterance.fades, np.arange(len(offsets)), offsets).round().astype(int)
    for silence in _set_silences(utterance):  # late, so that no stage works on long silences
        _lengthen(utterance, sample_rate, silence, fades)
    add_room(utterance.audio, room_tone, fades, room_gain)


def amplify(audio: Array, sample_rate: int, gains: Array | float) -> Array:
    """Apply a gain for every 10 ms, in place, or as much of it as does not clip."""
    hop = round(HOP_SECONDS * sample_rate)
    _amplify(audio, hop, np.full(-(-len(audio) // hop), gains, float))
    return audio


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


def _lengthen(utterance: Utterance, sample_rate: int, silence: SetSilence, fades: Array) -> None:
    offsets = utterance.offsets
    length = offsets[silence.unit + 1] - offsets[silence.unit]
    missing = max(round(silence.seconds * sample_rate) - length, 0)
    place = offsets[silence.far_edge]
    utterance.audio = np.insert(utterance.audio, place, np.zeros(missing, np.float32))
    fades[fades[:, 1:3].mean(axis=1) > place] += missing  # of the phrases that come later
    offsets[silence.unit + 1 :] += missing


@kernel
def _amplify(audio: Array, hop: int, gains: Array) -> None:
    wanted = gains.copy()  # each block's gain, lowered if its peak would clip
    for t in range(len(gains)):
        block = audio[t * hop : (t + 1) * hop]
        limit, too_loud = np.float32(HIGHEST_SAMPLE / gains[t]), 0
        for k in range(len(block)):  # counting is quicker than finding the peak, and is seldom > 0
            too_loud += abs(block[k]) > limit
        if too_loud:
            for sample in block:
                wanted[t] = min(wanted[t], HIGHEST_SAMPLE / abs(sample))
    # The gain slides through each block, and at its edges is safe for the neighbour too.
    for t in range(len(gains)):
        first = min(wanted[max(t - 1, 0)], wanted[t])
        last = min(wanted[t], wanted[min(t + 1, len(gains) - 1)])
        if first != 1 or last != 1:
            block, slope = audio[t * hop : (t + 1) * hop], (last - first) / hop
            for k in range(len(block)):
                block[k] *= first + slope * k
