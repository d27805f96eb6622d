"""Moving the chosen units' pitch: towards the planned tune, and up at the end of a question."""

import numpy as np

from costs.audio.pitch_marks import bridge_unvoiced
from costs.common.arrays import Array
from costs.kernel import kernel
from synth.utterance import SPOKEN_HALVES, Utterance
from voices.language.context import COLUMN, VOWEL
from voices.store.units import HALVES

# The shift's limits, in octaves. The formants move too: further down sounds dull, and further up
# is harder to understand.
_MOST_DOWN, _MOST_UP = -0.5 / 12, 0.75 / 12
_WILD_ERROR = 9 / 12  # octaves; a frame so far off is creak, or the tracker's mistake
_CONSONANT_WEIGHT = 0.25  # the tune is heard in the vowels
_SMOOTHING = np.exp(-0.5 * (np.arange(-18, 19) / 6) ** 2)  # a bell, about a syllable wide
_LEAST_WEIGHT = 0.3  # where little is voiced, the shift dies away

_RISE_SEMITONES = 6  # above the pitch at which the rise starts
_MOST_SEMITONES = 9  # of change; beyond it, little is left of each period


def towards_the_tune(utterance: Utterance, units: Array, f0: Array, share: float) -> Array:
    """Return the factors on a pitch track that take it this `share` of the way to the tune.

    `units` tells which is heard in each frame. The shift is smooth, and so it keeps the speaker's
    own small movements. It is 1 where nothing is voiced.
    """
    places = utterance.contexts[:, COLUMN["place_in_syllable"]].repeat(HALVES)[SPOKEN_HALVES]
    weights = np.where(places == VOWEL, 1, _CONSONANT_WEIGHT)
    return _smooth_shift(utterance.tune, weights, units, f0, float(share))


@kernel
def _smooth_shift(tune: Array, weights: Array, units: Array, f0: Array, share: float) -> Array:
    """Take a weighted mean of the errors around each voiced frame."""
    count, reach = len(f0), len(_SMOOTHING) // 2
    errors, trust = np.zeros(count + 2 * reach), np.zeros(count + 2 * reach)
    for t in range(count):
        error = tune[units[t]] - np.log2(f0[t]) if f0[t] > 0 else np.inf
        if abs(error) < _WILD_ERROR:
            trust[t + reach] = weights[units[t]]
            errors[t + reach] = weights[units[t]] * error
    ratios = np.ones(count)
    for t in range(count):
        # The frames on either side count too, since a pitch tracker notices voicing late.
        if f0[max(t - 1, 0)] + f0[t] + f0[min(t + 1, count - 1)] > 0:
            error_sum, trust_sum = 0.0, _LEAST_WEIGHT
            near_errors, near_trust = errors[t:], trust[t:]
            for k in range(len(_SMOOTHING)):
                error_sum += _SMOOTHING[k] * near_errors[k]
                trust_sum += _SMOOTHING[k] * near_trust[k]
            ratios[t] = 2 ** min(max(share * error_sum / trust_sum, _MOST_DOWN), _MOST_UP)
    return ratios


def rise(f0: Array) -> Array:
    """Return the factors on a pitch track that make it climb from its first voiced frame on.

    Few corpora have questions enough for the search to find a rise, and ARCTIC has none.
    """
    if len(voiced := np.flatnonzero(f0)) < 2:
        return np.ones(len(f0))
    climb = np.interp(np.arange(len(f0)), voiced[[0, -1]], (0, 1)) ** 1.5
    wanted = np.median(f0[voiced[:5]]) * 2 ** (_RISE_SEMITONES / 12 * climb)
    ratios = (wanted / bridge_unvoiced(f0)).clip(1, 2 ** (_MOST_SEMITONES / 12))
    ratios[: voiced[0]] = 1
    return ratios
