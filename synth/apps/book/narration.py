"""Speaking a book in pieces of a minute or two, each of which a worker levels and codes alone.

A piece starts and ends in the pause between sentences, so coded pieces join with no click. That
lets even a book of one chapter use every core.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from synth.apps.book.book import Book, warn_of_other_language
from synth.apps.book.mastering import mastered
from synth.export.encoding import Encoding
from synth.rendering.room_tone import room_tone
from synth.rendering.waveform import fade_ends
from synth.synthesizer import Synthesizer
from voices.language.text.reading import Sentence

PIECE_SECONDS = 125
# Added to a sentence's own pauses at a chapter's two ends, where ACX asks for 1 to 5 s.
_OPENING_SECONDS, _CLOSING_SECONDS = 1.0, 1.2
_FADE_SECONDS = 0.05


class Piece(NamedTuple):
    chapter: int
    sentences: list[Sentence]
    opens: bool  # its chapter
    closes: bool

    @property
    def rough_seconds(self) -> float:
        return sum(sentence.rough_seconds for sentence in self.sentences)


class CodedPiece(NamedTuple):
    chapter: int
    data: bytes  # a stream of AAC or MP3 frames


def pieces_of(book: Book, tts: Synthesizer, speed: float = 1, pitch: float = 0) -> Iterator[Piece]:
    """Read a book, no further ahead than its pieces are asked for."""
    warn_of_other_language(book.language, tts.language.base_code)
    starts = [chapter.start for chapter in book.chapters]
    sentences = tts.read(book.text, speed=speed, pitch=pitch)
    chapters = groupby(sentences, lambda s: bisect_right(starts, s.cues[0].span[0]) - 1)
    return (piece for number, own in chapters for piece in _cut(number, own))


def _cut(chapter: int, sentences: Iterable[Sentence]) -> Iterator[Piece]:
    """Cut a chapter into pieces. A short remainder is hard to level, so it joins the last piece."""
    piece: list[Sentence] = []
    after: list[Sentence] = []
    seconds, opens = 0.0, True
    for sentence in sentences:
        if opens and not piece:  # the chapter's opening takes the place of a heading's gap
            first, *others = sentence.cues
            sentence = sentence._replace(cues=[first._replace(gap=0), *others])
        (piece if seconds < PIECE_SECONDS else after).append(sentence)
        seconds += sentence.rough_seconds
        if after and seconds > 1.5 * PIECE_SECONDS:
            yield Piece(chapter, piece, opens, closes=False)
            piece, after, opens = after, [], False
            seconds = sum(sentence.rough_seconds for sentence in piece)
    yield Piece(chapter, piece + after, opens, closes=True)


def narrate(encoding: Encoding, tts: Synthesizer, pieces: Iterable[Piece]) -> Iterator[CodedPiece]:
    rate, room = tts.sample_rate, room_tone(tts.voice)
    for piece in pieces:
        # The loop's end leads into a sentence, and its start follows one.
        opening = np.resize(room[::-1], round(_OPENING_SECONDS * rate) if piece.opens else 0)[::-1]
        closing = np.resize(room, round(_CLOSING_SECONDS * rate) if piece.closes else 0)
        spoken = (speech.audio for speech in tts.speak_all(piece.sentences))
        audio = np.concatenate([opening, *spoken, closing])
        fade = round(_FADE_SECONDS * rate)
        fade_ends(audio, fade * piece.opens, fade * piece.closes)
        yield CodedPiece(piece.chapter, mastered(audio, rate, encoding))
