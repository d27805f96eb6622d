"""Letters as phones, for a language that has no other front end.

A voice learns from its corpus how each letter sounds in its context. A letter's features are only
guessed, from the Latin letters that would transcribe it.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from anyascii import anyascii

from costs.phones import Phone
from voices.language import ipa
from voices.language.phonemizer import Phonemizer
from voices.language.text.stress_marks import has_breve
from voices.language.utterance import Pronunciation, with_main_stress

_DIGRAPHS = {"shch": "ʃ", "sh": "ʃ", "zh": "ʒ", "ch": "tʃ", "kh": "x", "th": "θ", "ng": "ŋ"}


class Letters(Phonemizer):
    """Stresses each word's first vowel. Numbers are said only where CLDR spells them."""

    front_end = "letters"
    version = "letters as phones"
    largest_number = -1

    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        parts = ([self._spelled(part) for part in word.split()] for word in words)
        return [tuple(chain(*own)) for own in parts]  # a number may be several words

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
        letters: list[str] = []
        for character in unicodedata.normalize("NFC", word.lower()):
            kind, latin = unicodedata.category(character), anyascii(character)
            if kind in ("Ll", "Lo", "Mc", "Mn") and latin:
                letters.append(character)
            elif kind == "Mn" and letters:  # an accent, such as a tone's, makes another letter
                letters[-1] += character
        vowels = {letter for letter in letters if _describe(letter).broad_class == "vowel"}
        return with_main_stress(
            [letter + "0" if letter in vowels else letter for letter in letters]
        )


@lru_cache(maxsize=4096)
def _describe(name: str) -> Phone:
    latin = re.sub("[^a-z]", "", anyascii(name).lower())
    if ipa.only_symbols(name):  # as all the Latin letters are
        like = ipa.describe(name)
    elif latin == "y" and not has_breve(name):
        like = ipa.describe("ɨ")
    else:  # a letter for a whole syllable counts as its vowel, and a sign with no sound as a glide
        like = ipa.describe(_DIGRAPHS.get(latin) or latin.replace("y", "j") or "j")
    return Phone(name, like.manner, like.place, like.voiced, like.ipa)
