"""What goes with a word besides its sounds: where it was written, and how it is to be said."""

from typing import NamedTuple

SPEEDS = (0.25, 4)
MOST_SEMITONES = 12


class Style(NamedTuple):
    speed: float = 1
    pitch: float = 0  # semitones
    gain: float = 1

    def within_limits(self) -> "Style":
        speed = min(max(self.speed, SPEEDS[0]), SPEEDS[1])
        return Style(speed, min(max(self.pitch, -MOST_SEMITONES), MOST_SEMITONES), self.gain)


class Mark(NamedTuple):
    name: str
    after: bool  # is it timed from the word's end, rather than from its start?
    seconds: float  # from there


class Cue(NamedTuple):
    span: tuple[int, int]  # characters of the input; the words of "21" share one
    written: str  # its share of the text for subtitles, with blanks and punctuation
    style: Style = Style()
    silences: tuple[float | None, float | None] = (None, None)  # seconds before and after, if set
    marks: tuple[Mark, ...] = ()
