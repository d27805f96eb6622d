from collections import defaultdict

import pytest

from recipes.letter_to_sound import split_words, word_accuracy
from voices.language import find_language
from voices.language.english import lexicon, sorted_lines


def test_bisection_finds_what_reading_the_whole_file_does():
    entries = defaultdict(list)
    for word, *phones in map(str.split, lexicon.CMUDICT.read_text().splitlines()):
        entries[word].append(tuple(phones))
    assert all(
        sorted_lines.entries(lexicon.CMUDICT, word) == (*phones,)
        for word, phones in entries.items()
    )
    assert lexicon.look_up("zzzzq") == []


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("hello", "HH AH0 L OW1"),
        ("trellis's", "T R EH1 L AH0 S IH0 Z"),
        ("turnip's", "T ER1 N AH0 P S"),
        ("walnut's", "W AO1 L N AH2 T S"),
        ("puffin's", "P AH1 F IH2 N Z"),
        ("blick", "B L IH1 K"),
        ("snarb", "S N AA1 R B"),
        ("xkcd", "EH1 K S K EY1 S IY1 D IY1"),
    ],
)
def test_pronounces(word, phones):
    assert " ".join(lexicon.pronunciations(word)[0]) == phones


def test_letter_to_sound_gets_most_held_out_words_right():
    assert word_accuracy(split_words()[1][::4]) > 0.73


@pytest.mark.parametrize(
    "parts",
    [
        "EH1 K . S T R AH0",
        "S IH1 NG . ER0",
        "AE1 T . L AH0 S",
        "K EY1 . AA0 S",
        "HH M",
        "AH0 . P L AY1",
    ],
)
def test_syllables_take_the_longest_onset(parts):
    found = find_language("en").syllables(tuple(parts.replace(".", "").split()))
    assert " . ".join(map(" ".join, found)) == parts
