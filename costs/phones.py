"""Phones by how they are made. Which phones there are is a matter for each language and voice."""

from collections.abc import Iterable, Mapping
from typing import Self

#: The manners in each broad class. The more sonorous come first: joins are easier to hear in them.
CLASSES = {
    "vowel": ("high", "mid", "low"),
    "approximant": ("glide", "liquid"),
    "nasal": ("nasal",),
    "fricative": ("affricate", "fricative", "aspirate"),
    "stop": ("stop",),
    "pause": ("pause",),
}
_CLASS_OF_MANNER = {manner: name for name, manners in CLASSES.items() for manner in manners}


class Phone(str):
    """A phone's name, which also tells its articulatory features.

    >>> phone = Phone("mʲ", "nasal", "lips", voiced=True, ipa="m")
    >>> phone == "mʲ", phone.broad_class
    (True, 'nasal')
    """

    manner: str  # for a vowel, its height
    place: str  # for a diphthong, where it starts
    voiced: bool
    ipa: str  # its letters in the IPA, without marks for length and the like
    broad_class: str  # one of `CLASSES`

    def __new__(cls, name: str, manner: str, place: str, voiced: bool, ipa: str) -> Self:
        phone = super().__new__(cls, name)
        phone.manner, phone.place, phone.voiced, phone.ipa = manner, place, voiced, ipa
        phone.broad_class = _CLASS_OF_MANNER[manner]
        return phone

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Phone, (self.name, self.manner, self.place, self.voiced, self.ipa)

    @property
    def name(self) -> str:
        return str(self)


PAUSE = Phone("PAU", "pause", "none", voiced=False, ipa="")
PAUSE_ID = 0  # in every phone set


class PhoneSet(tuple[Phone, ...]):
    """A voice's phones, the pause first. A phone's *id*, which arrays hold, is its index here."""

    #: The id of each name, and of each vowel with a stress digit.
    ids: dict[str, int]

    def __new__(cls, phones: Iterable[Phone], aliases: Mapping[str, str] = {}) -> Self:
        self = super().__new__(cls, phones)
        self.ids = {phone.name: i for i, phone in enumerate(self)}
        vowels = [phone for phone in self if phone.broad_class == "vowel"]
        self.ids |= {vowel + digit: self.ids[vowel] for vowel in vowels for digit in "012"}
        self.ids |= {alias: self.ids[name] for alias, name in aliases.items()}
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return PhoneSet, (tuple(self),), vars(self)

    @property
    def manners(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(phone.manner for phone in self))

    @property
    def places(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(phone.place for phone in self))

    def of_class(self, *broad_classes: str) -> list[int]:
        """Return the ids of the phones in some of `CLASSES`."""
        return [i for i, phone in enumerate(self) if phone.broad_class in broad_classes]


def difference(one: Phone, other: Phone) -> float:
    """Return how unlike two phones are, from 0 (the same) to 1."""
    if one.ipa == other.ipa:  # they differ at most in length, tone or the like
        return 0.1 * (one != other)
    return (
        0.3
        + 0.2 * (one.manner != other.manner)
        + 0.25 * (one.place != other.place)
        + 0.1 * (one.voiced != other.voiced)
        + 0.15 * ((one.broad_class == "vowel") != (other.broad_class == "vowel"))
    )
