"""names.tsv is model-labelled, and none of its names is in the dictionary."""

from pathlib import Path

import pytest

from recipes.letter_to_sound import split_words
from voices.language.english import letter_to_sound, lexicon
from voices.language.english.origins import by_origin
from voices.language.utterance import is_nucleus


def outline(phones):
    """Keep the consonants, the stressed vowel, and the places of the other vowels."""
    return ["_" if is_nucleus(phone) and phone[-1] != "1" else phone for phone in phones]


def test_origins_get_far_more_names_right_than_the_network_alone():
    rows = (Path(__file__).parent / "names.tsv").read_text().splitlines()
    names = {
        name.lower(): outline(phones.split()) for name, _, phones in (r.split("\t") for r in rows)
    }
    assert not any(map(lexicon.look_up, names))
    alone = sum(outline(letter_to_sound.predict(name)) == names[name] for name in names)
    together = sum(outline(lexicon.pronunciations(name)[0]) == names[name] for name in names)
    assert together > 1.5 * alone


def test_few_words_of_cmudict_are_taken_for_foreign():
    held_out = [word for word in split_words()[1] if word.isalpha()]
    assert sum(bool(by_origin(word)) for word in held_out) < 0.003 * len(held_out)


@pytest.mark.parametrize(
    "word",
    "quanto tanzanite homeware glycerides sarsaparilla biocides tapenades denticles".split(),
)
def test_a_word_that_only_looks_alike_is_left_alone(word):
    assert by_origin(word) is None
