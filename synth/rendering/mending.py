"""Filtering each unit part of the way to its predicted sound, for a voice with little choice.

A small voice often has a sound only beside the wrong neighbours, or mumbled. The target model knows
how the sound should differ in its new place, and a filter makes up some of that difference.

A filter that stands still is not heard as a fault, but one that moves makes the harmonics flutter.
So it moves smoothly, leaves alone what is near enough, and spares the fundamental, which is loud
and says little about the phone. It still costs a little naturalness, so a large voice gets none.
"""

from dataclasses import replace

import numpy as np

from costs.audio.filtering import filter_by_curves
from costs.common.arrays import Array
from costs.pitch import HOP_SECONDS
from costs.spectra import MEL_BANDS
from synth.selection.weights import Weights
from synth.utterance import Utterance
from voices.store.units import CEPSTRA, HALVES, MEASURE, MEASURED_RATE
from voices.store.voice import Voice

# Mending fades out as a voice grows from the first size to the second: about 10 and 25 minutes.
# Size is counted in units, because a slow reader's minutes hold less choice than a fast one's.
_UNITS = (14_000, 35_000)
_CONTEXT_SHARE = 0.7  # of the change that the new context should bring, which the filter makes
_ODDITY_SHARE = 0.5  # of the unit's distance from what was usual in its old context, likewise
_CONTRAST = 0.15  # filtering blurs, so it aims this much further from the voice's mean sound
_JOINS_SPARED = 0.25  # by how much the search's weights on joins fall
_PITCH_SPARED = 0.75  # and its weight on pitch
_NEAR_ENOUGH, _MOST_CHANGE = 0.3, 3  # standard deviations
_BEYOND_THAT = 1.2  # a factor on the part of a change that is not left alone
_SPARED_HERTZ = (200, 350)  # the filter does nothing below the first, and all from the second up
_INSET_SECONDS = 0.006  # an edge's change is placed this far inside its unit
_SOUND = ("energy", *(f"mfcc{i + 1}" for i in range(CEPSTRA)))
_COLUMNS = [[MEASURE[f"{where}_{name}"] for name in _SOUND] for where in ("start", "mean", "end")]


def weights_for(voice: Voice, weights: Weights) -> Weights:
    """Scale `mending` by the voice's need, from 1 for a small voice down to 0.

    The filter also smooths joins, and so the search may spend less on those, and more on clarity.
    With so little choice, it can spend less on the tune too.
    """
    mending = weights.mending * float(np.interp(len(voice.measures), _UNITS, (1, 0)))
    joins = 1 - _JOINS_SPARED * min(mending, 1)
    return replace(
        weights,
        mending=mending,
        pitch=(1 - _PITCH_SPARED * min(mending, 1)) * weights.pitch,
        join_spectrum=joins * weights.join_spectrum,
        phone_edge_join=joins * weights.phone_edge_join,
    )


def mend(utterance: Utterance, voice: Voice, strength: float) -> None:
    """Filter the utterance's audio, by a change at the start, middle and end of each unit."""
    from scipy.ndimage import gaussian_filter1d

    units, model, rate = utterance.selection.units, voice.model, voice.sample_rate
    both_halves, _ = model.predict(voice.contexts[units // HALVES])
    usual = both_halves[HALVES * np.arange(len(units)) + units % HALVES]  # in the units' old places
    wanted, actual = utterance.targets, model.standardise(voice.measures[units])
    changes = _CONTEXT_SHARE * (wanted - usual) + _ODDITY_SHARE * (usual - actual)
    changes = (strength * (changes + _CONTRAST * wanted)).clip(-_MOST_CHANGE, _MOST_CHANGE)
    changes = _BEYOND_THAT * (changes - changes.clip(-_NEAR_ENOUGH, _NEAR_ENOUGH))
    changes[utterance.is_pause] = 0
    changes = (changes * model.spread)[:, _COLUMNS].reshape(-1, len(_SOUND))

    starts, ends = utterance.offsets[:-1], utterance.offsets[1:]
    insets = np.minimum((ends - starts) / 4, _INSET_SECONDS * rate)
    places = np.column_stack([starts + insets, (starts + ends) / 2, ends - insets]).ravel()
    hop = round(HOP_SECONDS * rate)
    frames = np.arange(0, len(utterance.audio) + hop, hop)
    tracks = np.column_stack([np.interp(frames, places, column) for column in changes.T])
    tracks = gaussian_filter1d(tracks, sigma=1, axis=0)  # over about 10 ms each way
    utterance.audio = filter_by_curves(utterance.audio, rate, _sound_curves, tracks, hop)


def _sound_curves(hertz: Array) -> Array:
    """Return what a step of 1 in each of `_SOUND` does to the log amplitudes: the inverse DCT."""
    bands = np.log1p(hertz / 700) / np.log1p(MEASURED_RATE / 2 / 700) * (MEL_BANDS + 1) - 1
    angles = np.pi * (bands.clip(0, MEL_BANDS - 1) + 0.5) / MEL_BANDS
    powers = np.sqrt(2 / MEL_BANDS) * np.cos(np.outer(np.arange(1, CEPSTRA + 1), angles))
    curves = np.vstack([np.full(len(hertz), np.log(10) / 20), powers / 2])
    return curves * np.interp(hertz, _SPARED_HERTZ, (0, 1))
