"""The .tsv files are model-written."""

from pathlib import Path

import pytest

from costs.errors import UniselError
from voices.language import heteronyms, lexicon, words_of
from voices.language.user_lexicon import read_lexicon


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


LEXICON = "Nguyen W IH1 N\nC++ S IY1\nk8s K EY1 T S\nread R AY1 D\nzorb Z UW1 B\nfive F AY1 F\n"


@pytest.mark.parametrize(
    "text",
    [
        LEXICON,
        "\ufeff# mine\r\n\r\n" + LEXICON.lower().replace("\n", " # why\r\n"),
        "word,phones\n" + "".join(row.replace(" ", ",", 1) for row in LEXICON.splitlines(True)),
        LEXICON.upper().replace(" ", "\t").replace("1", "") + "READ(2) R EH D",
    ],
)
def test_a_users_lexicon_overrides_everything(tmp_path, text):
    (path := tmp_path / "mine.txt").write_bytes(text.encode())
    words = words_of("Nguyen's C++, (K8s) has read 5 zorbs already", read_lexicon(path))
    assert [" ".join(word.phones) for word in words] == [
        *("W IH1 N Z", "S IY1", "K EY1 T S", "HH AE1 Z", "R AY1 D", "F AY1 F", "Z UW1 B Z"),
        "AO0 L R EH1 D IY0",
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("\ncat", "line 2 .*needs"), ("cat k æ t", "'Æ' is not")]
)
def test_a_bad_lexicon_names_the_line(tmp_path, text, cause):
    (path := tmp_path / "mine.txt").write_bytes(text.encode())
    with pytest.raises(UniselError, match=cause):
        read_lexicon(path)
