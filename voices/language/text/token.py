"""What a front end makes of text, before it is gathered into sentences."""

from typing import NamedTuple

from voices.language.text.cues import Cue
from voices.language.utterance import Word

SENTENCE_ENDS = (".", "?", "!")
CUT = "cut"  # ends a sentence at once, so that it can be spoken before the rest has come


class Unspoken(str):
    """What has a meaning but cannot be said, such as a word in another script."""


class Token(NamedTuple):
    said: Word | str  # if no word: one of `PUNCTUATION`, `CUT`, or something `Unspoken`
    cue: Cue
