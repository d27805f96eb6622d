"""What goes with a word besides its sounds: where it was written, and how it is to be said."""

import math
from collections.abc import Iterator
from typing import NamedTuple

SPEEDS = (0.25, 4)
MOST_SEMITONES = 12
MOST_DECIBELS = 40
_ROUNDING = 1e-9


class Style(NamedTuple):
    speed: float = 1
    pitch: float = 0  # semitones
    gain: float = 1

    def within_limits(self) -> Style:
        return Style(
            min(max(self.speed, SPEEDS[0]), SPEEDS[1]),
            min(max(self.pitch, -MOST_SEMITONES), MOST_SEMITONES),
            min(self.gain, 10 ** (MOST_DECIBELS / 20)),
        )

    def excesses(self) -> Iterator[str]:
        """Describe each value that `within_limits` changes.

        >>> list(Style(speed=5).excesses())
        ['a speed of 5 is held to 4']
        """
        held = self.within_limits()
        if abs(self.speed - held.speed) > _ROUNDING:
            yield f"a speed of {self.speed:.4g} is held to {held.speed:g}"
        if abs(self.pitch - held.pitch) > _ROUNDING:
            yield f"a pitch of {self.pitch:+.4g} semitones is held to {held.pitch:+g}"
        if self.gain - held.gain > _ROUNDING:
            decibels = 20 * math.log10(self.gain)
            yield f"a volume of {decibels:+.4g} dB is held to {MOST_DECIBELS:+} dB"


class Mark(NamedTuple):
    """A moment near a word that SSML's <mark> has named."""

    name: str
    after: bool  # is it timed from the word's end, rather than from its start?
    seconds: float  # after that end or start; below 0, before it


class Cue(NamedTuple):
    span: tuple[int, int]  # characters of the input; the words of "21" share one
    written: str  # its share of the text for subtitles, with blanks and punctuation
    style: Style = Style()
    silences: tuple[float | None, float | None] = (None, None)  # seconds before and after, if set
    marks: tuple[Mark, ...] = ()
    gap: float = 0  # seconds added before a sentence's first word, as a new paragraph asks
    voice: str = ""  # the installed voice that SSML asks for, if any
    spoken: str = ""  # the words for a number or a unit whose `Word` keeps its written form

    @property
    def set_silence(self) -> float:
        """The seconds of silence that SSML puts on the word's two sides."""
        before, after = self.silences
        return (before or 0) + (after or 0)
