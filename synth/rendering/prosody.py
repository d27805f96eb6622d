"""Giving the joined units their lengths and pitch.

A unit is seldom just as long as its new place wants, and lengths tell much: which syllable is
stressed, and where a word ends. The user's speed and pitch, a question's rise and a conversion's
pitch go into the same pass of PSOLA, since each pass would blur the sound a little.

The small shift towards the tune joins that pass only if it moves all the pitch anyway. Otherwise
the voiced sounds are played a little faster or slower first, which blurs nothing.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from costs.audio.psola import psola
from costs.audio.varispeed import varispeed
from costs.common.arrays import Array
from costs.kernel import kernel
from costs.phones import PAUSE, PhoneSet
from costs.pitch import HOP_SECONDS
from synth.rendering import delivery, intonation
from synth.selection.weights import Weights
from synth.utterance import Utterance
from voices.store.units import HALVES, MEASURE
from voices.store.voice import Voice

_MOST_OCTAVES = 0.6  # by which retiming may change a unit's length
# Selection prefers slow units, which are clearer. Stretching makes none clearer, so it aims lower.
_LENGTHENING_SHARE = 0.6
_DURATION = MEASURE["duration"]


def shape(
    utterance: Utterance,
    voice: Voice,
    weights: Weights,
    converted_pitch: Callable[[Array], Array] | None = None,
    formants: float = 1.0,
) -> None:
    """Change the utterance's audio and offsets.

    `converted_pitch` takes a pitch track in Hz, and returns the factors that a conversion wants.
    `formants` is the conversion's factor on the formants' frequencies.
    """
    rate, old = voice.sample_rate, utterance.offsets
    lengths = (old[1:] - old[:-1]) * _retiming(utterance, voice, weights)
    lengths = delivery.at_speed(lengths, utterance)
    new = np.zeros(len(old), int)
    new[1:] = lengths.cumsum() + 0.5

    units, frames = source_frames(utterance, voice)
    f0 = np.where(utterance.is_pause[units], 0, voice.f0[frames])
    # Another speed changes lengths too, and only retiming gives those back.
    retuning = weights.retuning if weights.retiming else 0
    ratios = intonation.towards_the_tune(utterance, units, f0, retuning)
    styles = utterance.styles
    psola_moves_all_pitch = converted_pitch or (styles is not None and styles.pitch.all())
    if not psola_moves_all_pitch:
        hop = HOP_SECONDS * rate
        utterance.audio, starts = varispeed(utterance.audio, hop, ratios)
        old, old_frames = _after_varispeed(old, starts, hop)
        units, f0, ratios = units[old_frames], (f0 * ratios)[old_frames], np.ones(len(old_frames))
    if utterance.rising:
        ratios *= intonation.rise(np.where(units >= utterance.rising.start, f0 * ratios, 0))
    if converted_pitch:
        ratios *= converted_pitch(f0 * ratios)
    if styles is not None:
        ratios *= 2 ** (styles.pitch[units] / 12)
    if formants != 1 or (ratios != 1).any() or (abs(new - old) > 0.5).any():
        utterance.audio = psola(utterance.audio, rate, f0, ratios, (old, new), formants)
    utterance.offsets = new


def source_frames(utterance: Utterance, voice: Voice) -> tuple[Array, Array]:
    """For every 10 ms of the audio, return which unit is heard, and which frame of the voice.

    The voice already knows that frame's pitch and spectrum, so they need not be measured again.
    """
    return _source_frames(
        utterance.offsets,
        utterance.selection.units,
        voice.unit_starts,
        HOP_SECONDS * voice.sample_rate,
        len(voice.f0) - 1,
    )


def _after_varispeed(offsets: Array, starts: Array, hop: float) -> tuple[Array, Array]:
    """Return where the `offsets` now are, and which old frame is heard in each new one."""
    old_starts = np.minimum(np.arange(len(starts)) * hop, offsets[-1])
    frames = starts[1:-1].searchsorted((np.arange(int(starts[-1] / hop) + 1) + 0.5) * hop)
    return np.interp(offsets, old_starts, starts), frames


def _retiming(utterance: Utterance, voice: Voice, weights: Weights) -> Array:
    """Return the factor that takes each unit part of the way to its predicted length."""
    model, units = voice.model, utterance.selection.units
    deviations = utterance.targets[:, _DURATION] + _LENGTHENING_SHARE * weights.lengthening
    wanted = deviations * model.spread[_DURATION] + model.centre[_DURATION]
    octaves = weights.retiming * (wanted - voice.durations[units])
    stretches = _stretching_halves(voice.phones)[utterance.phone_of_unit, units % HALVES]
    return np.exp2(np.minimum(np.maximum(octaves, -_MOST_OCTAVES), _MOST_OCTAVES) * stretches)


@lru_cache(maxsize=16)
def _stretching_halves(phones: PhoneSet) -> Array:
    """Tell which halves of each phone may be retimed. A stop's burst must not be heard twice."""
    return np.array([(p != PAUSE, p.manner not in ("pause", "stop", "affricate")) for p in phones])


@kernel
def _source_frames(
    offsets: Array, units: Array, unit_starts: Array, hop: float, last: int
) -> tuple[Array, Array]:
    count = int(offsets[-1] / hop) + 1
    heard, frames = np.empty(count, np.int64), np.empty(count, np.int64)
    i = 0
    for t in range(count):
        while i + 1 < len(units) and offsets[i + 1] <= t * hop:
            i += 1
        share = (t * hop - offsets[i]) / max(offsets[i + 1] - offsets[i], 1)
        start, end = unit_starts[units[i]], unit_starts[units[i] + 1]
        heard[t], frames[t] = i, min(int((start + share * (end - start)) / hop + 0.5), last)
    return heard, frames
