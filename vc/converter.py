"""Applying a model: resampling and PSOLA move the pitch, and then a filter moves the envelope."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from costs.audio.psola import psola
from costs.audio.samples import HIGHEST_SAMPLE, resample
from costs.common.arrays import Array
from costs.pitch import HOP_SECONDS, track_pitch
from vc import clips
from vc.cepstra import RATE, cepstra_of, filter_by_cepstra, warp_matrix
from vc.model import Model
from vc.pitch import pitch_ratios
from vc.speaker import level_cepstra

# How far an unvoiced frame moves from a plain warp to the GMM's answer. Bursts and hisses match
# badly, and say little about who is speaking.
UNVOICED_SHARE = 0.4
# Speech whose log density is this far below the source's is a stranger's. The source's own
# sentences stay within about 3.
_STRANGE_FIT = 6
# Slowed audio has a lower top to its band, and fades over the last fifth of it.
_FADING_BAND = (0.8, 1)
_LOSS_AT_THE_TOP = 0.85  # in log amplitude: about 7 dB
_FUNDAMENTAL_LOSS = 0.55  # in log amplitude: about 5 dB
_FEWEST_FRAMES = 100  # of speech, to tell one speaker from another


class Converter:
    """Gives speech another identity. Length, timing, loudness and sample rate stay as they are.

    >>> from synth import Synthesizer
    >>> from synth.conversions import open_model
    >>> speech = Synthesizer("lj").synthesize("Hello.")
    >>> audio = Converter(open_model("john")).convert(speech.audio, speech.sample_rate)
    >>> audio.shape == speech.audio.shape, audio.dtype.name
    (True, 'float32')
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._warp = warp_matrix(model.facts.warp)
        # Resampling harms speech less than PSOLA or a filter, and moves pitch and formants alike.
        # So it goes as far as both are to go.
        pitch = np.exp(model.target_pitch.mean - model.source_pitch.mean)
        self.formants = float(np.median([1, model.facts.warp, pitch]))
        self._resampling = warp_matrix(self.formants)

    def convert(self, audio: Array, sample_rate: int) -> Array:
        """Convert (n,) samples from -1 to 1, at `sample_rate` Hz, to (n,) float32 samples."""
        return np.concatenate(list(self.stream(audio, sample_rate)))

    def stream(self, audio: Array, sample_rate: int) -> Iterator[Array]:
        """Like `convert`, a few seconds at a time."""
        for clip in clips.split(np.asarray(audio, np.float32), sample_rate):
            yield self._convert_clip(clip, sample_rate) if _has_sound(clip, sample_rate) else clip

    def is_stranger(self, audio: Array, sample_rate: int) -> bool:
        """Does the start of this speech sound clearly unlike the model's source?"""
        clip = next(clips.split(np.asarray(audio, np.float32), sample_rate))
        if not _has_sound(clip, sample_rate):
            return False
        f0 = track_pitch(clip, sample_rate, self.model.source_pitch.limits)
        low = resample(clip, sample_rate, RATE)
        speech = np.flatnonzero(clips.speech_frames(low, RATE)[: len(f0)])
        if len(speech) < _FEWEST_FRAMES:
            return False
        fits = self.model.mapping.mixture.log_densities(level_cepstra(low, f0)[speech])
        return bool(np.median(fits.max(axis=1)) < self.model.facts.source_fit - _STRANGE_FIT)

    def pitch_ratios(self, f0: Array) -> Array:
        """Return the factors that take the source's pitch track to the target's."""
        return pitch_ratios(f0, self.model.source_pitch, self.model.target_pitch)

    def move_envelope(
        self, moved: Array, sample_rate: int, cepstra: Array, f0: Array, ratios: Array
    ) -> Array:
        """Finish converting audio that `psola` has `moved` by these ratios and by `formants`.

        `cepstra` and `f0` are what it had before that, every 10 ms.
        """
        changes = self._wanted(cepstra, f0) - self._after_psola(cepstra, f0, ratios, sample_rate)
        filtered = filter_by_cepstra(moved, sample_rate, _smoothed(changes))
        filtered *= np.float32(clips.loudness(moved) / clips.loudness(filtered))
        return filtered

    def _convert_clip(self, audio: Array, sample_rate: int) -> Array:
        f0 = track_pitch(audio, sample_rate, self.model.source_pitch.limits)
        cepstra = level_cepstra(resample(audio, sample_rate, RATE), f0)
        ratios = self.pitch_ratios(f0)
        moved = psola(audio, sample_rate, f0, ratios, formants=self.formants)
        converted = self.move_envelope(moved, sample_rate, cepstra, f0, ratios)
        return converted * min(1, HIGHEST_SAMPLE / (float(np.abs(converted).max()) + 1e-9))

    def _wanted(self, cepstra: Array, f0: Array) -> Array:
        """Return the mel-cepstra that the target would have for these of the source."""
        mapped = self.model.mapping(cepstra)
        if self.model.facts.paper:
            return mapped
        warped = cepstra @ self._warp + self.model.shift
        shares = _smoothed(np.where(f0 > 0, 1, UNVOICED_SHARE).astype(np.float32)[:, None])
        return warped + shares * (mapped - warped)

    def _after_psola(self, cepstra: Array, f0: Array, ratios: Array, sample_rate: int) -> Array:
        """Predict the moved audio's envelope. Measuring it would be slower, and no better."""
        after = cepstra @ self._resampling
        by_grains = np.where(f0 > 0, ratios / self.formants, 1).astype(np.float32)
        after[:, 0] += np.log(by_grains) / 2  # the power goes with the number of periods
        after += np.outer(np.log2(by_grains).clip(max=0), _weak_fundamental())
        if self.formants < 1:
            after += _fading_top(self.formants * sample_rate / 2)
        return after


@cache
def _weak_fundamental() -> Array:
    """Lowering the pitch by an octave puts the fundamental where the source had little power."""
    return cepstra_of(lambda hertz: np.interp(hertz, (100, 200), (_FUNDAMENTAL_LOSS, 0)))


@lru_cache(maxsize=16)
def _fading_top(top: float) -> Array:
    band = np.multiply(_FADING_BAND, top)
    return cepstra_of(lambda hertz: np.interp(hertz, band, (0, -_LOSS_AT_THE_TOP)))


def _has_sound(clip: Array, sample_rate: int) -> bool:
    """Is there anything to analyse: at least one frame, and not only zeros?"""
    return len(clip) >= HOP_SECONDS * sample_rate and bool(clip.any())


def _smoothed(rows: Array) -> Array:
    padded = np.concatenate([rows[:1], rows, rows[-1:]])
    return (padded[:-2] + 2 * rows + padded[2:]) / 4
