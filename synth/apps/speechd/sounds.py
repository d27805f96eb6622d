"""From a message's sentences to short stretches of samples, with its index marks between them."""

from collections.abc import Iterable, Iterator

from costs.audio.samples import resample, to_pcm
from costs.common.arrays import Array
from synth.apps.phrases import split_at_first_pause
from synth.apps.speechd.messages import IndexMark, Message
from synth.synthesizer import Synthesizer
from voices.language.text.reading import Sentence

_CHUNK_SECONDS = 0.05  # speech-dispatcher plays a chunk only when it has read all of it
_OPENING_SECONDS, _CLOSING_SECONDS = 0.005, 0.1  # of the pauses at a message's two ends
# Nothing is heard, and no stop is heeded, while a part is being made. So parts are short.
_FIRST_WORDS, _LATER_WORDS = 12, 20


def sounds(message: Message, rate: int, gain: float) -> Iterator[Array | IndexMark]:
    """Every voice is resampled to `rate`, since the sound card is set up once for each message."""
    marks, last_voice = message.marks, None
    pause: Array | None = None  # after the last part; it is left out at the message's end
    for tts, part in _parts(message.sentences):
        speech = tts.speak(part)
        samples, words = to_pcm(resample(speech.audio, tts.sample_rate, rate) * gain), speech.words
        position, end = 0, len(samples)
        if pause is not None and tts is last_voice:  # a change of voice may be within a sentence
            yield from _chunks(pause, rate)
        elif part.cues[0].silences[0] is None:
            position = max(round((words[0].start - _OPENING_SECONDS) * rate), 0)
        if part.cues[-1].silences[1] is None:
            end = round((words[-1].end + _CLOSING_SECONDS) * rate)
        for word in words:
            while marks and marks[0].position < word.span[1]:
                start = round(word.start * rate)
                yield from _chunks(samples[position:start], rate)
                yield marks.popleft()
                position = start
        yield from _chunks(samples[position:end], rate)
        pause, last_voice = samples[end:], tts
    yield from marks


def _parts(
    sentences: Iterable[tuple[Synthesizer, Sentence]],
) -> Iterator[tuple[Synthesizer, Sentence]]:
    most = _FIRST_WORDS
    for tts, rest in sentences:
        while len(rest.words) > most:
            first, rest = split_at_first_pause(rest, tts.language, most)
            yield tts, first
            most = _LATER_WORDS
        yield tts, rest
        most = _LATER_WORDS


def _chunks(samples: Array, sample_rate: int) -> Iterator[Array]:
    size = round(_CHUNK_SECONDS * sample_rate)
    return (samples[start : start + size] for start in range(0, len(samples), size))
