import pytest

from voices.language import read
from voices.language.english.phrasing import rises, with_breaks


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When you get home, can you call me?", True),
        ("When you get home can you call me?", True),
        ("Do you know what it is?", True),
        ("It's nice, isn't it?", True),
        ("Did you meet Ann, who lives here?", True),
        ("And you?", True),
        ("So what is it?", False),
        ("At what time do we leave?", False),
        ("If it rains, what will we do?", False),
        ("What do you want, John?", False),
        ("Where's the key, do you think?", False),
    ],
)
def test_which_questions_rise(question, expected):
    assert rises(next(read(question))) is expected


@pytest.mark.parametrize(
    "marked",
    [
        "we stayed at home for the whole of that long day | because the road to the coast was shut",
        "she said that she would walk to the station with us | even if it rained hard all day long",
        "the old man from the village carried the heavy basket of apples | across the long wooden"
        " bridge to the market",
        "we left because it rained and we were cold",
        "it cost the two of us a grand total of three hundred dollars and fifty cents each",
    ],
)
def test_only_a_long_phrase_is_broken_and_only_when_spoken(marked):
    (words,) = read(marked.replace(" |", ""))
    assert not any(word.punctuation for word in words[:-1])
    said = [word.text + " |" * (word.punctuation == ",") for word in with_breaks(words)]
    assert " ".join(said) == marked
