"""English's phones: ARPAbet, with schwa (AH0) as a phone of its own."""

import re

from costs.phones import PAUSE, Phone, PhoneSet
from voices.language.utterance import without_stress

SCHWA = "AX"
_UNVOICED = "P T K CH F TH S SH HH".split()


def _phones(manner: str, listed: str) -> list[Phone]:
    return [
        Phone(name, manner, place, name not in _UNVOICED, ipa)
        for name, ipa, place in re.findall(r"(\w+) (\w+) (\w+)", listed)
    ]


# Like sounds stand together: when a context is rare, the search looks to its neighbours here.
PHONES = PhoneSet(
    [
        PAUSE,
        *_phones("stop", "P p lips, B b lips, K k velum, G ɡ velum, T t ridge, D d ridge"),
        *_phones("affricate", "JH dʒ palate, CH tʃ palate"),
        *_phones("fricative", "SH ʃ palate, ZH ʒ palate, S s ridge, Z z ridge"),
        *_phones("fricative", "TH θ teeth, DH ð teeth, F f lips, V v lips"),
        *_phones("nasal", "M m lips, N n ridge, NG ŋ velum"),
        *_phones("aspirate", "HH h none"),
        *_phones("glide", "Y j front"),
        *_phones("high", "IY i front, IH ɪ front"),
        *_phones("mid", "EY eɪ front, EH ɛ front, AX ə centre, AH ʌ centre"),
        *_phones("low", "AE æ front, AW aʊ centre, AY aɪ centre, AA ɑ back"),
        *_phones("mid", "AO ɔ back, OY ɔɪ back, OW oʊ back"),
        *_phones("high", "UH ʊ back, UW u back"),
        *_phones("glide", "W w back"),
        *_phones("liquid", "L l side, R ɹ curled"),
        *_phones("mid", "ER ɚ curled"),
    ],
    aliases={"AH0": SCHWA},
)
VOWELS = frozenset(phone.name for phone in PHONES if phone.broad_class == "vowel")
#: The place in `PHONES` of each name, and of each vowel with a stress digit.
PHONE_IDS = PHONES.ids
_CLUSTERS = (
    "P R, T R, K R, B R, D R, G R, F R, TH R, SH R, P L, K L, B L, G L, F L, S L, T W, K W, D W,"
    " G W, S W, TH W, S P, S T, S K, S M, S N, S F, P Y, B Y, K Y, G Y, F Y, V Y, M Y, HH Y,"
    " S P R, S T R, S K R, S P L, S K W, S P Y, S K Y"
)
#: The runs of consonants that a syllable may start with.
ONSET_CLUSTERS = frozenset(tuple(cluster.split()) for cluster in _CLUSTERS.split(","))


def is_vowel(phone: str) -> bool:
    return without_stress(phone) in VOWELS
