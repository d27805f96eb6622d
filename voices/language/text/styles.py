"""Applying a speed and a pitch to a whole text, on top of those that its SSML sets."""

import logging
from collections.abc import Iterable, Iterator

from voices.language.text.cues import Style
from voices.language.text.reading import Sentence

log = logging.getLogger("unisel")

_MOST_WARNINGS = 20


def restyled(sentences: Iterable[Sentence], speed: float, pitch: float) -> Iterator[Sentence]:
    """Multiply each word's speed by `speed` and add `pitch` semitones, within the limits."""
    warned: set[str] = set()
    for sentence in sentences:
        styles = {}
        for own in dict.fromkeys(cue.style for cue in sentence.cues):
            wanted = Style(own.speed * speed, own.pitch + pitch, own.gain)
            styles[own] = wanted.within_limits()
            for excess in wanted.excesses():
                if excess not in warned and len(warned) < _MOST_WARNINGS:
                    log.warning("SSML: with the overall speed and pitch on top, %s", excess)
                    warned.add(excess)
        yield sentence._replace(cues=[c._replace(style=styles[c.style]) for c in sentence.cues])
