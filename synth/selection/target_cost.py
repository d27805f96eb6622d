"""The interface between the selector and a target cost."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.plugins.state import PlugIn
from synth.selection.unit_index import UnitIndex, half_symbols
from synth.selection.weights import Weights
from synth.utterance import SPOKEN_HALVES, Utterance
from voices.language.context import COLUMN
from voices.store.model.tune import POINTS
from voices.store.units import HALVES, MEASURE, MEASURES, first_half
from voices.store.voice import Voice

# Predictions are held to these, so that costs stay finite whatever a voice's model gives.
_LARGEST_MEAN = 100
_LOG_VARIANCES = (-4.0, 4.0)
# Where a question rises, its units must be high already, or PSOLA cannot raise them far enough.
_LOWEST_AIM = 0.3  # standard deviations above the voice's mean pitch
_INSISTENCE = 2  # a factor on the weight of pitch
_VOICED_VARIANCE = 0.02  # so small that creak costs more than a join or two
_SONOROUS = ("vowel", "approximant", "nasal")
_PITCHES = [i for i, name in enumerate(MEASURES) if name.endswith("pitch")]
_VOICINGS = [i for i, name in enumerate(MEASURES) if name.endswith("voicing")]


class Targets:
    """What each half-phone of a sentence should be like. Methods give (columns, 1) arrays."""

    def __init__(self, utterance: Utterance, voice: Voice, weights: Weights) -> None:
        contexts = utterance.contexts
        self._contexts, self._model, self.weights = contexts, voice.model, weights
        self._phones = voice.phones
        means, log_variances = voice.model.predict(contexts)
        #: (columns, measures), in standard deviations from the voice's mean.
        self.means = means[SPOKEN_HALVES].clip(-_LARGEST_MEAN, _LARGEST_MEAN)
        self.variances = np.exp(log_variances[SPOKEN_HALVES].clip(*_LOG_VARIANCES))
        self.symbols = half_symbols(contexts, voice.phones)[SPOKEN_HALVES]
        vowels, octaves = voice.tune_model.predict(contexts)
        tune = voice.tune_model.centre + weights.pitch_contrast * _by_unit(
            vowels, octaves, len(contexts)
        )
        centre, spread = voice.model.centre[_PITCHES], voice.model.spread[_PITCHES]
        self.means[:, _PITCHES] = (tune - centre) / spread
        if rising := utterance.rising:
            self.means[rising, _PITCHES] = np.maximum(self.means[rising, _PITCHES], _LOWEST_AIM)
            self.variances[rising, _PITCHES] /= _INSISTENCE
        in_voice, model = (
            np.ix_(_never_creaky(utterance, len(vowels), voice), _VOICINGS),
            voice.model,
        )
        self.means[in_voice] = (1 - model.centre[_VOICINGS]) / model.spread[_VOICINGS]
        self.variances[in_voice] = _VOICED_VARIANCE

    @property
    def phones(self) -> Array:
        return np.array(self._phones)[self.context("phone")]

    def context(self, name: str) -> Array:
        """Return one feature of each half's phone, such as "stress" or "next_phone"."""
        return self._contexts[:, COLUMN[name]].astype(int).repeat(HALVES)[SPOKEN_HALVES, None]

    def measure(self, name: str) -> Array:
        """Return what is predicted for a measure, such as "duration". Pitch is the tune's."""
        i = MEASURE[name]
        return self.means[:, i, None] * self._model.spread[i] + self._model.centre[i]


def _never_creaky(utterance: Utterance, syllables: int, voice: Voice) -> Array:
    """Return the units that must be voiced, though a speaker may end most sentences in creak.

    Those are the sonorous ones of a question's rise, and of a sentence with only one syllable.
    """
    units = np.arange(len(utterance.is_pause))
    chosen = units if syllables == 1 else units[utterance.rising or slice(0)]
    classes = [voice.phones[phone].broad_class for phone in utterance.phone_of_unit[chosen]]
    return chosen[[name in _SONOROUS for name in classes]]


def _by_unit(vowels: Array, octaves: Array, phone_count: int) -> Array:
    """Return the tune at the start, middle and end of each unit. It glides between the vowels."""
    places = first_half(vowels)[:, None] + np.arange(POINTS)  # counted in halves
    wanted = np.arange(HALVES * phone_count)[SPOKEN_HALVES, None] + (0, 0.5, 1)
    return np.interp(wanted, places.ravel(), octaves.ravel())


class Units:
    """Recorded half-phones. Methods give arrays of the shape of `numbers`."""

    def __init__(self, voice: Voice) -> None:
        self.voice = voice

    @cached_property
    def numbers(self) -> Array:
        """Each unit's place in the voice, where unit u + 1 was spoken after unit u."""
        return np.arange(len(self.voice.measures))

    @property
    def phones(self) -> Array:
        return np.array(self.voice.phones)[self.context("phone")]

    def context(self, name: str) -> Array:
        return self.voice.contexts[self.numbers // HALVES, COLUMN[name]].astype(int)

    def measure(self, name: str) -> Array:
        return self.voice.measures[self.numbers, MEASURE[name]]


@dataclass
class Candidates(Units):
    """The (columns, n) units that are scanned for a sentence. A short row repeats its last."""

    voice: Voice
    index: UnitIndex
    windows: Array  # (columns, 2): the ranks in the index at which each row starts and ends

    @cached_property
    def shape(self) -> tuple[int, int]:
        return len(self.windows), int((self.windows[:, 1] - self.windows[:, 0]).max())

    @cached_property
    def numbers(self) -> Array:
        starts, ends = np.hsplit(self.windows, 2)
        return self.index.units[np.minimum(starts + np.arange(self.shape[1]), ends - 1)]


class TargetCost(PlugIn):
    """How badly a unit would suit its place in a sentence. Lower is better.

    Settings and learned state follow the same rule as a `JoinCost`'s.

    >>> class Timing(TargetCost):
    ...     def matrix(self, targets, candidates):
    ...         return abs(candidates.measure("duration") - targets.measure("duration"))
    >>> from synth import Synthesizer
    >>> len(Synthesizer(target_cost=Timing()).synthesize("Hi.").units)
    6
    """

    def fit(self, units: Units) -> Self:
        """Learn from all of a voice's units. Optional."""
        return self

    @abstractmethod
    def matrix(self, targets: Targets, candidates: Candidates) -> Array:
        """Return the finite (columns, n) costs of a sentence's candidates."""
