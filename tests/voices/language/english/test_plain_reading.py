"""Ordinary sentences that a careless rule would spoil. ordinary.tsv is model-written."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voices.language import words_of
from voices.language.english import numbers

ROWS = (Path(__file__).parent / "ordinary.tsv").read_text("utf-8").splitlines()
# Each may stand before a code, a label or a date.
CUES = "order ticket code pin account room flight form call dial extension serial no. on by".split()


def said(text):
    return " ".join(word.text + word.punctuation for word in words_of(text))


@pytest.mark.parametrize(("text", "readings"), [row.split("\t") for row in ROWS])
def test_ordinary_sentences(text, readings):
    assert " ".join(word.text for word in words_of(text)) in readings.split(" | ")


@settings(derandomize=True)
@given(
    st.sampled_from(CUES),
    st.integers(100, 999) | st.integers(2100, 10**8),
    st.sampled_from(["dollars", "people", "new chairs", "of them", "kg"]),
)
def test_a_number_that_counts_is_an_amount_whatever_stands_before_it(cue, number, noun):
    assert f" {numbers.cardinal(str(number))} " in said(f"We {cue} {number} {noun} today.")


@settings(derandomize=True)
@given(st.sampled_from(["Q", "week ", "row B"]), st.integers(1, 99), st.integers(100, 999))
def test_two_numbers_stay_two(label, first, second):
    one, other = numbers.cardinal(str(first)), numbers.cardinal(str(second))
    pause = "," if first >= 20 and first % 10 == 0 else ""  # or twenty, five would be twenty five
    assert f" {one}{pause} {other} shops" in said(f"In {label}{first} {second} shops closed.")


@pytest.mark.parametrize("start", ["1:", "5'", "3/", "May ", "A", "room ", "2^", "10-", "+"])
@pytest.mark.parametrize("thousands", ["1", "10", "25", "250"])
def test_no_rule_cuts_a_number_at_its_comma(start, thousands):
    assert f"{numbers.cardinal(thousands)} thousand" in said(f"It is {start}{thousands},000 now.")


@pytest.mark.parametrize("text", ['20 "5 stars"', "20_5", "20 .5"])
def test_a_silent_mark_does_not_join_two_numbers(text):
    assert said(text).startswith("twenty, ")


@pytest.mark.parametrize("word", "help worth think would about thing place there just".split())
def test_swapping_two_letters_makes_no_initialism(word):
    for i in range(len(word) - 1):
        typo = word[:i] + word[i + 1] + word[i] + word[i + 2 :]
        assert said(f"so {typo} now") == f"so {typo} now."


def test_initialisms_in_lower_case_are_still_spelled():
    assert said("my gpa and hdmi") == "my g p a and h d m i."
