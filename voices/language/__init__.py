"""Front ends: text to words, phones and their contexts."""

from voices.language.front_end import Language
from voices.language.languages import find_language
from voices.language.text.reading import read, words_of
from voices.language.utterance import Word

__all__ = ["Language", "Word", "find_language", "read", "words_of"]
