"""The faults that one take shows by itself: silence, a low level, clipping, noise and dullness."""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.spectra import centred_frames, decibels, frame_length
from voices.corpus.read.level import SILENT_LEVEL

_QUIETEST_SPEECH = -48  # dB below full scale; raising less than this would raise the hiss too
_MOST_FLATNESS = 0.95
_LEAST_CLEARANCE = 28  # dB from the noise up to the speech
_LEAST_BANDWIDTH = 5400  # Hz; a telephone passes 3400, and "s" lies above that
_LOUD_PERCENTILE = 95
_QUIET_PERCENTILE = 3
_SPEECH_RANGE = 30  # dB below the loud frames
_RUMBLE = 100  # Hz; what is lower is seldom heard, however strong
_BAND = 250  # Hz
_FAINTEST_BAND = 38  # dB below the strongest


class Quality(NamedTuple):
    level: float  # of the loud frames, in dB below full scale
    flatness: float  # of the waveform's tops: about 0.7 in speech, and 1 where they are cut off
    clearance: float  # dB by which the loud frames exceed the quietest
    bandwidth: float  # Hz

    def faults(self) -> dict[str, str]:
        """Return a message for each fault, by its kind."""
        if self.level < SILENT_LEVEL:
            return {"silent": "it is silent"}
        faults = {}
        if self.level < _QUIETEST_SPEECH:
            faults["quiet"] = "it is far too quiet: move closer, or turn the input up"
        if self.flatness > _MOST_FLATNESS:
            faults["clipped"] = "it is clipped: turn the input down"
        if self.clearance < _LEAST_CLEARANCE:
            faults["noisy"] = (
                f"it is noisy, with speech only {self.clearance:.0f} dB above the background:"
                " find a quieter place, or move closer"
            )
        if self.bandwidth < _LEAST_BANDWIDTH:
            faults["narrow"] = (
                f"its bandwidth is narrow, with little above {self.bandwidth / 1000:.1f} kHz:"
                " use a better microphone, and no telephone or wireless headset"
            )
        return faults


def faults_of(audio: Array, sample_rate: int) -> list[str]:
    """Return what is wrong with a take, each fault with its cure. A good take gives [].

    `audio` is (samples,) floats from -1 to 1, as it was recorded: not levelled or resampled.

    >>> faults_of(np.zeros(16_000), 16_000)
    ['it is silent']
    """
    return list(measure_quality(audio, sample_rate).faults().values())


def measure_quality(audio: Array, sample_rate: int) -> Quality:
    length = frame_length(sample_rate)
    frames = centred_frames(audio - audio.sum() / max(len(audio), 1), length, length)
    frames = frames[1:-1] if len(frames) > 2 else frames  # the ends are padded with zeros
    levels = decibels(frames)
    # Long silences do not count towards the percentile, or they would make a take seem quiet.
    level = np.percentile(levels[levels > levels.max() - _SPEECH_RANGE], _LOUD_PERCENTILE)
    if level < SILENT_LEVEL:
        return Quality(float(level), 0, 0, 0)
    speech = levels > level - _SPEECH_RANGE
    hertz = np.fft.rfftfreq(length, 1 / sample_rate)
    powers = np.abs(np.fft.rfft(frames * np.hanning(length))) ** 2 + 1e-12
    audible = 10 * np.log10(powers[:, hertz > _RUMBLE].sum(axis=1))
    # An editor's digital silence says nothing about the noise under the speech.
    sounding = audible[np.ptp(frames, axis=1) > 0]
    noise = np.percentile(sounding if len(sounding) else audible, _QUIET_PERCENTILE)
    clearance = np.percentile(audible[speech], _LOUD_PERCENTILE) - noise
    # Give every frame the same power, or the vowels would hide the faint, high sounds.
    shapes = powers[speech] / powers[speech].sum(axis=1, keepdims=True)
    bandwidth = _bandwidth(shapes.mean(axis=0), hertz)
    return Quality(float(level), _flatness(frames[speech]), float(clearance), bandwidth)


def _flatness(speech: Array) -> float:
    """Compare the highest samples with those a little lower, on whichever side they are closer.

    Unlike a count of samples at full scale, this finds clipping that was later turned down.
    """
    lowest, low, high, highest = np.percentile(speech, [0.02, 0.3, 99.7, 99.98])
    return float(max(low / min(lowest, -1e-9), high / max(highest, 1e-9)))


def _bandwidth(spectrum: Array, hertz: Array) -> float:
    bands = np.bincount((hertz // _BAND).astype(int), spectrum)
    heard = np.flatnonzero(bands >= bands.max() * 10 ** (-_FAINTEST_BAND / 10))
    return float(min(_BAND * (heard[-1] + 1), hertz[-1]))
