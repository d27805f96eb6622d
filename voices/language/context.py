"""Each phone's place in its syllable, word and phrase, as small whole numbers.

Recordings and new sentences are described by this one function, so that they can be compared.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.phones import PAUSE
from voices.language.inventory import CONTENT_WORD, Inventory
from voices.language.text.token import SENTENCE_ENDS
from voices.language.utterance import PUNCTUATION, Pronunciation, Word, is_nucleus

FALLING_QUESTION = len(PUNCTUATION)  # a value of phrase_end, where "?" is a rising question
MAIN_STRESS = 1
_NO_STRESS = 3  # the stress of a pause, and of what lies beyond the sentence
ONSET, VOWEL, CODA = range(3)  # places in a syllable
_CONTENT, _FUNCTION, _PAUSE = range(3)  # a word's weight in its sentence

#: The columns of a context, and how many values each takes. A larger count is stored as the last
#: value. Where that number depends on the voice, a name stands here for `feature_sizes` to fill in.
FEATURES: dict[str, int | str] = {
    "phone": "phones",
    "place_in_syllable": 3,  # onset, vowel, coda
    "syllable_vowel": "phones",
    "phones_before_in_word": 3,
    "phones_after_in_word": 4,
    "stress": 4,
    "syllables_before_in_word": 3,
    "syllables_after_in_word": 4,
    "word_class": "word classes",
    "previous_word_weight": 3,  # content, function, pause
    "next_word_weight": 3,
    "previous_stress": 4,
    "next_stress": 4,
    "syllables_before_in_phrase": 8,
    "syllables_after_in_phrase": 8,
    "words_after_in_phrase": 5,
    "phrase_end": len(PUNCTUATION) + 1,
    "first_phrase": 2,
    "tenth_of_sentence": 10,
    **{
        f"{neighbour}_{trait}": size
        for neighbour in ("previous", "next", "second_previous", "second_next")
        for trait, size in (("phone", "phones"), ("manner", "manners"), ("place", "places"))
    },
}
COLUMN = {name: i for i, name in enumerate(FEATURES)}
# The columns come in three groups: a phone's own, those of its syllable, and its neighbours'.
_SYLLABLE = COLUMN["stress"]
_NEIGHBOURS = COLUMN["previous_phone"]
_BYTE = 255
_NEIGHBOUR_STEPS = (-1, 1, -2, 2)  # in the order of their columns


class _WordShape(NamedTuple):
    """What follows from a word's phones alone."""

    phone_rows: bytes  # the columns before "stress", row after row
    syllable_sizes: list[int]  # in phones
    stresses: list[int]  # of the syllables


@lru_cache(maxsize=16)
def feature_sizes(inventory: Inventory) -> tuple[int, ...]:
    """Return how many values each of `FEATURES` takes in a voice."""
    phones = inventory.phones
    counts = {
        "phones": len(phones),
        "manners": len(phones.manners),
        "places": len(phones.places),
        "word classes": inventory.class_count,
    }
    return tuple(counts[size] if isinstance(size, str) else size for size in FEATURES.values())


def contexts(words: list[Word], inventory: Inventory) -> Array:
    """Return a (phones, len(FEATURES)) uint8 array for words that start and end with a pause.

    >>> from voices.language import find_language, words_of
    >>> from voices.language.utterance import with_pauses
    >>> table = contexts(with_pauses(words_of("Cat.")), Inventory.learn(find_language("en")))
    >>> table[1:-1, COLUMN["place_in_syllable"]].tolist()  # onset, vowel, coda
    [0, 1, 2]
    """
    shapes = [_word_shape(word.phones, inventory) for word in words]
    rows = b"".join([shape.phone_rows for shape in shapes])
    own = np.frombuffer(rows, np.uint8).reshape(-1, _SYLLABLE)
    sizes = [size for shape in shapes for size in shape.syllable_sizes]
    by_syllable = _syllable_rows(words, [shape.stresses for shape in shapes], inventory)

    table = np.empty((len(own), len(FEATURES)), np.uint8)
    largest = _largest(inventory)
    table[:, :_SYLLABLE] = np.minimum(own, largest[:_SYLLABLE])
    capped = np.minimum(
        np.array(by_syllable).reshape(len(sizes), -1), largest[_SYLLABLE:_NEIGHBOURS]
    )
    table[:, _SYLLABLE:_NEIGHBOURS] = capped.repeat(sizes, axis=0)
    places = np.arange(len(own))[:, None] + _NEIGHBOUR_STEPS
    neighbours = own[:, COLUMN["phone"]].take(places, mode="clip")
    table[:, _NEIGHBOURS:] = _traits(inventory).take(neighbours, 0).reshape(len(own), -1)
    return table


@lru_cache(maxsize=16)
def _largest(inventory: Inventory) -> Array:
    return np.array(feature_sizes(inventory)) - 1


@lru_cache(maxsize=16)
def _traits(inventory: Inventory) -> Array:
    """Return each phone's id, manner and place, as a neighbour's columns hold them."""
    manners, places = inventory.phones.manners, inventory.phones.places
    rows = [
        (i, manners.index(p.manner), places.index(p.place)) for i, p in enumerate(inventory.phones)
    ]
    return np.array(rows, np.uint8)


@lru_cache(maxsize=20_000)
def _word_shape(phones: Pronunciation, inventory: Inventory) -> _WordShape:
    rows, stresses = bytearray(), []
    parts = inventory.language.syllables(phones)
    before, last = 0, len(phones) - 1
    for part in parts:
        nuclei = [*map(is_nucleus, part)]
        peak = nuclei.index(True) if True in nuclei else 0
        stresses.append(int(part[peak][-1]) if nuclei[peak] else 0)
        ids = [*map(inventory.phone_id, part)]
        for i, phone in enumerate(ids):
            place = ONSET if i < peak else VOWEL if i == peak else CODA
            rows.extend((phone, place, ids[peak], min(before, _BYTE), min(last - before, _BYTE)))
            before += 1
    stresses = [_NO_STRESS] if phones == (PAUSE,) else stresses
    return _WordShape(bytes(rows), [*map(len, parts)], stresses)


def _syllable_rows(words: list[Word], stresses: list[list[int]], inventory: Inventory) -> list[int]:
    """Return the columns from "stress" to "tenth_of_sentence", for one syllable after another."""
    # Each list ends with a pause's value, which is also what the index -1 finds before the start.
    weights = [*(_weight(word, inventory) for word in words), _PAUSE]
    every_stress = [*(stress for word in stresses for stress in word), _NO_STRESS]
    sentence_length = len(every_stress) - 1
    rows: list[int] = []
    syllable = 0
    for phrase in _phrases(words):
        phrase_start = syllable
        phrase_last = phrase_start + sum(len(stresses[word]) for word in phrase) - 1
        phrase_end = _phrase_end(words, phrase, inventory)
        is_first_phrase = phrase_start <= 1  # only the opening pause is before it
        for word in phrase:
            word_class = inventory.word_classes.get(words[word].text, CONTENT_WORD)
            for in_word, stress in enumerate(stresses[word]):
                rows += (
                    stress,
                    in_word,  # syllables_before_in_word
                    len(stresses[word]) - 1 - in_word,  # syllables_after_in_word
                    word_class,
                    weights[word - 1],  # previous_word_weight
                    weights[word + 1],  # next_word_weight
                    every_stress[syllable - 1],  # previous_stress
                    every_stress[syllable + 1],  # next_stress
                    syllable - phrase_start,  # syllables_before_in_phrase
                    phrase_last - syllable,  # syllables_after_in_phrase
                    phrase[-1] - word,  # words_after_in_phrase
                    phrase_end,
                    int(is_first_phrase),
                    10 * syllable // sentence_length,  # tenth_of_sentence
                )
                syllable += 1
    return rows


def _weight(word: Word, inventory: Inventory) -> int:
    if not word.text:
        return _PAUSE
    return _FUNCTION if word.text in inventory.word_classes else _CONTENT


def _phrases(words: list[Word]) -> list[range]:
    """Split at punctuation and pauses; a pause is a phrase by itself."""
    phrases, start = [], 0
    for i, word in enumerate(words):
        if word.punctuation or not word.text or not words[i + 1].text:
            phrases.append(range(start, i + 1))
            start = i + 1
    return phrases


def _phrase_end(words: list[Word], phrase: range, inventory: Inventory) -> int:
    """Return the value for the mark that ends a phrase. A pause takes the mark before it."""
    last = phrase[-1] if words[phrase[-1]].text else max(phrase[-1] - 1, 0)
    mark = words[last].punctuation
    if mark != "?":
        return PUNCTUATION.index(mark)
    if (rises := words[last].rises) is None:
        rises = inventory.language.rises(_sentence_to(words, last))
    return PUNCTUATION.index(mark) if rises else FALLING_QUESTION


def _sentence_to(words: list[Word], last: int) -> list[Word]:
    """Return the spoken words of the sentence that ends at `last`. A recording may have several."""
    ends = [i + 1 for i in range(last) if words[i].punctuation in SENTENCE_ENDS]
    return [word for word in words[max(ends, default=0) : last + 1] if word.text]
