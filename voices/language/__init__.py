"""The US English front end: text to words, phones and their contexts."""

from voices.language.reading import read
from voices.language.utterance import Word

__all__ = ["Word", "read"]
