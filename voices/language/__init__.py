"""The US English front end: text to words, phones and their contexts."""

from voices.language.reading import read, words_of
from voices.language.utterance import Word

__all__ = ["Word", "read", "words_of"]
