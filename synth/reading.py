"""The first stage: from text to sentences, and from each sentence to the phones to be spoken."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from costs.common.errors import UniselError
from costs.common.progress import Progress
from synth.utterance import Utterance
from vc import Converter
from voices.language.context import contexts
from voices.language.documents import Layout
from voices.language.front_end import UserLexicon
from voices.language.ssml import scan_ssml
from voices.language.ssml.in_documents import with_arriving_numerals, with_readings
from voices.language.text.arriving import scan_pieces
from voices.language.text.cues import MOST_SEMITONES, SPEEDS
from voices.language.text.identification import warning_of_other_languages
from voices.language.text.naming import scan_naming
from voices.language.text.reading import Sentence, require_words, restyled, sentences
from voices.language.text.token import Token
from voices.language.utterance import with_pauses
from voices.store.asking import Asking
from voices.store.habits import Habits
from voices.store.voice import Voice

LONG_TEXT = 10_000  # characters, which take about a second
ANY_HERTZ = 150  # for an unknown pitch; it changes how SSML is said, but not what


class Reader:
    """Reads text for one voice."""

    def __init__(
        self, voice: Voice, lexicon: UserLexicon, converter: Converter | None, progress: Progress
    ) -> None:
        self._voice, self._lexicon = voice, lexicon
        self._converter, self._progress = converter, progress
        self._habits, self._asking = Habits.of(voice), Asking.of(voice)

    def sentences(
        self, text: str | Iterable[str], speed: float, pitch: float, ssml: bool, punctuation: str
    ) -> Iterator[Sentence]:
        require_style(speed, pitch)
        if ssml and punctuation != "none":
            raise UniselError(
                'punctuation cannot be named in SSML: use <say-as interpret-as="characters">'
            )
        if not isinstance(text, str) and (ssml or punctuation != "none"):
            text = "".join(text)  # only plain text can be read as it arrives
        read = self._from_ssml(str(text)) if ssml else self._from_plain(text, punctuation)
        if self._voice.language.learns_questions:  # now, since a sentence may yet be cut in two
            read = (s._replace(words=self._asking.apply(s.words)) for s in read)
        return read if (speed, pitch) == (1, 0) else restyled(read, speed, pitch)

    def utterance(self, sentence: Sentence) -> Utterance:
        """Add pauses for breath, say the little words as the speaker does, and find contexts."""
        words = self._habits.apply(self._voice.language.with_breaks(list(sentence.words)))
        described = with_pauses(self._asking.for_contexts(words))
        return Utterance(words, sentence.cues, contexts(described, self._voice.inventory))

    def _from_ssml(self, text: str) -> Iterator[Sentence]:
        tokens = scan_ssml(text, self._lexicon, self._usual_hertz)
        require_words(tokens, language=self._voice.language)
        return self._from_whole(tokens, len(text))

    def _from_plain(self, text: str | Iterable[str], punctuation: str) -> Iterator[Sentence]:
        layout, language = Layout(text), self._voice.language
        if isinstance(layout.text, str):
            scan = partial(scan_naming, layout.text, punctuation, language, self._lexicon)
            require_words(scan(), language=language)
            tokens = with_readings(scan(), layout.text, self._lexicon)
            read = self._from_whole(layout.with_item_ends(tokens), len(layout.text))
        else:
            tokens = scan_pieces(layout.text, self._lexicon)
            tokens = with_arriving_numerals(tokens, layout.numerals, self._lexicon)
            read = sentences(layout.with_item_ends(tokens), language, required=True)
            read = warning_of_other_languages(read, self._voice.inventory, is_whole=False)
        return layout.apply(read)

    def _from_whole(self, tokens: Iterable[Token], length: int) -> Iterator[Sentence]:
        read = sentences(tokens, self._voice.language)
        if length > LONG_TEXT:
            read = _with_progress(read, length, self._progress)
        return warning_of_other_languages(read, self._voice.inventory, is_whole=True)

    @cached_property
    def _usual_hertz(self) -> float:
        """SSML may give a pitch in Hz, which is taken against this."""
        if self._converter:
            return float(np.exp(self._converter.model.target_pitch.mean))
        voiced = self._voice.f0[self._voice.f0 > 0]
        return float(np.median(voiced)) if len(voiced) else ANY_HERTZ


def require_style(speed: float, pitch: float) -> None:
    if not SPEEDS[0] <= speed <= SPEEDS[1]:
        raise UniselError(f"the speed must be from {SPEEDS[0]} to {SPEEDS[1]}, not {speed:g}")
    if not abs(pitch) <= MOST_SEMITONES:
        raise UniselError(f"the pitch must be within {MOST_SEMITONES} semitones, not {pitch:g}")


def _with_progress(read: Iterator[Sentence], length: int, progress: Progress) -> Iterator[Sentence]:
    """Show how far into a text of `length` characters the sentences have come."""
    hundredths, shown = iter(progress(range(100), "speaking", 100)), -1
    for sentence in read:
        while shown < 100 * sentence.cues[-1].span[1] / length - 1:
            shown = next(hundredths)
        yield sentence
    deque(hundredths, maxlen=0)
