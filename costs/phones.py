"""The phone set: ARPAbet, with schwa (AH0) as a phone of its own, and a pause."""

from typing import NamedTuple

PAUSE = "PAU"
SCHWA = "AX"

#: The manners in each broad class. The most sonorous class, where joins are easiest to hear, leads.
CLASSES = {
    "vowel": ("high", "mid", "low"),
    "approximant": ("glide", "liquid"),
    "nasal": ("nasal",),
    "fricative": ("affricate", "fricative", "aspirate"),
    "stop": ("stop",),
    "pause": ("pause",),
}


class Phone(NamedTuple):
    name: str
    manner: str  # for a vowel, its height
    place: str  # for a diphthong, where it starts
    voiced: bool


def _phones(manner: str, **places: str) -> list[Phone]:
    unvoiced = "P T K CH F TH S SH HH PAU".split()
    return [Phone(name, manner, place, name not in unvoiced) for name, place in places.items()]


# Like sounds stand together: when a context is rare, the search looks to its neighbours here.
PHONES = (
    *_phones("pause", PAU="none"),
    *_phones("stop", P="lips", B="lips", K="velum", G="velum", T="ridge", D="ridge"),
    *_phones("affricate", JH="palate", CH="palate"),
    *_phones("fricative", SH="palate", ZH="palate", S="ridge", Z="ridge"),
    *_phones("fricative", TH="teeth", DH="teeth", F="lips", V="lips"),
    *_phones("nasal", M="lips", N="ridge", NG="velum"),
    *_phones("aspirate", HH="none"),
    *_phones("glide", Y="front"),
    *_phones("high", IY="front", IH="front"),
    *_phones("mid", EY="front", EH="front", AX="centre", AH="centre"),
    *_phones("low", AE="front", AW="centre", AY="centre", AA="back"),
    *_phones("mid", AO="back", OY="back", OW="back"),
    *_phones("high", UH="back", UW="back"),
    *_phones("glide", W="back"),
    *_phones("liquid", L="side", R="curled"),
    *_phones("mid", ER="curled"),
)
MANNERS = tuple(dict.fromkeys(phone.manner for phone in PHONES))
PLACES = tuple(dict.fromkeys(phone.place for phone in PHONES))
#: Each phone's broad class, in the order of `CLASSES`.
CLASS_OF = {
    phone.name: name
    for name, manners in CLASSES.items()
    for phone in sorted(PHONES)
    if phone.manner in manners
}
VOWELS = frozenset(phone for phone, name in CLASS_OF.items() if name == "vowel")

#: The place in `PHONES` of each name, and of each vowel with a stress digit.
PHONE_IDS = {phone.name: i for i, phone in enumerate(PHONES)}
PHONE_IDS |= {vowel + digit: PHONE_IDS[vowel] for vowel in VOWELS for digit in "012"}
PHONE_IDS["AH0"] = PHONE_IDS[SCHWA]
PAUSE_ID = PHONE_IDS[PAUSE]


def is_vowel(phone: str) -> bool:
    return without_stress(phone) in VOWELS


def without_stress(phone: str) -> str:
    return phone.rstrip("012")


def difference(one: Phone, other: Phone) -> float:
    """Return how unlike two phones are, from 0 (the same) to 1."""
    return (
        0.3 * (one != other)
        + 0.2 * (one.manner != other.manner)
        + 0.25 * (one.place != other.place)
        + 0.1 * (one.voiced != other.voiced)
        + 0.15 * ((one.name in VOWELS) != (other.name in VOWELS))
    )
