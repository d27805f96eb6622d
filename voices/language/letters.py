"""Letters as phones, for a language that has no other front end.

A voice learns from its corpus how each letter sounds in its context. A letter's features are only
guessed, from the Latin letters that would transcribe it.
"""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from costs.phones import Phone
from voices.language import ipa
from voices.language.phonemizer import Phonemizer
from voices.language.utterance import Pronunciation

_DIGRAPHS = {"shch": "ʃ", "sh": "ʃ", "zh": "ʒ", "ch": "tʃ", "kh": "x", "th": "θ", "ng": "ŋ"}
_IPA_LETTERS = re.compile("[\u0250-\u02af]")


class Letters(Phonemizer):
    """Stresses each word's first vowel. Digits and signs can be said only by a lexicon."""

    front_end = "letters"

    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        return [self._spelled(word) for word in words]

    def phone(self, name: str) -> Phone:
        return _describe(name)

    def phones_from(self, written: str, alphabet: str = "") -> Pronunciation:
        """A lexicon respells a word in the language's own letters. SSML has IPA."""
        if alphabet:
            return super().phones_from(written, alphabet)
        if not (phones := self._spelled(written)):
            raise ValueError(f"{written!r} must be only letters, which spell the word's sound")
        return phones

    def _spelled(self, word: str) -> Pronunciation:
        if any(character.isnumeric() for character in word):
            return ()
        phones, stress = [], "1"
        for letter in unicodedata.normalize("NFC", word.lower()):
            if unicodedata.category(letter) in ("Ll", "Lo", "Mc", "Mn") and anyascii(letter):
                is_vowel = _describe(letter).broad_class == "vowel"
                phones.append(letter + stress if is_vowel else letter)
                stress = "0" if is_vowel else stress
        return tuple(phones)


@lru_cache(maxsize=4096)
def _describe(name: str) -> Phone:
    latin = anyascii(name).lower()
    if _IPA_LETTERS.search(name) or name.isascii():
        sound = name
    else:  # a letter for a whole syllable counts as its vowel
        sound = _DIGRAPHS.get(latin) or re.sub("[^a-z]", "", latin).replace("y", "j") or "j"
    like = ipa.describe(sound)
    return Phone(name, like.manner, like.place, like.voiced, like.ipa)
