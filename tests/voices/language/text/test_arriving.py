from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voices.language import words_of
from voices.language.english.scanning import scan
from voices.language.text import arriving
from voices.language.text.arriving import scan_pieces
from voices.language.text.reading import sentences
from voices.language.user_lexicon import read_lexicon

ROWS = (Path(__file__).parents[1] / "english/reading.tsv").read_text("utf-8").splitlines()
TEXTS = [row.split("\t")[0] for row in ROWS if "\t" in row]


@given(
    st.lists(st.sampled_from([*TEXTS, "\n", "\r\n\r\n", "# Title\n", '"So."']), max_size=12),
    st.data(),
)
def test_pieces_give_what_the_whole_text_does(parts, data):
    text = " ".join(parts)
    cuts = sorted({0, len(text), *data.draw(st.lists(st.integers(0, len(text)), max_size=60))})
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    assert list(sentences(scan_pieces(pieces, read_lexicon(None)))) == list(
        sentences(scan(text, read_lexicon(None)))
    )


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It is here.", 1),
        ("Is it?\n", 1),
        ('He said "no." ', 1),
        ("A heading\n\n", 1),
        ("One. Two. And", 2),
        ("It is 3.\n", 1),
        ("It is 3.", 0),
        ("Ask Dr.\n", 0),
        ("A wrapped\n", 0),
    ],
)
def test_in_a_lull_each_finished_sentence_is_given(text, count):
    given = []

    def pieces():
        yield from (text, "")
        assert len(given) == count

    for sentence in sentences(scan_pieces(pieces(), read_lexicon(None))):
        given.append(sentence)
    assert [word for sentence in given for word in sentence.words] == words_of(text)


def test_text_with_no_sentence_end_is_not_held_back():
    def pieces():
        yield from ["word " * 200] * 10
        pytest.fail("all of it was asked for")

    assert len(next(sentences(scan_pieces(pieces(), read_lexicon(None)))).words) == 60


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_spans_count_the_characters_of_the_input(end):
    text = f"“Café”{end}{end}costs $2,{end}😀 Dr.{end}Lee."
    spans = [
        cue.span for sentence in sentences(scan(text, read_lexicon(None))) for cue in sentence.cues
    ]
    assert [text[start:stop] for start, stop in spans] == "Café costs $2 $2 Dr. Lee".split()


@pytest.mark.parametrize("text", TEXTS)
def test_wrapping_a_line_anywhere_changes_nothing(text):
    for place in (i for i, c in enumerate(text) if c == " " and text[i + 1].isalnum()):
        if not text[place + 1 :].partition(" ")[0].rstrip(".)").isdecimal():  # as a list item is
            assert words_of(f"{text[:place]}\n{text[place + 1 :]}") == words_of(text)


def parts_of(monkeypatch, timed_pieces):
    """Return the words of each part that is given, when each piece comes after some seconds."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(arriving, "time", clock)

    def pieces():
        for seconds, piece in timed_pieces:
            clock.now += seconds
            yield piece

    read = sentences(scan_pieces(pieces(), read_lexicon(None)))
    return [" ".join(w.text + w.punctuation for w in sentence.words) for sentence in read]


def test_slow_text_starts_at_its_first_clause_and_then_keeps_sentences_whole(monkeypatch):
    words = "If it is all the same to you, I will stay, and read. Then, at six, we eat.".split()
    assert parts_of(monkeypatch, [(0.03, f"{word} ") for word in words]) == [
        "if it is all the same to you,",
        "i will stay, and read.",
        "then, at six, we eat.",
    ]


def test_a_line_that_comes_whole_after_a_long_wait_is_not_cut(monkeypatch):
    line = [(60, "Well, here it is.\n"), (0.15, "")]
    assert parts_of(monkeypatch, 2 * line) == 2 * ["well, here it is."]


def test_a_lull_after_a_comma_gives_the_clause_but_splits_no_number(monkeypatch):
    pieces = [(0, "Sure,"), (0.15, ""), (9, " it is 1,"), (0.15, ""), (9, "000.")]
    assert parts_of(monkeypatch, pieces) == ["sure,", "it is one thousand."]


@pytest.mark.parametrize("text", [text for text in TEXTS if "," in text])
def test_slow_text_has_the_same_words(monkeypatch, text):
    slow = parts_of(monkeypatch, [(1, letter) for letter in text])
    assert " ".join(slow) == " ".join(parts_of(monkeypatch, [(0, text)]))
