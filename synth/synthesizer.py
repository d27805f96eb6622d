"""The Python API: text in, speech out."""

import os
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from costs.errors import UniselError
from costs.join_cost import JoinCost
from costs.kernel import Array
from costs.registry import DEFAULT_JOIN_COST, make_join_cost
from synth import intonation, waveform
from synth.fitted_cost import FittedCost
from synth.search import Search, usual_join_costs
from synth.speech import Sentence, Speech
from synth.target_cost import TargetCost
from synth.weights import Weights
from voices.catalogue import BUILT_IN, open_voice
from voices.habits import Habits
from voices.language import Word
from voices.language.context import contexts
from voices.language.reading import read_with_positions, why_unspeakable
from voices.language.user_lexicon import UserLexicon, read_lexicon
from voices.language.utterance import with_pauses
from voices.progress import Progress, silent

_OPENING_PAUSE = 0.1  # seconds
_PHRASE_PAUSE = 0.2
_CLOSING_PAUSE = 0.3
_LONG_TEXT = 10_000  # characters, which take about a second


class Synthesizer:
    """Speaks with one voice and one join cost. The same text always gives the same samples.

    `voice` is a voice's folder or an installed name. `join_cost` is an instance, or text as
    `--join-cost` takes it. `lexicon` is a file of pronunciations, or what `read_lexicon` gives.
    `progress` shows long texts, and the work that is done on the first use of a voice or cost.

    >>> speech = Synthesizer().synthesize("Hello, world.")
    >>> [word.text for word in speech.words]
    ['hello', 'world']
    """

    def __init__(
        self,
        voice: str | os.PathLike[str] = BUILT_IN,
        join_cost: str | JoinCost = DEFAULT_JOIN_COST,
        *,
        lexicon: str | os.PathLike[str] | UserLexicon | None = None,
        weights: Weights = Weights(),  # noqa: B008 (it is frozen)
        progress: Progress = silent,
    ) -> None:
        cost = make_join_cost(join_cost) if isinstance(join_cost, str) else join_cost
        if not isinstance(cost, JoinCost):
            raise UniselError(
                f"join_cost must be a name or an instance of a JoinCost, not {cost!r}"
            )
        self.lexicon = lexicon if isinstance(lexicon, dict) else read_lexicon(lexicon)
        self._progress = progress
        self.voice = open_voice(voice, progress)
        self._habits = Habits.of(self.voice)
        weights = weights.with_width(cost.search_width)
        self._target_cost = TargetCost(self.voice, weights)
        self._search = Search(self.voice, FittedCost(cost, self.voice, progress), weights)

    @property
    def sample_rate(self) -> int:
        return self.voice.sample_rate

    def synthesize(self, text: str) -> Speech:
        """Speak all of `text` at once."""
        return Speech.concatenate(list(self.stream(text)))

    def stream(self, text: str) -> Iterator[Speech]:
        """Speak `text` sentence by sentence."""
        require_words(text, self.lexicon)
        return map(self.speak, sentences_of(text, self.lexicon, self._progress))

    def speak(self, sentence: list[Word], done: Callable[[str], None] = lambda _: None) -> Speech:
        """Speak a sentence from `read`, calling `done` with the name of each stage as it ends."""
        words = with_pauses(self._habits.apply(sentence))
        phone_contexts = contexts(words)
        done("text")
        targets = self._target_cost.targets(phone_contexts)
        if rising := intonation.rising_halves(phone_contexts):
            intonation.aim_high(targets.means[rising])
        done("target_model")
        phones = targets.symbols[:, 0]
        join_weights = self._search.join_weights(len(phones))
        lattice = self._target_cost.lattice(targets, usual_join_costs(join_weights))
        done("target_cost")
        path = self._search.best_path(lattice, phones, join_weights)
        done("search")
        starts, ends = self.voice.unit_starts[path.units], self.voice.unit_starts[path.units + 1]
        audio, offsets = waveform.render(
            self.voice.audio,
            self.sample_rate,
            starts,
            ends,
            _pause_lengths(phones),
            self.voice.prosody[path.units],
        )
        if rising:
            intonation.raise_pitch(
                audio[offsets[rising.start] : offsets[rising.stop]], self.sample_rate
            )
        done("waveform")
        return Speech(audio, self.sample_rate, [Sentence(self.voice, words, path, offsets)])


def require_words(text: str, user_lexicon: UserLexicon, source: str = "the text") -> None:
    if reason := why_unspeakable(text, user_lexicon):
        raise UniselError(f"there is nothing to say: {source} {reason}")


def sentences_of(text: str, user_lexicon: UserLexicon, progress: Progress) -> Iterator[list[Word]]:
    """Read `text`, showing a long one's progress in hundredths."""
    hundredths = iter((progress if len(text) > _LONG_TEXT else silent)(range(100), "speaking", 100))
    shown = -1
    for sentence, share in read_with_positions(text, user_lexicon):
        while shown < 100 * share - 1:
            shown = next(hundredths)
        yield sentence
    deque(hundredths, maxlen=0)


def _pause_lengths(phones: Array) -> Array:
    seconds = np.where(phones == 0, _PHRASE_PAUSE / 2, 0)
    seconds[0], seconds[-1] = _OPENING_PAUSE, _CLOSING_PAUSE
    return seconds
