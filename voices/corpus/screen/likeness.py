"""Finding the takes that do not sound like the rest, with no model of any speaker."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from costs.audio.samples import resample
from costs.common.arrays import Array
from costs.pitch import HOP_SECONDS, track_pitch
from costs.spectra import centred_frames, fft_size, mel_filters, power_spectra

_RATE = 16_000
_WINDOW = 400  # samples
_BANDS = 40
_HIGHEST = 7000.0  # Hz; microphones and coders differ most above this
_LEVEL = 0.1  # the standard deviation to which each take is scaled
_FEWEST_FRAMES = 20  # that are voiced
_STEADY_FRAMES = 200  # a take with fewer may be further off by chance, so its distance is shrunk
_FEWEST_TAKES = 8
_LEAST_VARIANCE = 0.01
_MOST_DISTANCE = 1.75  # times the median distance
_OTHER_PITCH = 0.25  # octaves


class Voiceprint(NamedTuple):
    """The shape of the spectrum in a take's voiced frames, and their pitch."""

    mean: Array  # (bands,)
    covariance: Array  # (bands, bands)
    frames: int
    pitch: float  # the median, in Hz

    @classmethod
    def of(cls, audio: Array, sample_rate: int) -> Self | None:
        """Return None if too little is voiced."""
        audio = resample(audio, sample_rate, _RATE)
        f0 = track_pitch(audio, _RATE)
        frames = centred_frames(audio, _WINDOW, round(HOP_SECONDS * _RATE))
        voiced = np.flatnonzero(f0[: len(frames)])
        if len(voiced) < _FEWEST_FRAMES:
            return None
        powers = power_spectra(frames[voiced] * (_LEVEL / audio.std()), _RATE)
        shapes = np.log(powers @ mel_filters(_RATE, fft_size(_RATE), _BANDS, _HIGHEST))
        shapes -= shapes.mean(axis=1, keepdims=True)
        covariance = np.cov(shapes.T, dtype=np.float32)
        return cls(shapes.mean(axis=0), covariance, len(voiced), float(np.median(f0[voiced])))


def strangers(prints: Mapping[str, Voiceprint]) -> dict[str, str]:
    """Name the takes that are far from the median take, and say how."""
    if len(prints) < _FEWEST_TAKES:
        return {}
    means, covariances, frames, pitches = map(np.array, zip(*prints.values(), strict=True))
    # The spectrum changes within a take because its sounds do. A Mahalanobis distance under that
    # covariance discounts what different words would explain, and leaves the speaker and the room.
    within = covariances.mean(axis=0) + _LEAST_VARIANCE * np.eye(_BANDS)
    offsets = means - np.median(means, axis=0)
    distances = np.sqrt(np.sum(offsets * np.linalg.solve(within, offsets.T).T, axis=1))
    distances *= np.minimum(frames / _STEADY_FRAMES, 1) ** 0.25
    usual_pitch = np.median(pitches)
    limit = _MOST_DISTANCE * max(np.median(distances), 1)  # copies of one take are 0 apart
    return {
        name: _difference(pitch, usual_pitch)
        for name, distance, pitch in zip(prints, distances, pitches, strict=True)
        if distance > limit
    }


def _difference(pitch: float, usual: float) -> str:
    if abs(np.log2(pitch / usual)) > _OTHER_PITCH:
        return (
            f"it sounds like another speaker, or a put-on voice: its pitch is {pitch:.0f} Hz,"
            f" where the rest have {usual:.0f}"
        )
    return "it sounds unlike the rest, as if from another speaker, microphone or room"
