from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costs.common.errors import UniselError
from voices.language import read
from voices.language.english import numbers
from voices.language.english.phones import PHONE_IDS
from voices.language.english.scanning import scan
from voices.language.text.reading import LONGEST_SENTENCE, require_words


def said(text):
    return " / ".join(" ".join(w.text + w.punctuation for w in words) for words in read(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, world", "hello, world."),
        ("Stop! Who is it?! Me.", "stop! / who is it? / me."),
        ("One; two: three (four) - five", "one, two, three, four, five."),
        ("A title\n\nhard\nwrapped", "a title. / hard wrapped."),
        ("A title\r\n \r\nnext", "a title. / next."),
        ('He said "go." She went.', "he said go. / she went."),
        ("A well-known e\u0301lite didn’t", "a well known elite didn't."),
        ("Mrs. Day met Dr. Wu on Elm St. today.", "missus day met doctor wu on elm street today."),
        ("J. R. Hart left the U.S. in May.", "j r hart left the u s in may."),
        ("Ink, glue, etc. Then go.", "ink, glue, et cetera. / then go."),
        (
            "0 7 13 40 86 100 305",
            "zero seven thirteen forty, eighty six one hundred, three hundred five.",
        ),
        ("2,000,017", "two million seventeen."),
        ("1,2,3", "one, two, three."),
        ("007", "zero zero seven."),
        ("It is -0.25 or .5.", "it is minus zero point two five or point five."),
        ("the 1st, 12th and 90th", "the first, twelfth and ninetieth."),
        (
            "1905 1900 2003 2027",
            "nineteen oh five nineteen hundred, two thousand three twenty twenty seven.",
        ),
        ("the 1960s", "the nineteen sixties."),
        ("$1.01, £0.50, €3 billion", "one dollar and one cent, fifty pence, three billion euros."),
        ("9:05 pm or 6:00", "nine oh five p m or six o'clock."),
        ("8% & up", "eight percent and up."),
    ],
)
def test_reads(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "word", "phones"),
    [
        ("A dog", 0, "AH0"),
        ("a T-shirt", 0, "AH0"),
        ("plan A works", 1, "EY1"),
        ("A B C", 0, "EY1"),
        ("the end", 0, "DH IY0"),
        ("the start", 0, "DH AH0"),
        ("to go", 0, "T AH0"),
        ("to eat", 0, "T UW1"),
    ],
)
def test_neighbours_decide_some_pronunciations(text, word, phones):
    assert " ".join(next(read(text))[word].phones) == phones


def test_other_scripts_are_named_in_a_warning(caplog):
    assert said("Say привет now") == "say now."
    assert "привет" in caplog.text


def test_a_sentence_with_no_end_is_broken_up_and_loses_nothing():
    sentences = list(read("go " * 1000))
    assert max(map(len, sentences)) == LONGEST_SENTENCE
    assert sum(map(len, sentences)) == 1000


@given(st.integers(0, 10**15 - 1))
def test_a_cardinal_adds_up_to_its_number(number):
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    values = {
        w: i for i, w in enumerate(f"{small} fifteen sixteen seventeen eighteen nineteen".split())
    }
    tens = "twenty thirty forty fifty sixty seventy eighty ninety".split()
    values |= {word: 10 * i for i, word in enumerate(tens, start=2)}
    total = group = 0
    for word in numbers.cardinal(f"{number:,}").split():
        if word in values:
            group += values[word]
        elif word == "hundred":
            group *= 100
        else:
            total += group * 1000 ** ["", "thousand", "million", "billion", "trillion"].index(word)
            group = 0
    assert total + group == number


@given(st.text() | st.text("aAzIVeKx'’.,:-–$%/ \n0129sthm²^<>&;#()[]"))
def test_any_text_gives_whole_sentences_of_known_phones(text):
    sentences = list(read(text))
    with nullcontext() if sentences else pytest.raises(UniselError, match="nothing to say"):
        require_words(scan(text, {}))
    for words in sentences:
        assert words[-1].punctuation
        assert all(word.phones and set(word.phones) <= PHONE_IDS.keys() for word in words)
