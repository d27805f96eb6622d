"""What a voice knows of its language: its phones, and which words are function words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from costs.phones import PAUSE, Phone, PhoneSet
from voices.language import ipa
from voices.language.front_end import Language
from voices.language.utterance import Word, is_nucleus, without_stress

MOST_PHONES = 120  # the unit index grows as the cube of this
# A phone is left out if it is both this rare and has so few examples, as a sound in foreign names
# may be. A similar phone with many examples will speak better.
_RAREST, _ENOUGH_EXAMPLES = 1 / 5000, 12
CONTENT_WORD, OTHER_FUNCTION_WORD = range(2)  # word classes; each higher one holds a single word
_MOST_FUNCTION_WORDS = 80
_OWN_CLASSES = 34  # the commonest so many get a class each
_FEWEST_USES, _MOST_SYLLABLES = 8, 2  # of a function word
# Like sounds stand together: when a context is rare, the search looks to its neighbours.
_MANNERS = "stop affricate fricative nasal aspirate glide high mid low liquid".split()
_PLACES = "lips teeth ridge side curled palate front centre back velum uvula throat".split()


@dataclass(frozen=True, eq=False)
class Inventory:
    language: Language
    phones: PhoneSet
    word_classes: Mapping[str, int]  # of the function words

    @classmethod
    def learn(cls, language: Language, words: Iterable[Word] = ()) -> Self:
        """Find the phones and function words in a corpus, unless the language has fixed ones."""
        spoken = [word for word in words if word.text]
        counts = Counter(without_stress(phone) for word in spoken for phone in word.phones)
        fewest = min(_RAREST * counts.total(), _ENOUGH_EXAMPLES)
        names = [name for name, count in counts.most_common(MOST_PHONES - 1) if count >= fewest]
        phones = sorted(map(language.phone, names), key=_place_in_order)
        return cls.of(language, phones, _function_words(spoken))

    @classmethod
    def of(
        cls, language: Language, phones: Iterable[Phone], word_classes: Mapping[str, int]
    ) -> Self:
        """Use these phones and classes, unless the language has fixed ones. The pause is added."""
        return cls(
            language,
            language.phone_set or PhoneSet([PAUSE, *phones]),
            word_classes if language.word_classes is None else language.word_classes,
        )

    def phone_id(self, name: str) -> int:
        """Return the id of a word's phone or, if the voice lacks it, that of the most alike."""
        if (found := self.phones.ids.get(name)) is not None:
            return found
        wanted = self.language.phone(without_stress(name))
        return min(range(1, len(self.phones)), key=lambda i: ipa.distance(wanted, self.phones[i]))

    @cached_property
    def class_count(self) -> int:
        return max(self.word_classes.values(), default=OTHER_FUNCTION_WORD) + 1


def _place_in_order(phone: Phone) -> tuple[int, int, str, str]:
    place = _PLACES.index(phone.place) if phone.place in _PLACES else len(_PLACES)
    return _MANNERS.index(phone.manner), place, phone.ipa, phone.name


def _function_words(words: list[Word]) -> dict[str, int]:
    """In any language, the commonest short words are nearly all function words."""
    short = (word.text for word in words if sum(map(is_nucleus, word.phones)) <= _MOST_SYLLABLES)
    common = Counter(short).most_common(_MOST_FUNCTION_WORDS)
    return {
        word: rank + 2 if rank < _OWN_CLASSES else OTHER_FUNCTION_WORD
        for rank, (word, uses) in enumerate(common)
        if uses >= _FEWEST_USES
    }
