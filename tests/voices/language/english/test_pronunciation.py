"""The .tsv files are model-written."""

from pathlib import Path

import pytest

from recipes.homographs import marked_sentences
from voices.language import words_of
from voices.language.english import lexicon, word_classes
from voices.language.english.homographs import homographs, senses
from voices.language.english.phones import PHONE_IDS, is_vowel
from voices.language.english.sorted_lines import entries


def cases(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


def sound(text, word):
    return next(said.phones for said in words_of(text) if said.text == word)


@pytest.mark.parametrize(("text", "readings"), cases("reading.tsv"))
def test_readings(text, readings):
    assert " ".join(word.text for word in words_of(text)) in readings.split(" | ")


def test_most_homographs_in_everyday_sentences_are_right():
    marked = list(marked_sentences(Path(__file__).parent / "homographs.txt"))
    wrong = [text for text, word, n in marked if sound(text, word) != senses(word)[n].phones]
    assert len(wrong) <= 0.05 * len(marked), wrong


@pytest.mark.parametrize(
    ("text", "word", "phones"),
    [
        ("We used to go.", "used", "Y UW1 S T"),
        ("My dad used to sing.", "used", "Y UW1 S T"),
        ("I am used to the cold.", "used", "Y UW1 S T"),
        ("It is used to cut wood.", "used", "Y UW1 Z D"),
        ("It is a tool used to cut wood.", "used", "Y UW1 Z D"),
        ("We résumé it.", "resume", "R EH1 Z AH0 M EY2"),
        ("A glass of rose\u0301.", "rose", "R OW0 Z EY1"),
        ("Your PIN is invalid.", "invalid", "IH2 N V AE1 L IH0 D"),
        ("2. Combine rice and beans.", "combine", "K AH0 M B AY1 N"),
        ("The one youve read.", "read", "R EH1 D"),
        ("It wasnt me.", "wasnt", "W AA1 Z AH0 N T"),
        ("Tanzania's coast.", "tanzania's", "T AE2 N Z AH0 N IY1 AH0 Z"),
        ("A slab of concrete.", "concrete", "K AA1 N K R IY0 T"),
    ],
)
def test_sounds_in_a_sentence(text, word, phones):
    assert " ".join(sound(text, word)) == phones


def test_each_homograph_has_two_sounds_of_known_phones():
    for word in homographs():
        one, other = senses(word)
        assert one.phones != other.phones
        assert {*one.phones, *other.phones} <= PHONE_IDS.keys()


@pytest.mark.parametrize("path", [lexicon.ADDITIONS, lexicon.NAMES, word_classes.TABLE])
def test_bisection_finds_every_line(path):
    for word, *fields in map(str.split, path.read_text().splitlines()):
        assert entries(path, word) == (tuple(fields),)


@pytest.mark.parametrize("path", [lexicon.ADDITIONS, lexicon.NAMES])
def test_each_addition_has_known_phones_and_a_main_stress(path):
    for word, *phones in map(str.split, path.read_text().splitlines()):
        assert set(phones) <= PHONE_IDS.keys()
        assert "1" in "".join(phones) or not any(map(is_vowel, phones)), word


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("waddled", "W AA1 D AH0 L D"),
        ("hummed", "HH AH1 M D"),
        ("houseplants", "HH AW1 S P L AE2 N T S"),
        ("catless", "K AE1 T L AH0 S"),
        ("swipeable", "S W AY1 P AH0 B AH0 L"),
        ("robotically", "R OW2 B AA1 T IH0 K L IY0"),
        ("retweeted", "R IY0 T W IY1 T IH0 D"),
        ("colourised", "K AH1 L ER0 AY2 Z D"),
        ("vapour", "V EY1 P ER0"),
        ("toolchains", "T UW1 L CH EY2 N Z"),
        ("xterm", "EH1 K S T ER2 M"),
        ("labelling", "L EY1 B AH0 L IH0 NG"),
        ("publicised", "P AH1 B L IH0 S AY2 Z D"),
        ("wriggling", "R IH1 G L IH0 NG"),
        ("smokin", "S M OW1 K IH0 N"),
        ("oxfordshire", "AA1 K S F ER0 D SH ER0"),
        ("subtree", "S AH1 B T R IY2"),
        ("airshow", "EH1 R SH OW2"),
        ("windproof", "W IH1 N D P R UW2 F"),
        ("eclecticism", "IH0 K L EH1 K T IH0 S IH2 Z AH0 M"),
        ("worht", "W ER1 TH"),
        ("unmuffled", "AH0 N M AH1 F AH0 L D"),
    ],
)
def test_forms_and_compounds_of_known_words(word, phones):
    assert not lexicon.look_up(word)
    assert " ".join(lexicon.pronunciations(word)[0]) == phones


@pytest.mark.parametrize(
    ("typed", "meant"), [("sooooo", "so"), ("coooool", "cool"), ("pleeease", "please")]
)
def test_a_word_with_drawn_out_letters_is_the_word(typed, meant):
    assert lexicon.pronunciations(typed)[0] == lexicon.pronunciations(meant)[0]
