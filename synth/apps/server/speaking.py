"""From a request's text to its samples, with as little work as may be before the first."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from costs.common.arrays import Array
from costs.common.errors import log
from synth.apps.phrases import split_at_first_pause
from synth.apps.server.errors import blamed_on_client
from synth.export.encoding import Encoding
from synth.synthesizer import Synthesizer
from voices.language.text import reading
from voices.language.text.reading import NothingToSay, Sentence

LONGEST_INPUT = 4096  # characters
_SILENCE_SECONDS = 0.25  # the answer to a text with nothing to say
_READ_AT_ONCE = 600  # characters, which take a few milliseconds
_FEWEST_WORDS = 4  # before a cut where there is no pause
_MOST_SAMPLED = 50  # words

# Work is estimated as "effort", whose unit is the time that a second of plain speech takes to make.
_CONVERTING = 1.3  # the effort of converting a second of speech
_CODING = {"mp3": 1.3, "opus": 8, "aac": 2.5, "flac": 0.4}  # and of coding one
_EFFORT_BEFORE_AUDIO = 18  # the most that a listener should wait for; about 15 ms


def read(
    tts: Synthesizer,
    text: str | Iterable[str],
    *,
    speed: float = 1,
    pitch: float = 0,
    ssml: bool = False,
) -> Iterator[Sentence]:
    """Yield the sentences, if there are any. A first one that is slow to make comes in two."""
    with blamed_on_client():
        try:
            sentences = tts.read(text, speed=speed, pitch=pitch, ssml=ssml)
            first = next(sentences)
        except NothingToSay as nothing:
            log.warning("%s", nothing)
            return
        if (affordable := _EFFORT_BEFORE_AUDIO / _effort(tts, first)) < 1:
            most_words = max(int(affordable * len(first.words)), _FEWEST_WORDS)
            yield from split_at_first_pause(first, tts.language, most_words)
        else:
            yield first
        yield from sentences


def read_with_warnings(
    tts: Synthesizer, text: str, *, speed: float, pitch: float, ssml: bool
) -> Iterator[Sentence]:
    """Like `read`, but log the warnings now, since they must be sent ahead of the audio."""
    sentences = read(tts, text, speed=speed, pitch=pitch, ssml=ssml)
    if ssml or len(text) <= _READ_AT_ONCE:
        return iter(list(sentences))
    # A long text is too slow to read now. But only characters outside ASCII are left out with a
    # warning, so reading one word for each of those is enough.
    unusual = [word for word in text.split() if not word.isascii()]
    examples = {letter: word for word in unusual for letter in word if not letter.isascii()}
    if sample := list(dict.fromkeys(examples.values()))[:_MOST_SAMPLED]:
        list(reading.sentences(tts.language.scan(" ".join(sample), tts.lexicon), tts.language))
    return sentences


def look_ahead(
    tts: Synthesizer, sentences: Iterator[Sentence], encoding: Encoding
) -> tuple[bool, Iterator[Sentence]]:
    """Return whether all can be spoken and coded in a moment, and the same sentences."""
    coding = _CODING.get(encoding.kind, 0) * max(encoding.sample_rate / tts.sample_rate, 1)
    seen, effort = [], 0.0
    for sentence in sentences:
        seen.append(sentence)
        effort += _effort(tts, sentence) + coding * sentence.rough_seconds
        if effort > _EFFORT_BEFORE_AUDIO:
            return False, chain(seen, sentences)
    return True, iter(seen)


def speak(tts: Synthesizer, sentences: Iterable[Sentence]) -> Iterator[Array]:
    """Yield each sentence's samples, or a short silence if there are none."""
    silent = True
    for sentence in sentences:
        silent = False
        yield tts.speak(sentence).audio
    if silent:
        yield np.zeros(round(_SILENCE_SECONDS * tts.sample_rate), np.float32)


def _effort(tts: Synthesizer, sentence: Sentence) -> float:
    """Choosing units takes as long at any speed, but converting goes by the output's length."""
    selecting = sentence.rough_seconds * sentence.cues[0].style.speed
    return selecting + (_CONVERTING if tts.converter else 0) * sentence.rough_seconds
