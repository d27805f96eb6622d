"""Do phone labels fit their audio?

Each broad class of phones is loud in its own bands: a vowel in all, a nasal in the lowest, "s" in
the highest, a pause in none. So labels predict a rough spectrogram. It should correlate with the
real one, and should do so best when it is not moved in time. This needs no model of the speaker,
and takes a small part of the time that aligning does.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.phones import PAUSE, Phone
from costs.spectra import centred_frames, fft_size, frame_length, power_spectra
from voices.language.front_end import Language
from voices.language.utterance import without_stress
from voices.store.recording import Segment

_RATE = 16_000
_HOP_SECONDS = 0.01
_BAND_STARTS = (80, 400, 1500, 3000)  # Hz
_DEPTH = 40  # dB below a band's loud frames; anything quieter counts as silence
#: dB below each band's loud frames, by class and voicing: the means of three speakers.
_USUAL_LEVELS = {
    ("vowel", True): (-6, -10, -10, -15),
    ("approximant", True): (-9, -12, -19, -22),
    ("nasal", True): (-7, -20, -23, -28),
    ("fricative", True): (-22, -31, -26, -17),
    ("fricative", False): (-32, -33, -23, -11),
    ("stop", True): (-19, -30, -28, -29),
    ("stop", False): (-30, -32, -27, -26),
    ("pause", False): (-40, -40, -40, -40),
}
_LOUD_PERCENTILE = 95
_REACH = 50  # frames; how far the labels are moved each way
_NEAR = 3  # frames; good labels fit best within this
_LEAST_CORRELATION = 0.5  # good labels give 0.55 to 0.9, and another sentence's about 0.25
_MOST_DRIFT = 0.15  # in correlation; see `_drift`
_FEWEST_TO_HALVE = 16  # phones; a few can fit somewhere else by chance


def check_fit(segments: list[Segment], audio: Array, sample_rate: int, language: Language) -> None:
    """Raise UniselError if the labels are early, late, stretched or another recording's."""
    heard = _band_levels(audio, sample_rate)
    expected = _expected_levels(segments, len(heard), language)
    whole = _correlations(heard, expected)
    best = int(whole.argmax())
    if abs(best - _REACH) > _NEAR and whole[best] >= _LEAST_CORRELATION:
        shift = (best - _REACH) * _HOP_SECONDS
        way = "late" if shift > 0 else "early"
        raise UniselError(f"its labels are about {1000 * abs(shift):.0f} ms too {way}")

    if whole[_REACH] < _LEAST_CORRELATION or _drift(segments, heard, expected) > _MOST_DRIFT:
        raise UniselError("its labels do not fit its audio")


def _drift(segments: list[Segment], heard: Array, expected: Array) -> float:
    """Return how much better either half of the labels would fit if it were moved by itself."""
    ends = [segment.end for segment in segments if segment.phone != PAUSE]
    if len(ends) < _FEWEST_TO_HALVE:
        return 0
    middle = min(round(ends[len(ends) // 2] / _HOP_SECONDS), len(heard))
    halves = (
        _correlations(heard[:middle], expected[: middle + 2 * _REACH]),
        _correlations(heard[middle:], expected[middle:]),
    )
    return max(half.max() - half[_REACH - _NEAR : _REACH + _NEAR + 1].max() for half in halves)


def _correlations(heard: Array, expected: Array) -> Array:
    """Correlate the two at each shift. Index `_REACH` is no shift; higher ones mean late labels."""
    if not len(heard):
        return np.zeros(2 * _REACH + 1)
    shifted = sliding_window_view(expected, len(heard), axis=0)  # (shifts, bands, frames)
    shifted = shifted - shifted.mean(axis=2, keepdims=True)
    heard = heard - heard.mean(axis=0)
    powers = np.square(shifted).sum(axis=(1, 2)) * np.square(heard).sum()
    return np.einsum("sbf,fb->s", shifted, heard) / np.sqrt(powers + 1e-9)


def _expected_levels(segments: list[Segment], frames: int, language: Language) -> Array:
    """Return (frames + 2 * _REACH, bands): what the labels predict, with silence around them."""
    names = (without_stress(segment.phone) for segment in segments)
    phones = [PAUSE, *(PAUSE if name == PAUSE else language.phone(name) for name in names), PAUSE]
    ends = [0, *(segment.end for segment in segments)]
    times = np.arange(-_REACH, frames + _REACH) * _HOP_SECONDS
    return np.array([*map(_usual_levels, phones)])[np.searchsorted(ends, times)]


def _usual_levels(phone: Phone) -> tuple[int, ...]:
    """A vowel or a nasal that has lost its voice is a breath, like a voiceless fricative."""
    return _USUAL_LEVELS.get((phone.broad_class, phone.voiced), _USUAL_LEVELS["fricative", False])


def _band_levels(audio: Array, sample_rate: int) -> Array:
    """Return (frames, bands) in dB below each band's loud frames."""
    audio = resample(audio, sample_rate, _RATE)
    frames = centred_frames(audio, frame_length(_RATE), round(_HOP_SECONDS * _RATE))
    first_bins = np.array(_BAND_STARTS) * fft_size(_RATE) // _RATE
    levels = 10 * np.log10(np.add.reduceat(power_spectra(frames, _RATE), first_bins, axis=1))
    return (levels - np.percentile(levels, _LOUD_PERCENTILE, axis=0)).clip(-_DEPTH, 0)
