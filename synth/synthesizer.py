"""The Python API: text in, speech out."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import groupby, islice, tee
from operator import itemgetter

import numpy as np

from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from costs.join_cost import JoinCost
from costs.plugins.registry import DEFAULT_JOIN_COST, JOIN_COSTS
from synth.conversions import converter_for, voice_cepstra
from synth.first_use import compiling_meanwhile
from synth.guests import Guests
from synth.rendering import delivery, mending, prosody, waveform
from synth.rendering.room_tone import room_tone
from synth.selection.bans import banned_units, read_bans
from synth.selection.builtin_targets import DEFAULT_TARGET_COST, TARGET_COSTS
from synth.selection.selector import Selector, StepDone, untimed
from synth.selection.target_cost import TargetCost
from synth.selection.weights import Pruning, Weights
from synth.sources import Sources
from synth.speech import Speech
from synth.timeline import Candidate, Timeline, candidates_of
from synth.utterance import Utterance
from vc import Model
from voices.catalogue import folder_of, language_of, open_voice
from voices.language.context import contexts
from voices.language.documents import Layout
from voices.language.front_end import Language
from voices.language.ssml import scan_ssml
from voices.language.text.arriving import scan_pieces
from voices.language.text.cues import MOST_SEMITONES, SPEEDS
from voices.language.text.identification import warning_of_other_languages
from voices.language.text.naming import scan_naming
from voices.language.text.reading import Sentence, require_words, sentences
from voices.language.text.styles import restyled
from voices.language.text.token import Token
from voices.language.user_lexicon import LexiconSource, read_lexicon
from voices.language.utterance import with_pauses
from voices.store.built_in import BUILT_IN
from voices.store.habits import Habits
from voices.store.units import END, START, VOICING

MOST_PATHS = 1000
_BATCH = 16  # sentences
LONG_TEXT = 10_000  # characters, which take about a second


class Synthesizer:
    """Speaks with one voice and one join cost. The same text always gives the same samples.

    `voice` is a voice's folder or an installed name. `convert` is a conversion's file, its
    installed name, or a `vc.Model`. `join_cost` and `target_cost` are instances, or text as the
    command line takes it. `lexicon` is a file of pronunciations, or a dict of words and phones.
    `bans` is a file, or (recording, seconds) pairs. `progress` shows long texts, and the work that
    is done on the first use of a voice or cost. Threads can share a synthesizer.

    >>> speech = Synthesizer().synthesize("Hello, world.")
    >>> [word.text for word in speech.words]
    ['hello', 'world']
    """

    def __init__(
        self,
        voice: str | os.PathLike[str] = BUILT_IN,
        join_cost: str | JoinCost = DEFAULT_JOIN_COST,
        convert: str | os.PathLike[str] | Model | None = None,
        *,
        lexicon: LexiconSource = None,
        bans: str | os.PathLike[str] | Iterable[tuple[str, float]] = (),
        target_cost: str | TargetCost = DEFAULT_TARGET_COST,
        weights: Weights = Weights(),  # noqa: B008 (it is frozen)
        pruning: Pruning = Pruning(),  # noqa: B008
        progress: Progress = silent,
    ) -> None:
        costs = TARGET_COSTS.make(target_cost), JOIN_COSTS.make(join_cost)
        self.lexicon = read_lexicon(lexicon, language_of(voice))
        self._progress = progress
        folder = folder_of(voice)
        with compiling_meanwhile(folder):
            self.voice = open_voice(voice, progress)
            self.converter = None if convert is None else converter_for(convert, self.voice)
            if self.converter:
                self._cepstra = voice_cepstra(self.voice, progress)
            listed = read_bans(bans) if isinstance(bans, str | os.PathLike) else bans
            banned = banned_units(self.voice, listed)
            self._habits = Habits.of(self.voice)
            self._room_tone = room_tone(self.voice)
            self._weights = mending.weights_for(self.voice, weights)
            self._selector = Selector(self.voice, *costs, self._weights, pruning, banned, progress)
        self._guests = Guests(
            self.voice, folder, lambda other: Synthesizer(other, progress=progress).speak
        )

    @property
    def sample_rate(self) -> int:
        return self.voice.sample_rate

    @property
    def language(self) -> Language:
        return self.voice.language

    def scan(self, text: str, punctuation: str = "none") -> Iterator[Token]:
        """Yield the words and punctuation of plain text, as the voice's language reads them."""
        return scan_naming(text, punctuation, self.language, self.lexicon)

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
        """Return the sentences that `stream` would give to `speak`."""
        require_style(speed, pitch)
        if punctuation != "none":
            if ssml:
                raise UniselError(
                    'punctuation cannot be named in SSML: use <say-as interpret-as="characters">'
                )
            text = text if isinstance(text, str) else "".join(text)
        layout = None if ssml else Layout(text)
        text = layout.text if layout else text
        if not (ssml or isinstance(text, str)):
            read = sentences(scan_pieces(text, self.lexicon), self.language, required=True)
        else:
            text = text if isinstance(text, str) else "".join(text)
            marked = scan_ssml(text, self.lexicon, self._usual_hertz) if ssml else []
            require_words(marked if ssml else self.scan(text, punctuation), language=self.language)
            read = sentences(marked if ssml else self.scan(text, punctuation), self.language)
            if len(text) > LONG_TEXT:
                read = _with_progress(read, len(text), self._progress)
        read = warning_of_other_languages(
            read, self.voice.inventory, is_whole=isinstance(text, str)
        )
        read = layout.apply(read) if layout else read
        read = self._guests.warning_of_refusals(read) if ssml else read
        if (speed, pitch) == (1, 0):
            return read
        return restyled(read, speed, pitch)

    def speak(self, sentence: Sentence, done: StepDone = untimed) -> Speech:
        """Take a sentence from `read` through every stage. `done` hears of each as it ends."""
        (speech,) = self._speak_batch([sentence], done)
        return speech

    def speak_all(
        self, sentences: Iterable[Sentence], done: StepDone = untimed
    ) -> Iterator[Speech]:
        """Give what `speak` would for each sentence, but faster, by reading a few ahead."""
        sentences, size = iter(sentences), 1  # the first is not kept waiting
        while batch := list(islice(sentences, size)):
            yield from self._speak_batch(batch, done)
            size = _BATCH

    def speak_each(
        self, texts: Iterable[Iterable[Sentence]], done: StepDone = untimed
    ) -> Iterator[Iterator[Speech]]:
        """Like `speak_all`, for several results of `read`. Finish one before taking the next."""
        numbers, sentences = tee((n, sentence) for n, text in enumerate(texts) for sentence in text)
        speeches = self.speak_all(map(itemgetter(1), sentences), done)
        numbered = zip(map(itemgetter(0), numbers), speeches, strict=True)
        return (map(itemgetter(1), text) for _, text in groupby(numbered, itemgetter(0)))

    def _speak_batch(self, sentences: list[Sentence], done: StepDone) -> Iterator[Speech]:
        """Finish a stage for all before the next, while its tables are in the processor's cache."""
        guests = [self._guests.speaker_of(sentence) for sentence in sentences]
        own = [self.utterance(s) for s, guest in zip(sentences, guests, strict=True) if not guest]
        done("read")
        for utterance in own:
            utterance.selection = self._selector.select(utterance, done)
            done("select")
        for sentence, guest in zip(sentences, guests, strict=True):
            yield guest(sentence) if guest else self._sound(own.pop(0), done)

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
        if not 1 <= count <= MOST_PATHS:
            raise UniselError(f"n_best gives from 1 to {MOST_PATHS} paths, not {count}")
        utterance, spoken = self._one_utterance(text), []
        for selection in self._selector.n_best(utterance, count):
            version = copy(utterance)
            version.selection = selection
            spoken.append(self._sound(version))
        return spoken

    def utterance(self, sentence: Sentence) -> Utterance:
        """Finish reading: say the little words as the speaker does, and describe each phone."""
        words = self._habits.apply(self.language.with_breaks(list(sentence.words)))
        return Utterance(words, sentence.cues, contexts(with_pauses(words), self.voice.inventory))

    def _one_utterance(self, text: str) -> Utterance:
        first, *others = islice(self.read(text), 2)
        if others:
            raise UniselError("the search takes a sentence at a time: give just one")
        return self.utterance(first)

    def _sound(self, utterance: Utterance, done: StepDone = untimed) -> Speech:
        """Run the stages that follow the selection."""
        stages = {
            "join": self._join,
            "shape": self._shape,
            "convert": self._convert,
            "deliver": self._deliver,
        }
        for name, stage in stages.items():
            stage(utterance)
            done(name)
        audio = utterance.audio
        del utterance.audio, utterance.targets  # a book's timeline must not hold on to these
        return Speech(audio, Timeline(self.sample_rate, [utterance]))

    def _join(self, utterance: Utterance) -> None:
        voice, units = self.voice, utterance.selection.units
        starts, ends = voice.unit_starts[units], voice.unit_starts[units + 1]
        utterance.sources = Sources(voice, units)
        voicings = voice.prosody[units, :, VOICING]
        voiced = np.append(voicings[:-1, END] * voicings[1:, START] > 0.5, False)
        utterance.audio, utterance.offsets = waveform.render(
            voice.audio,
            voice.sample_rate,
            waveform.Spans(starts, ends, voiced),
            delivery.pause_lengths(utterance),
            self._room_tone,
        )

    def _shape(self, utterance: Utterance) -> None:
        if self._weights.mending:
            mending.mend(utterance, self.voice, self._weights.mending)
        pitch = self.converter.pitch_ratios if self.converter else None
        prosody.shape(utterance, self.voice, self._weights, pitch)

    def _convert(self, utterance: Utterance) -> None:
        if self.converter:
            _, frames = prosody.source_frames(utterance, self.voice)
            cepstra, f0 = self._cepstra[frames].astype(np.float32), self.voice.f0[frames]
            audio, rate = utterance.audio, self.sample_rate
            utterance.audio = self.converter.move_envelope(audio, rate, cepstra, f0)

    def _deliver(self, utterance: Utterance) -> None:
        delivery.deliver(utterance, self.sample_rate, self._room_tone)

    @cached_property
    def _usual_hertz(self) -> float:
        if self.converter:
            return float(np.exp(self.converter.model.target_pitch.mean))
        voiced = self.voice.f0[self.voice.f0 > 0]
        return float(np.median(voiced)) if len(voiced) else 150


def require_style(speed: float, pitch: float) -> None:
    if not SPEEDS[0] <= speed <= SPEEDS[1]:
        raise UniselError(f"the speed must be from {SPEEDS[0]} to {SPEEDS[1]}, not {speed:g}")
    if not abs(pitch) <= MOST_SEMITONES:
        raise UniselError(f"the pitch must be within {MOST_SEMITONES} semitones, not {pitch:g}")


def _with_progress(read: Iterator[Sentence], length: int, progress: Progress) -> Iterator[Sentence]:
    hundredths, shown = iter(progress(range(100), "speaking", 100)), -1
    for sentence in read:
        while shown < 100 * sentence.cues[-1].span[1] / length - 1:
            shown = next(hundredths)
        yield sentence
    deque(hundredths, maxlen=0)
