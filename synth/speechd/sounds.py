"""From a message's sentences to short stretches of samples, with its index marks between them."""

from collections.abc import Iterable, Iterator

from costs.audio import to_pcm
from costs.kernel import Array
from synth.phrases import split_at_first_pause
from synth.speechd.messages import IndexMark, Message
from synth.synthesizer import Synthesizer
from voices.language.reading import Sentence

_CHUNK_SECONDS = 0.05  # speech-dispatcher plays a chunk only when it has read all of it
_OPENING_SECONDS, _CLOSING_SECONDS = 0.005, 0.1  # of the pauses at a message's two ends
# Nothing is heard, and no stop is heeded, while a part is being made. So parts are short.
_FIRST_WORDS, _LATER_WORDS = 12, 20


def sounds(message: Message, tts: Synthesizer, gain: float) -> Iterator[Array | IndexMark]:
    rate, marks = tts.sample_rate, message.marks
    pause: Array | None = None  # after the last part; it is left out at the message's end
    for part in _parts(message.sentences, tts):
        speech = tts.speak(part)
        samples, words = to_pcm(speech.audio * gain), speech.words
        position, end = 0, len(samples)
        if pause is not None:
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
        pause = samples[end:]
    yield from marks


def _parts(sentences: Iterable[Sentence], tts: Synthesizer) -> Iterator[Sentence]:
    most = _FIRST_WORDS
    for rest in sentences:
        while len(rest.words) > most:
            first, rest = split_at_first_pause(rest, tts.language, most)
            yield first
            most = _LATER_WORDS
        yield rest
        most = _LATER_WORDS


def _chunks(samples: Array, sample_rate: int) -> Iterator[Array]:
    size = round(_CHUNK_SECONDS * sample_rate)
    return (samples[start : start + size] for start in range(0, len(samples), size))
