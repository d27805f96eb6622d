import pytest
from hypothesis import given
from hypothesis import strategies as st

from synth import UniselError
from voices.language import find_language
from voices.language.text.naming import scan_naming
from voices.language.text.reading import sentences
from voices.language.user_lexicon import read_lexicon

ENGLISH = find_language("en")


def read(text, level):
    tokens = scan_naming(text, level, ENGLISH, read_lexicon(None, ENGLISH))
    return [pair for s in sentences(tokens, ENGLISH) for pair in zip(s.words, s.cues, strict=True)]


@pytest.mark.parametrize(
    ("text", "level", "spoken"),
    [
        ("Yes, no.", "none", "yes, no."),
        ("Yes, no. Why?", "all", "yes comma, no dot. why question mark?"),
        (".", "all", "dot."),
        ("Don't add 2.5", "all", "don't add two point five."),
        ('Say "go_on", then: stop.', "some", "say go underscore on, then, stop."),
        ('Say "go", then: [stop].', "most", "say quote go quote, then colon, left bracket stop"
         " right bracket."),
        ("this & that", "some", "this ampersand that."),
        ("# Well-known", "all", "hash well dash known."),
        ("see main.cat", "all", "see main dot cat."),
    ],
)  # fmt: skip
def test_marks_are_named_once_and_keep_their_pauses(text, level, spoken):
    assert " ".join(word.text + word.punctuation for word, _ in read(text, level)) == spoken


@given(st.lists(st.sampled_from([*'!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~ ', " cat ", " Dr. "])))
def test_every_mark_is_heard_in_its_place(parts):
    text = "".join(parts) + " end"
    cues = [cue for _, cue in read(text, "all")]
    marks = {(at, at + 1) for at, c in enumerate(text) if not (c.isalnum() or c.isspace())}
    assert marks <= {cue.span for cue in cues}
    assert [cue.span[0] for cue in cues] == sorted(cue.span[0] for cue in cues)
    assert "".join(cue.written for cue in cues) == text


def test_an_unknown_level_is_refused():
    with pytest.raises(UniselError, match="none, some, most, all"):
        read("Hi.", "lots")
