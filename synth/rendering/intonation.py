"""The rise at the end of a yes/no question.

Few corpora have questions enough for the search to find a rise, and ARCTIC has none.
"""

import numpy as np

from costs.kernel import Array
from costs.phones import PAUSE_ID
from costs.pitch import track_pitch
from costs.psola import bridge_unvoiced, psola
from synth.rendering.delivery import amplify
from synth.selection.target_cost import Targets
from synth.utterance import SPOKEN_HALVES
from voices.language.context import COLUMN, MAIN_STRESS, VOWEL
from voices.language.inventory import CONTENT_WORD
from voices.language.utterance import PUNCTUATION
from voices.store.units import MEASURES, first_half

_RISE_SEMITONES = 6  # above the pitch at which the rise starts
_MOST_SEMITONES = 9  # of change; beyond it, little is left of each period
_MOST_SYLLABLES_AFTER = 3  # the vowel on which the rise starts
_LOWEST_AIM = 0.3  # standard deviations above the voice's mean pitch
_INSISTENCE = 8  # a factor on the weight of pitch and voicing there
_PITCHES = [i for i, name in enumerate(MEASURES) if name.endswith("pitch")]
_VOICINGS = [i for i, name in enumerate(MEASURES) if name.endswith("voicing")]


def rising_units(contexts: Array) -> slice | None:
    """Return the units from a yes/no question's last accented vowel to its end, if it is one."""
    phones = contexts[:-1]  # without the closing pause
    if phones[-1, COLUMN["phrase_end"]] != PUNCTUATION.index("?"):
        return None
    last_pause = np.flatnonzero(phones[:, COLUMN["phone"]] == PAUSE_ID)[-1]
    vowels = phones[:, COLUMN["place_in_syllable"]] == VOWEL
    vowels &= phones[:, COLUMN["syllables_after_in_phrase"]] <= _MOST_SYLLABLES_AFTER
    vowels[: last_pause + 1] = False
    accented = vowels & (phones[:, COLUMN["stress"]] == MAIN_STRESS)
    accented &= phones[:, COLUMN["word_class"]] == CONTENT_WORD
    choices = np.flatnonzero(accented if accented.any() else vowels)
    if not len(choices):
        return None
    unspoken = SPOKEN_HALVES.start
    return slice(first_half(int(choices[-1])) - unspoken, first_half(len(phones)) - unspoken)


def aim_high(targets: Targets, rising: slice) -> None:
    """Insist on a high and voiced ending, since a statement's creaky one cannot be raised."""
    targets.means[rising, _PITCHES] = np.maximum(targets.means[rising, _PITCHES], _LOWEST_AIM)
    targets.variances[rising, _PITCHES + _VOICINGS] /= _INSISTENCE


def raise_pitch(samples: Array, sample_rate: int) -> None:
    """Make the pitch of `samples` climb from where it starts, in place. The length stays."""
    f0 = track_pitch(samples, sample_rate) if len(samples) > 10 else np.zeros(0)
    if len(voiced := np.flatnonzero(f0)) < 2:
        return
    hertz = bridge_unvoiced(f0)
    climb = np.interp(np.arange(len(f0)), voiced[[0, -1]], (0, 1)) ** 1.5
    wanted = np.median(f0[voiced[:5]]) * 2 ** (_RISE_SEMITONES / 12 * climb)
    ratios = (wanted / hertz).clip(1, 2 ** (_MOST_SEMITONES / 12))
    samples[:] = amplify(psola(samples, sample_rate, f0, ratios), sample_rate)
