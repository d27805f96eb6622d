import pytest

from voices.language import read
from voices.language.context import COLUMN, contexts
from voices.language.english.phones import PHONES
from voices.language.utterance import with_pauses
from voices.store.packed import built_in_inventory


def column(text, name):
    return contexts(with_pauses(next(read(text))), built_in_inventory())[:, COLUMN[name]].tolist()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        #                    _  OW _  DH AH S  IH T  IY _
        ("stress", [3, 1, 3, 0, 0, 1, 1, 0, 0, 3]),
        ("place_in_syllable", [1, 1, 1, 0, 1, 0, 1, 0, 1, 1]),
        ("phones_after_in_word", [0, 0, 0, 1, 0, 3, 2, 1, 0, 0]),
        ("syllables_after_in_phrase", [0, 0, 0, 2, 2, 1, 1, 0, 0, 0]),
        ("next_stress", [1, 3, 0, 1, 1, 0, 0, 3, 3, 3]),
        ("previous_word_weight", [2, 2, 0, 2, 2, 1, 1, 1, 1, 0]),
    ],
)
def test_columns(name, expected):
    assert column("Oh, the city.", name) == expected


def test_neighbours():
    assert [PHONES[i].name for i in column("A cat.", "next_phone")] == "AX K AE T PAU PAU".split()


def test_statements_and_both_kinds_of_question_end_differently():
    ends = [column(text, "phrase_end")[-2] for text in ("It is.", "Is it?", "What is it?")]
    assert len(set(ends)) == 3
