"""The rise at the end of a yes/no question, by pitch-synchronous overlap-add (TD-PSOLA).

Few corpora have questions enough for the search to find a rise, and ARCTIC has none.
"""

from itertools import pairwise

import numpy as np

from costs.kernel import Array
from costs.pitch import HOP_SECONDS, track_pitch
from voices.language.context import COLUMN
from voices.language.utterance import PUNCTUATION
from voices.units import MEASURES

_RISE_SEMITONES = 6  # above the pitch at which the rise starts
_MOST_SEMITONES = 9  # of change; beyond it, little is left of each period
_FEWEST_PERIODS = 4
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
    hop = HOP_SECONDS * sample_rate
    hertz = np.interp(np.arange(len(samples)) / hop, voiced, f0[voiced])
    climb = np.interp(np.arange(len(samples)) / hop, voiced[[0, -1]], (0, 1)) ** 1.5
    wanted = np.median(f0[voiced[:5]]) * 2 ** (_RISE_SEMITONES / 12 * climb)
    wanted = wanted.clip(hertz, hertz * 2 ** (_MOST_SEMITONES / 12))
    for stretch in np.split(voiced, np.flatnonzero(np.diff(voiced) > 1) + 1):
        start, end = round(stretch[0] * hop), min(round((stretch[-1] + 1) * hop), len(samples))
        _respace(
            samples[start:end], sample_rate / hertz[start:end], sample_rate / wanted[start:end]
        )


def _respace(samples: Array, periods: Array, new_periods: Array) -> None:
    """Lay a voiced stretch's periods at a new spacing, keeping its first and last in place."""
    marks = _pitch_marks(samples, periods)
    if len(marks) < _FEWEST_PERIODS:
        return
    first, last = marks[0], marks[-1]
    cycles = np.append(0, np.cumsum(1 / new_periods[first:last]))
    places = first + np.searchsorted(cycles, np.linspace(0, cycles[-1], round(cycles[-1]) + 1))
    sources = np.array(marks)[np.abs(places[:, None] - marks).argmin(axis=1)]
    original = np.pad(samples, margin := int(np.diff(places).max()))
    grains = zip(places, sources + margin, strict=True)
    for (place, one), (following, other) in pairwise(grains):
        size = following - place
        fading, coming = original[one : one + size], original[other - size : other]
        share = np.sin(np.pi / 2 * np.arange(size) / size) ** 2
        samples[place:following] = (1 - share) * fading + share * coming


def _pitch_marks(samples: Array, periods: Array) -> list[int]:
    """Step out from the highest peak, a period at a time, to wherever the wave best repeats."""
    if not len(samples):
        return []
    padded = np.pad(samples, margin := 2 * int(periods.max()))
    marks = [peak := int(np.abs(samples).argmax())]
    for way in (-1, 1):
        mark = peak
        while True:
            half, slack = int(periods[mark] / 2), int(periods[mark] / 6)
            here, guess = margin + mark, margin + mark + way * round(periods[mark])
            nearby = padded[guess - slack - half : guess + slack + half]
            fits = np.correlate(nearby, padded[here - half : here + half])
            mark = guess - slack + int(fits.argmax()) - margin
            if not 0 <= mark < len(samples):
                break
            marks.append(mark)
    return sorted(marks)
