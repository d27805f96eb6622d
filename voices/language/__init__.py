"""Front ends: text to words, phones and their contexts.

A `Language` scans text into tokens, `text` gathers those into sentences of `Word`s, and `context`
describes each phone's place for the search. `english`, `espeak` and `letters` are the built-in
front ends. `documents` and `ssml` take markup apart before any of them sees the text.
"""

from voices.language.front_end import Language
from voices.language.languages import find_language
from voices.language.text.reading import read, words_of
from voices.language.utterance import Word

__all__ = ["Language", "Word", "find_language", "read", "words_of"]
