"""US English as a `Language`."""

import re
from types import MappingProxyType

from costs.phones import Phone
from voices.language.english import alphabets, lexicon, neighbours, phrasing, scanning
from voices.language.english.phones import ONSET_CLUSTERS, PHONE_IDS, PHONES
from voices.language.english.say_as import say_as
from voices.language.english.tables import table
from voices.language.english.tokens.words import plain_letters
from voices.language.front_end import Language
from voices.language.lexicon_file import Entry
from voices.language.utterance import Pronunciation, Word

_ARPABETS = ("arpabet", "x-arpabet", "cmu-arpabet", "x-cmu-arpabet", "cmu", "x-cmu")
_ALPHABETS = dict.fromkeys(_ARPABETS, alphabets.from_arpabet)
_ALPHABETS |= {"ipa": alphabets.from_ipa, "sapi": alphabets.from_sapi}
_IPA_SIGN = re.compile("[æðθŋ\\u0250-\\u02ff]")

# Function words. Each of the commonest is said in its own way, so has a class. The rest share one.
_COMMONEST = (
    "the a of to and in is was it that for on with as at i you he she we they his her are be by"
    " but or from had has have not an"
).split()
_OTHERS = (
    "am been were do does did will would shall should can could may might must me him us them my"
    " your its our their there than if so nor into onto upon it's i'm i'll i've i'd we'll we're"
    " you're they're he's she's that's there's who whom which when while some"
).split()
#: A change to these makes every English voice learn its target model again.
WORD_CLASSES = dict.fromkeys(_OTHERS, 1) | {word: i for i, word in enumerate(_COMMONEST, start=2)}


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

    scan = staticmethod(scanning.scan)
    in_context = staticmethod(neighbours.in_context)
    with_breaks = staticmethod(phrasing.with_breaks)
    rises = staticmethod(phrasing.rises)
    say_as = staticmethod(say_as)

    def phones_from(self, written: str, alphabet: str = "") -> Pronunciation:
        alphabet = alphabet or ("ipa" if _IPA_SIGN.search(written) else "arpabet")
        if alphabet not in _ALPHABETS:
            raise ValueError(
                f"the alphabet must be ipa, x-sampa, x-arpabet or sapi, not {alphabet[:30]!r}"
            )
        return _ALPHABETS[alphabet](written)

    def entry(self, line: str) -> Entry:
        try:
            return alphabets.arpabet_entry(line)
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
