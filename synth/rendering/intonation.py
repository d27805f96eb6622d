"""The rise at the end of a yes/no question.

Few corpora have questions enough for the search to find a rise, and ARCTIC has none.
"""

import numpy as np

from costs.kernel import Array
from costs.pitch import track_pitch
from costs.psola import bridge_unvoiced, psola
from synth.rendering.delivery import amplify
from voices.language.context import COLUMN
from voices.language.utterance import PUNCTUATION
from voices.store.units import MEASURES

_RISE_SEMITONES = 6  # above the pitch at which the rise starts
_MOST_SEMITONES = 9  # of change; beyond it, little is left of each period
_PITCHES = [i for i, name in enumerate(MEASURES) if name.endswith("pitch")]


def rising_halves(contexts: Array) -> slice | None:
    """Return the columns from a yes/no question's last accented vowel to its end, if it is one."""
    last = len(contexts) - 1  # the closing pause
    if contexts[last - 1, COLUMN["phrase_end"]] != PUNCTUATION.index("?"):
        return None
    tail = contexts[:, COLUMN["syllables_after_in_phrase"]] <= 3
    tail[: np.flatnonzero(contexts[:last, 0] == 0)[-1] + 1] = False
    vowels = tail & (contexts[:, COLUMN["place_in_syllable"]] == 1)
    vowels[last] = False
    accented = (
        vowels & (contexts[:, COLUMN["stress"]] == 1) & (contexts[:, COLUMN["word_class"]] == 0)
    )
    choices = np.flatnonzero(accented if accented.any() else vowels)
    return slice(2 * int(choices[-1]) - 1, 2 * last - 1) if len(choices) else None


def aim_high(means: Array) -> None:
    """Keep standardised targets' pitch up, in place: a statement's creaky end cannot be raised."""
    means[:, _PITCHES] = np.maximum(means[:, _PITCHES], 0.3)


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
