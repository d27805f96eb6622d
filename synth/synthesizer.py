"""The Python API: text in, speech out."""

import os
from collections.abc import Callable, Iterator

import numpy as np

from costs.errors import UniselError
from costs.join_cost import JoinCost
from costs.kernel import Array
from costs.registry import DEFAULT_JOIN_COST, make_join_cost
from synth import viterbi, waveform
from synth.fitted_cost import FittedCost
from synth.search import Search
from synth.speech import Sentence, Speech
from synth.target_cost import TargetCost
from synth.weights import Weights
from voices.catalogue import BUILT_IN, open_voice
from voices.habits import Habits
from voices.language import Word, read
from voices.language.context import contexts
from voices.language.reading import has_words
from voices.language.utterance import with_pauses
from voices.progress import Progress, silent

_OPENING_PAUSE = 0.1  # seconds
_PHRASE_PAUSE = 0.2
_CLOSING_PAUSE = 0.3


class Synthesizer:
    """Speaks with one voice and one join cost. The same text always gives the same samples.

    `voice` is a voice's folder or an installed name. `progress` shows the work that is done on
    the first use of a voice or cost.

    >>> speech = Synthesizer().synthesize("Hello, world.")
    >>> [word.text for word in speech.words]
    ['hello', 'world']
    """

    def __init__(
        self,
        voice: str | os.PathLike[str] = BUILT_IN,
        join_cost: str | JoinCost = DEFAULT_JOIN_COST,
        *,
        weights: Weights = Weights(),  # noqa: B008 (it is frozen)
        progress: Progress = silent,
    ) -> None:
        cost = make_join_cost(join_cost) if isinstance(join_cost, str) else join_cost
        self.voice = open_voice(voice, progress)
        self._habits = Habits.of(self.voice)
        self._target_cost = TargetCost(self.voice, weights)
        self._search = Search(self.voice, FittedCost(cost, self.voice, progress), weights)
        self._w = weights

    @property
    def sample_rate(self) -> int:
        return self.voice.sample_rate

    def synthesize(self, text: str) -> Speech:
        """Speak all of `text` at once."""
        return Speech.concatenate(list(self.stream(text)))

    def stream(self, text: str) -> Iterator[Speech]:
        """Speak `text` sentence by sentence."""
        require_words(text)
        return map(self.speak, read(text))

    def speak(self, sentence: list[Word], done: Callable[[str], None] = lambda _: None) -> Speech:
        """Speak a sentence from `read`, calling `done` with the name of each stage as it ends."""
        words = with_pauses(self._habits.apply(sentence) if self._w.habits else sentence)
        phone_contexts = contexts(words)
        done("text")
        targets = self._target_cost.targets(phone_contexts)
        done("target_model")
        phones = targets.symbols[:, 0]
        join_weights = self._search.join_weights(phones)
        lattice = self._target_cost.lattice(
            targets, (join_weights[:, viterbi.PENALTY] + 0.7) * np.float32(self._w.look)
        )
        done("target_cost")
        path = self._search.best_path(lattice, phones, join_weights)
        done("search")
        starts, ends = self.voice.unit_starts[path.units], self.voice.unit_starts[path.units + 1]
        audio, offsets = waveform.render(
            self.voice.audio, self.sample_rate, starts, ends, _pause_lengths(phones)
        )
        done("waveform")
        return Speech(audio, self.sample_rate, [Sentence(self.voice, words, path, offsets)])


def require_words(text: str) -> None:
    if not has_words(text):
        raise UniselError("there is nothing to say: the text has no English words or numbers")


def _pause_lengths(phones: Array) -> Array:
    seconds = np.where(phones == 0, _PHRASE_PAUSE / 2, 0)
    seconds[0], seconds[-1] = _OPENING_PAUSE, _CLOSING_PAUSE
    return seconds
