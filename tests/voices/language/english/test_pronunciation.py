"""The .tsv files are model-written."""

from pathlib import Path

import pytest

from voices.language import words_of
from voices.language.english import heteronyms, lexicon


def cases(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


def bare(text):
    return [" ".join(phone.rstrip("012") for phone in word.phones) for word in words_of(text)]


@pytest.mark.parametrize(("text", "readings"), cases("reading.tsv"))
def test_readings(text, readings):
    assert " ".join(word.text for word in words_of(text)) in readings.split(" | ")


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        *cases("heteronyms.tsv"),
        ("Did she read it?", "R IY D"),
        ("I read it yesterday.", "R EH D"),
        ("She lives in Rome.", "L IH V Z"),
        ("It saved many lives.", "L AY V Z"),
        ("We are close to home.", "K L OW S"),
        ("The shops close at six.", "K L OW Z"),
        ("They present the prize.", "P R IY Z EH N T"),
        ("It was a lovely present.", "P R EH Z AH N T"),
        ("Lead the way.", "L IY D"),
        ("It is a lead pipe.", "L EH D"),
        ("A tear ran down.", "T IH R"),
        ("Don't tear it.", "T EH R"),
        ("We used to go.", "Y UW S T"),
        ("Separate the eggs.", "S EH P ER EY T"),
        ("He wound up the string.", "W AW N D"),
    ],
)
def test_heteronyms(text, sounds):
    assert set(sounds.split(" | ")) & set(bare(text))


def test_every_noun_and_verb_pair_has_two_sounds():
    for word in heteronyms.HETERONYMS - {"read", "used", "lead", "bass", "minute", "wound"}:
        noun, verb = (heteronyms.pronounce([before, word], 1) for before in ("the", "we"))
        assert noun != verb, word


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("waddled", "W AA1 D AH0 L D"),
        ("hummed", "HH AH1 M D"),
        ("houseplants", "HH AW1 S P L AE2 N T S"),
        ("catless", "K AE1 T L AH0 S"),
        ("unmuffled", "AH0 N M AH1 F AH0 L D"),
    ],
)
def test_forms_and_compounds_of_known_words(word, phones):
    assert not lexicon.look_up(word)
    assert " ".join(lexicon.pronunciations(word)[0]) == phones
