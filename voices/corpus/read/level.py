"""Bringing every recording to one level."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.spectra import centred_frames, decibels, frame_length

SPEECH_LEVEL = -20  # dB below full scale
_HIGHEST_PEAK = 0.95
SILENT_LEVEL = -65
_SPEECH_RANGE = 30  # dB below the loudest frame; quieter frames do not count towards the level
_SYLLABLE_FRAMES = 9  # a peak of speech lasts for most of this many frames, and a click does not
_CLICK_HEIGHT = 2  # times the highest lasting peak
# A brief peak may cost this much gain without being clipped, since the burst of a "t" can.
_HARMLESS_LOSS = 10 ** (-3 / 20)


def levelled(audio: Array, sample_rate: int) -> Array:
    """Bring the speech to `SPEECH_LEVEL`, as far as its peaks allow.

    A click that would hold the speech down is clipped to the height of the speech.
    """
    audio = audio - audio.sum() / max(len(audio), 1)
    frames = centred_frames(audio, frame_length(sample_rate), frame_length(sample_rate))
    levels, peaks = decibels(frames), np.abs(frames).max(axis=1)
    around = sliding_window_view(np.pad(peaks, _SYLLABLE_FRAMES // 2), _SYLLABLE_FRAMES)
    speech = peaks <= _CLICK_HEIGHT * np.median(around, axis=1).max()
    if not speech.any() or levels[speech].max() < SILENT_LEVEL:
        raise UniselError("it is silent")

    gain = _gain(levels, np.abs(audio).max())
    speech_peak = peaks[speech].max()
    gain_without_clicks = _gain(levels[speech], speech_peak)
    if gain >= _HARMLESS_LOSS * gain_without_clicks:
        return audio * gain
    return audio.clip(-speech_peak, speech_peak) * gain_without_clicks


def _gain(levels: Array, peak: float) -> float:
    level = 10 * np.log10(np.mean(10 ** (levels[levels > levels.max() - _SPEECH_RANGE] / 10)))
    return min(10 ** ((SPEECH_LEVEL - level) / 20), _HIGHEST_PEAK / peak)
