import pickle

import pytest

from costs.common.errors import UniselError
from synth import Synthesizer
from voices.language import words_of
from voices.language.english import lexicon
from voices.language.user_lexicon import read_lexicon

LEXICON = "Nguyen W IH1 N\nC++ S IY1\nk8s K EY1 T S\nread R AY1 D\nzorb Z UW1 B\nfive F AY1 F\n"


@pytest.mark.parametrize(
    "text",
    [
        LEXICON,
        "\ufeff# mine\r\n\r\n" + LEXICON.lower().replace("\n", " # why\r\n"),
        "word,phones\n" + "".join(row.replace(" ", ",", 1) for row in LEXICON.splitlines(True)),
        "My words\n\nWord;Phones\n" + LEXICON.replace(" ", ";"),
        LEXICON.replace(" ", ",").replace(",", " ", 1),
        "note,phones,word\n"
        + "".join("x,{2},{0}\n".format(*row.partition(" ")) for row in LEXICON.splitlines()),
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
    ("text", "cause"),
    [
        ("\ncat", "line 2 .*needs"),
        ("cat k æ 7", "'7' is not"),
        ("New York N UW1 Y AO1 R K", "'YORK' is not .*after a phrase"),
        ("Vitamin D V AY1 T AH0 M IH0 N D IY1", "D may be a word or a phone"),
        ("cat K  AE1 T", "K may be a word or a phone"),
    ],
)
def test_a_bad_lexicon_names_the_line(tmp_path, text, cause):
    (path := tmp_path / "mine.txt").write_bytes(text.encode())
    with pytest.raises(UniselError, match=cause):
        read_lexicon(path)


@pytest.fixture
def said(tmp_path):
    def say(text, entries):
        (path := tmp_path / "mine.txt").write_text(entries)
        mine = pickle.loads(pickle.dumps(read_lexicon(path)))  # as it reaches a worker
        return [" ".join(word.phones) for word in words_of(text, mine)]

    return say


@pytest.mark.parametrize("other", ["", "cat K AE1 T"])
def test_an_entry_in_capitals_leaves_the_ordinary_word_alone(said, other):
    entries = f"US Y UW1 EH1 S\nIT AY1 T IY1\nZORB Z UW1 B\n{other}"
    assert said("US us Us IT's it's It zorb ZORBs", entries) == [
        *("Y UW1 EH1 S", "AH1 S", "AH1 S", "AY1 T IY1 Z", "IH1 T S", "IH1 T", "Z UW1 B"),
        "Z UW1 B Z",
    ]


def test_capitals_among_other_entries_are_meant(said):
    assert said("LEAD lead", "LEAD L AY1 D\ncat K AE1 T") == ["L AY1 D", "L IY1 D"]


@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_with_capitals_wins_for_text_written_so(said, order):
    entries = "\n".join(["Polish P OW1 L IH0 SH", "polish P AA1 L IH0 SH"][::order])
    vowels = [word.split()[1] for word in said("Polish polish POLISH Polish's", entries)]
    assert vowels == ["OW1", "AA1", "AA1", "OW1"]


@pytest.mark.parametrize("form", ["{}  {}", "{}\t{}", "{},{}", "{} = {}", '"{}" {}'])
def test_a_phrase_is_said_as_a_whole(said, form):
    phrases = {"Vitamin D": "V IH1 T AH0 M IH0 N D IY1", "New York": "N UW1 Y AA1 K"}
    entries = "\n".join(form.format(*entry) for entry in phrases.items())
    assert said("vitamin d, New\nYork's new vitamin. New\n\nYork", entries) == [
        *(phrases["Vitamin D"], "N UW1 Y AA1 K S", "N UW1", "V AY1 T AH0 M AH0 N"),
        *("N UW1", "Y AO1 R K"),
    ]


def test_cmudict_itself_is_a_lexicon(tmp_path):
    lines = lexicon.CMUDICT.read_text().splitlines()[::20]
    (path := tmp_path / "mine.txt").write_text("\n".join(lines))
    right = {word: tuple(phones) for word, *phones in map(str.split, reversed(lines))}
    assert read_lexicon(path) == right


def test_a_synthesizer_takes_a_dict(voice):
    for entries in ({"Zorb": "z uw b"}, {"zorb": ("Z", "UW1", "B")}):
        speech = Synthesizer(voice.folder, lexicon=entries).synthesize("Zorb.")
        assert [phone.phone for phone in speech.phones] == ["PAU", "Z", "UW1", "B", "PAU"]
    assert read_lexicon(mine := read_lexicon(entries)) is mine


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"cat": "K AE TT"}, "'cat': 'TT' is not an ARPAbet phone"),
        ({"cat": ""}, "'cat': it needs phones"),
        ({"cat": 3}, "'cat': it needs phones, not 3"),
        ({3: "K"}, "must be a word"),
        ({" ": "K"}, "must be a word"),
        ([("cat", "K AE1 T")], "not a list"),
    ],
)
def test_a_bad_dict_names_the_entry(source, cause):
    with pytest.raises(UniselError, match=cause):
        read_lexicon(source)
