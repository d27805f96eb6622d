"""Rough joins: those where the sound is harder to predict than natural speech nearly ever is.

A model learns from the voice's recordings to fill in the sound around a cut, from what comes
before and after. Its error at a join is ranked among its errors at the same phone's natural cuts.
It sees only finished audio, through a filterbank that no built-in join cost uses.
"""

from collections.abc import Mapping

import numpy as np

from costs.audio.samples import to_float
from costs.common.arrays import Array
from costs.common.progress import Progress, silent
from costs.phones import PAUSE_ID
from synth.evaluation import cochlea
from synth.speech import Speech
from synth.utterance import Utterance
from voices.store.units import HALVES
from voices.store.voice import Voice

_HOPS_IN_A_FRAME = 2  # of the filterbank, which makes 10 ms
_FRAMES = 10  # around a cut
_HIDDEN = [3, 4, 5, 6]  # the frames that the model fills in from the others
# A join counts 0 up to the first of these quantiles of natural errors, and 1 from the last.
_QUANTILES = np.linspace(0.9, 1, 11)
_FEWEST_CUTS = 20  # a kind of cut with fewer is ranked among all cuts
_MOST_SECONDS = 1800  # of recordings to learn from
_RIDGE = 1e-5  # of the mean variance; it keeps the equations of a tiny voice solvable


class Roughness:
    """Counts the rough joins in a voice's speech. What it learns from the voice is cached."""

    def __init__(self, voice: Voice, progress: Progress = silent) -> None:
        code = [__file__, cochlea.__file__]
        self._model = voice.derived("roughness", lambda: _learn(voice, progress), code=code)

    def count(self, speech: Speech) -> float:
        """Return the sum of `of_cuts` over the joins that can be heard."""
        total, start = 0.0, 0
        for sentence in speech.timeline.sentences:
            joins, phones = heard_joins(sentence), sentence.phone_of_unit
            audio = speech.audio[start : start + sentence.offsets[-1]]
            # A sentence starts with a second half, so its odd units start phones.
            kinds = kinds_of_cut(phones[joins - 1], joins % HALVES == 1)
            total += self.of_cuts(audio, speech.sample_rate, sentence.offsets[joins], kinds).sum()
            start += len(audio)
        return float(total)

    def of_cuts(self, audio: Array, sample_rate: int, places: Array, kinds: Array) -> Array:
        """Return how rough float `audio` is at each of n sample numbers, from 0 to 1."""
        errors = _errors(self._model, _patches(audio, sample_rate, places))
        limits, counts = self._model["limits"][kinds], np.linspace(0, 1, len(_QUANTILES))
        return np.array([np.interp(e, own, counts) for e, own in zip(errors, limits, strict=True)])


def heard_joins(sentence: Utterance) -> Array:
    """Return the numbers of the units that start with a join, unless it lies inside a pause."""
    pause = sentence.is_pause
    return np.flatnonzero(sentence.selection.joined & ~(pause & np.roll(pause, 1)))


def kinds_of_cut(phones: Array, at_end: Array) -> Array:
    """Number the cuts by the phone before them, and by whether they end it or halve it."""
    return HALVES * phones.astype(int) + at_end


def _patches(audio: Array, sample_rate: int, places: Array) -> Array:
    """Return the (n, frames, bands) amplitudes around n sample numbers."""
    powers, reach = cochlea.band_powers(audio, sample_rate), _FRAMES * _HOPS_IN_A_FRAME // 2
    steps = np.arange(-reach, reach).reshape(_FRAMES, _HOPS_IN_A_FRAME)
    hops = np.rint(places / cochlea.hop(sample_rate)).astype(int)[:, None, None] + steps
    return np.sqrt(powers.take(hops, axis=0, mode="clip").mean(axis=2), dtype=np.float32)


def _split(patches: Array) -> tuple[Array, Array]:
    """Return what the model is shown, and what it must fill in, with a row for each patch."""
    hidden = np.isin(np.arange(_FRAMES), _HIDDEN).repeat(cochlea.BANDS)
    rows = patches.reshape(len(patches), len(hidden))
    return rows[:, ~hidden], rows[:, hidden]


def _errors(model: Mapping[str, Array], patches: Array) -> Array:
    """Return the Mahalanobis distance of each patch's middle from its prediction."""
    shown, hidden = _split(patches - model["mean"])
    return np.linalg.norm((hidden - shown @ model["weights"]) @ model["whitening"], axis=1)


def _learn(voice: Voice, progress: Progress) -> dict[str, Array]:
    patches, kinds = _natural_cuts(voice, progress)
    # A model errs less on what it was fitted on, so the limits come from the other half.
    half = len(patches) // 2
    model = _fit(patches[:half])
    errors, kinds = _errors(model, patches[half:]), kinds[half:]
    by_kind = (errors[kinds == kind] for kind in range(HALVES * len(voice.phones)))
    limits = [np.quantile(e if len(e) >= _FEWEST_CUTS else errors, _QUANTILES) for e in by_kind]
    return {**model, "limits": np.array(limits)}


def _fit(patches: Array) -> dict[str, Array]:
    """Fit a linear prediction of the hidden frames, and whiten what it leaves unexplained."""
    mean = patches.mean(axis=0, dtype=float)
    shown, hidden = _split(patches - mean)
    weights = np.linalg.solve(_covariance(shown), shown.T @ hidden / len(shown))
    precision = np.linalg.inv(_covariance(hidden - shown @ weights))
    return {"mean": mean, "weights": weights, "whitening": np.linalg.cholesky(precision)}


def _covariance(centred: Array) -> Array:
    covariance = centred.T @ centred / len(centred)
    return covariance + np.eye(len(covariance)) * (_RIDGE * covariance.diagonal().mean() + 1e-16)


def _natural_cuts(voice: Voice, progress: Progress) -> tuple[Array, Array]:
    """Return the patches and kinds of the cuts in a random choice of the voice's recordings."""
    order = np.random.default_rng(0).permutation(len(voice.names))
    seconds = np.diff(voice.recording_starts)[order] / voice.sample_rate
    chosen = order[seconds.cumsum() - seconds < _MOST_SECONDS]
    phones = voice.phone_ids.repeat(HALVES)  # by unit
    patches, kinds = [], []
    for recording in progress(chosen, "learning the voice's natural cuts", len(chosen)):
        start, end = voice.recording_starts[recording : recording + 2]
        units = np.arange(*np.searchsorted(voice.unit_starts, [start + 1, end]))
        units = units[(phones[units - 1] != PAUSE_ID) | (phones[units] != PAUSE_ID)]
        audio = to_float(voice.audio[start:end])
        patches.append(_patches(audio, voice.sample_rate, voice.unit_starts[units] - start))
        kinds.append(kinds_of_cut(phones[units - 1], units % HALVES == 0))
    return np.concatenate(patches), np.concatenate(kinds)
