"""US English as a `Language`."""

import re
from collections.abc import Iterator
from types import MappingProxyType

from costs.phones import Phone
from voices.language.english import alphabets, lexicon, neighbours, phrasing, scanning
from voices.language.english.function_words import WORD_CLASSES
from voices.language.english.lexicon_lines import arpabet_entry
from voices.language.english.phones import ONSET_CLUSTERS, PHONE_IDS, PHONES
from voices.language.english.say_as import say_as
from voices.language.english.tables import table
from voices.language.english.tokens.words import plain_letters
from voices.language.front_end import Language, UserLexicon
from voices.language.lexicon_file import Entry
from voices.language.text.token import Token
from voices.language.utterance import Pronunciation, Word

_ARPABETS = ("arpabet", "x-arpabet", "cmu-arpabet", "x-cmu-arpabet", "cmu", "x-cmu")
_ALPHABETS = dict.fromkeys(_ARPABETS, alphabets.from_arpabet)
_ALPHABETS |= {"ipa": alphabets.from_ipa, "sapi": alphabets.from_sapi}
_IPA_SIGN = re.compile("[æðθŋ\\u0250-\\u02ff]")


class English(Language):
    """Reads by rules and CMUdict, into ARPAbet."""

    front_end = "en"
    name = "English"
    tag = "en-US"
    phone_set = PHONES
    word_classes = WORD_CLASSES
    # Festival's phone set has a few that ARPAbet in CMUdict lacks.
    label_aliases = MappingProxyType(
        table("AX = AH0, AXR = ER0, IX = IH0, DX = D, HV = HH, NX EN = N, EL = L, EM = M")
    )

    def scan(
        self, text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
    ) -> Iterator[Token]:
        return scanning.scan(text, user_lexicon, position, offset)

    def in_context(self, sentence: list[Word], written: list[str]) -> list[Word]:
        return neighbours.in_context(sentence, written)

    def with_breaks(self, sentence: list[Word]) -> list[Word]:
        return phrasing.with_breaks(sentence)

    def rises(self, question: list[Word]) -> bool:
        return phrasing.rises(question)

    def say_as(
        self, kind: str, order: str, text: str, user_lexicon: UserLexicon
    ) -> list[Word | str] | None:
        return say_as(kind, order, text, user_lexicon)

    def phones_from(self, written: str, alphabet: str = "") -> Pronunciation:
        alphabet = alphabet or ("ipa" if _IPA_SIGN.search(written) else "arpabet")
        if alphabet not in _ALPHABETS:
            raise ValueError(
                f"the alphabet must be ipa, x-sampa, x-arpabet or sapi, not {alphabet[:30]!r}"
            )
        return _ALPHABETS[alphabet](written)

    def entry(self, line: str) -> Entry:
        try:
            return arpabet_entry(line)
        except ValueError:
            if _IPA_SIGN.search(line):
                return super().entry(line)
            raise

    def spelling(self, written: str) -> str:
        return " ".join(plain_letters(written).split())

    def knows(self, word: str) -> bool:
        return bool(lexicon.look_up(word))

    def phone(self, name: str) -> Phone:
        if name not in PHONE_IDS:
            raise ValueError(f"{name!r} is not an ARPAbet phone")
        return PHONES[PHONE_IDS[name]]

    def is_onset(self, consonants: Pronunciation) -> bool:
        return consonants in ONSET_CLUSTERS if len(consonants) > 1 else consonants != ("NG",)

    def pronunciations(self, word: Word) -> tuple[Pronunciation, ...]:
        others = () if word.fixed else lexicon.pronunciations(word.text)
        return tuple(dict.fromkeys((word.phones, *others)))
