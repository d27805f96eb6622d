"""The Python API: text in, speech out.

Every sentence takes one path. It is read, its units are selected, and those are rendered:

    synthesize -> stream -> read -> speak_all -> Reader, Selector, Renderer
"""

import os
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import islice

from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from costs.join_cost import JoinCost
from costs.plugins.registry import DEFAULT_JOIN_COST, JOIN_COSTS
from synth.batches import in_batches
from synth.conversions.models import converter_for
from synth.first_use.meanwhile import compiling_meanwhile
from synth.guests import Guests
from synth.reading import Reader
from synth.rendering import mending
from synth.rendering.renderer import Renderer
from synth.selection.bans import BanSource, banned_units, listed_bans
from synth.selection.builtin_targets import DEFAULT_TARGET_COST, TARGET_COSTS
from synth.selection.selector import Selector
from synth.selection.target_cost import TargetCost
from synth.selection.weights import Pruning, Weights
from synth.speech import Speech
from synth.timeline import Candidate, candidates_of
from synth.utterance import StepDone, Utterance, untimed
from synth.voice_choice import choose_voice
from vc import Model
from voices.catalogue import language_of, open_voice
from voices.language.front_end import Language
from voices.language.text.reading import Sentence
from voices.language.user_lexicon import LexiconSource, read_lexicon

_MOST_PATHS = 1000


class Synthesizer:
    """Speaks with one voice and one join cost. The same text always gives the same samples.

    `voice` is a voice's folder or an installed name. `convert` is a conversion's file, its
    installed name, or a `vc.Model`. `join_cost` and `target_cost` are instances, or text as the
    command line takes it. `lexicon` is a file of pronunciations, or a dict of words and phones.
    `bans` is a file, or (recording, seconds) pairs. `progress` shows long texts, and the work that
    is done on the first use of a voice or cost. Threads can share a synthesizer.

    With no `voice`, it is the one that `convert` or `bans` was made for, or else the default.

    >>> speech = Synthesizer().synthesize("Hello, world.")
    >>> [word.text for word in speech.words]
    ['hello', 'world']
    """

    def __init__(
        self,
        voice: str | os.PathLike[str] | None = None,
        join_cost: str | JoinCost = DEFAULT_JOIN_COST,
        convert: str | os.PathLike[str] | Model | None = None,
        *,
        lexicon: LexiconSource = None,
        bans: BanSource = (),
        target_cost: str | TargetCost = DEFAULT_TARGET_COST,
        weights: Weights = Weights(),  # noqa: B008 (it is frozen)
        pruning: Pruning = Pruning(),  # noqa: B008
        progress: Progress = silent,
    ) -> None:
        costs = TARGET_COSTS.make(target_cost), JOIN_COSTS.make(join_cost)
        listed = listed_bans(bans)
        folder = choose_voice(voice, convert, listed)
        self.lexicon = read_lexicon(lexicon, language_of(folder))
        with compiling_meanwhile(folder):
            self.voice = open_voice(folder, progress)
            self.converter = None if convert is None else converter_for(convert, self.voice)
            banned = banned_units(self.voice, listed)
            weights = mending.weights_for(self.voice, weights)
            self._reader = Reader(self.voice, self.lexicon, self.converter, progress)
            self._selector = Selector(self.voice, *costs, weights, pruning, banned, progress)
            self._renderer = Renderer(self.voice, weights, self.converter, progress)
        self._guests = Guests(
            self.voice, folder, lambda other: Synthesizer(other, progress=progress).speak
        )

    @property
    def sample_rate(self) -> int:
        return self.voice.sample_rate

    @property
    def language(self) -> Language:
        return self.voice.language

    def synthesize(
        self,
        text: str,
        *,
        speed: float = 1,
        pitch: float = 0,
        ssml: bool = False,
        punctuation: str = "none",
    ) -> Speech:
        """Speak all of `text` at once. `speed` is 0.25 to 4, and `pitch` is in semitones.

        `punctuation` is how much of it is named: "none", "some", "most" or "all".
        """
        return Speech.concatenate(
            list(self.stream(text, speed=speed, pitch=pitch, ssml=ssml, punctuation=punctuation))
        )

    def stream(
        self,
        text: str | Iterable[str],
        *,
        speed: float = 1,
        pitch: float = 0,
        ssml: bool = False,
        punctuation: str = "none",
    ) -> Iterator[Speech]:
        """Speak sentence by sentence. The text may come in pieces, as from a language model."""
        read = self.read(text, speed=speed, pitch=pitch, ssml=ssml, punctuation=punctuation)
        # A batch would wait for sentences that have not arrived.
        return self.speak_all(read) if isinstance(text, str) else map(self.speak, read)

    def read(
        self,
        text: str | Iterable[str],
        *,
        speed: float = 1,
        pitch: float = 0,
        ssml: bool = False,
        punctuation: str = "none",
    ) -> Iterator[Sentence]:
        """Return the sentences of a text, for `speak` or `speak_all`."""
        sentences = self._reader.sentences(text, speed, pitch, ssml, punctuation)
        return self._guests.warning_of_refusals(sentences) if ssml else sentences

    def speak(self, sentence: Sentence) -> Speech:
        (speech,) = self.speak_all([sentence])
        return speech

    def speak_all(
        self, sentences: Iterable[Sentence], done: StepDone = untimed
    ) -> Iterator[Speech]:
        """Take sentences from `read` through every stage. `done` hears of each as it ends."""
        for batch in in_batches(sentences):
            # SSML's <voice> can hand a sentence to a guest, which is another voice.
            guests = [self._guests.speaker_of(sentence) for sentence in batch]
            own = [sentence for sentence, guest in zip(batch, guests, strict=True) if not guest]
            utterances = [self._reader.utterance(sentence) for sentence in own]
            done("read")
            for utterance in utterances:
                utterance.selection = self._selector.select(utterance, done)
                done("select")
            for sentence, guest in zip(batch, guests, strict=True):
                yield guest(sentence) if guest else self._renderer.render(utterances.pop(0), done)

    def lattice(self, text: str) -> list[list[Candidate]]:
        """Return the search's candidates for each half-phone of one sentence, the best first.

        >>> columns = Synthesizer().lattice("Hi.")
        >>> [column[0].phone for column in columns]
        ['PAU', 'HH', 'HH', 'AY', 'AY', 'PAU']
        """
        return candidates_of(self._selector.lattice(self._one_utterance(text)), self.voice)

    def n_best(self, text: str, count: int) -> list[Speech]:
        """Speak the `count` cheapest paths through the lattice of one sentence, the best first.

        No beam is used, so the first may cost less than what `synthesize` finds.

        >>> best, second = Synthesizer().n_best("Hi.", 2)
        >>> best.cost <= second.cost
        True
        """
        if not 1 <= count <= _MOST_PATHS:
            raise UniselError(f"n_best gives from 1 to {_MOST_PATHS} paths, not {count}")
        utterance, spoken = self._one_utterance(text), []
        for selection in self._selector.n_best(utterance, count):
            version = copy(utterance)
            version.selection = selection
            spoken.append(self._renderer.render(version))
        return spoken

    def _one_utterance(self, text: str) -> Utterance:
        first, *others = islice(self.read(text), 2)
        if others:
            raise UniselError("the search takes a sentence at a time: give just one")
        return self._reader.utterance(first)
