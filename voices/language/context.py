"""Each phone's place in its syllable, word and phrase, as small whole numbers.

Recordings and new sentences are described by this one function, so that they can be compared.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from costs.kernel import Array
from costs.phones import MANNERS, PAUSE, PHONE_IDS, PHONES, PLACES, is_vowel
from voices.language.english.syllables import syllables
from voices.language.utterance import PUNCTUATION, Word

# The commonest function words each have a sound of their own; the others share a class.
_COMMONEST = (
    "the a of to and in is was it that for on with as at i you he she we they his her are be by"
    " but or from had has have not an"
).split()
_OTHER_FUNCTION_WORDS = (
    "am been were do does did will would shall should can could may might must me him us them my"
    " your its our their there than if so nor into onto upon it's i'm i'll i've i'd we'll we're"
    " you're they're he's she's that's there's who whom which when while some"
).split()
CONTENT_WORD, _OTHER_FUNCTION_WORD = range(2)
WORD_CLASSES = dict.fromkeys(_OTHER_FUNCTION_WORDS, _OTHER_FUNCTION_WORD)
WORD_CLASSES |= {word: i for i, word in enumerate(_COMMONEST, start=2)}
FUNCTION_WORDS = frozenset(WORD_CLASSES)
QUESTION_WORDS = frozenset("who whom whose what when where which why how".split())
_WH_QUESTION = len(PUNCTUATION)  # it falls, where other questions rise
MAIN_STRESS = 1
_NO_STRESS = 3  # of a pause, or beyond one
ONSET, VOWEL, CODA = range(3)  # places in a syllable
_CONTENT, _FUNCTION, _PAUSE = range(3)  # weights of words

#: The columns of a context, and how many values each takes. Counts stop at the last value.
FEATURES = {
    "phone": len(PHONES),
    "place_in_syllable": 3,  # onset, vowel, coda
    "syllable_vowel": len(PHONES),
    "phones_before_in_word": 3,
    "phones_after_in_word": 4,
    "stress": 4,
    "syllables_before_in_word": 3,
    "syllables_after_in_word": 4,
    "word_class": len(_COMMONEST) + 2,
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
        for trait, size in (
            ("phone", len(PHONES)),
            ("manner", len(MANNERS)),
            ("place", len(PLACES)),
        )
    },
}
COLUMN = {name: i for i, name in enumerate(FEATURES)}
_TRAITS = np.array(
    [(i, MANNERS.index(p.manner), PLACES.index(p.place)) for i, p in enumerate(PHONES)], np.uint8
)
_LARGEST = np.array(list(FEATURES.values())) - 1
_WITHIN_SYLLABLE = COLUMN["stress"]
_NEIGHBOURS = COLUMN["previous_phone"]
_NEIGHBOUR_STEPS = (-1, 1, -2, 2)  # in the order of their columns


class _WordShape(NamedTuple):
    """What follows from a word's phones alone."""

    phone_rows: Array  # the columns before "stress"
    syllable_sizes: list[int]  # in phones
    stresses: list[int]  # of the syllables


def contexts(words: list[Word]) -> Array:
    """Return a (phones, len(FEATURES)) uint8 array for words that start and end with a pause.

    >>> from voices.language.utterance import PAUSE_WORD
    >>> table = contexts([PAUSE_WORD, Word("cat", ("K", "AE1", "T"), "."), PAUSE_WORD])
    >>> table[1:-1, COLUMN["place_in_syllable"]].tolist()  # onset, vowel, coda
    [0, 1, 2]
    """
    shapes = [_word_shape(word.phones) for word in words]
    own = np.concatenate([shape.phone_rows for shape in shapes])
    sizes = [size for shape in shapes for size in shape.syllable_sizes]
    shared = _syllable_rows(words, [shape.stresses for shape in shapes])

    table = np.empty((len(own), len(FEATURES)), np.uint8)
    table[:, :_WITHIN_SYLLABLE] = own
    table[:, _WITHIN_SYLLABLE:_NEIGHBOURS] = np.minimum(
        shared, _LARGEST[_WITHIN_SYLLABLE:_NEIGHBOURS]
    ).repeat(sizes, axis=0)
    places = np.arange(len(own))[:, None] + _NEIGHBOUR_STEPS
    neighbours = own[:, COLUMN["phone"]].take(places, mode="clip")
    table[:, _NEIGHBOURS:] = _TRAITS[neighbours].reshape(len(own), -1)
    return table


@lru_cache(maxsize=20_000)
def _word_shape(phones: tuple[str, ...]) -> _WordShape:
    rows: list[tuple[int, ...]] = []
    stresses = []
    parts = syllables(phones)
    for part in parts:
        peak = next((i for i, phone in enumerate(part) if is_vowel(phone)), 0)
        stresses.append(int(part[peak][-1]) if is_vowel(part[peak]) else 0)
        for i, phone in enumerate(part):
            place = ONSET if i < peak else VOWEL if i == peak else CODA
            before, after = len(rows), len(phones) - 1 - len(rows)
            rows.append((PHONE_IDS[phone], place, PHONE_IDS[part[peak]], before, after))
    table = np.minimum(rows, _LARGEST[:_WITHIN_SYLLABLE]).astype(np.uint8)
    return _WordShape(table, [*map(len, parts)], [_NO_STRESS] if phones == (PAUSE,) else stresses)


def _syllable_rows(words: list[Word], stresses: list[list[int]]) -> list[tuple[int, ...]]:
    """Return the columns from "stress" to "tenth_of_sentence", one row per syllable."""
    # Each list ends with a pause's value, which is also what the index -1 finds before the start.
    weights = [*map(_weight, words), _PAUSE]
    every_stress = [*(stress for word in stresses for stress in word), _NO_STRESS]
    sentence_length = len(every_stress) - 1
    rows: list[tuple[int, ...]] = []
    for phrase in _phrases(words):
        phrase_start = len(rows)
        phrase_last = phrase_start + sum(len(stresses[word]) for word in phrase) - 1
        phrase_end = _phrase_end(words, phrase)
        is_first_phrase = phrase_start <= 1  # only the opening pause is before it
        for word in phrase:
            word_class = WORD_CLASSES.get(words[word].text, CONTENT_WORD)
            for in_word, stress in enumerate(stresses[word]):
                syllable = len(rows)
                row = (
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
                rows.append(row)
    return rows


def _weight(word: Word) -> int:
    if not word.text:
        return _PAUSE
    return _FUNCTION if word.text in FUNCTION_WORDS else _CONTENT


def _phrases(words: list[Word]) -> list[range]:
    """Split at punctuation and pauses; a pause is a phrase by itself."""
    phrases, start = [], 0
    for i, word in enumerate(words):
        if word.punctuation or not word.text or not words[i + 1].text:
            phrases.append(range(start, i + 1))
            start = i + 1
    return phrases


def _phrase_end(words: list[Word], phrase: range) -> int:
    """Return the place in `PUNCTUATION` of the mark that ends a phrase, or that a pause follows."""
    last = phrase[-1] if words[phrase[-1]].text else max(phrase[-1] - 1, 0)
    mark = words[last].punctuation
    opening = {words[i].text.partition("'")[0] for i in (1, phrase[0])}
    return _WH_QUESTION if mark == "?" and opening & QUESTION_WORDS else PUNCTUATION.index(mark)
