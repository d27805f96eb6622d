from itertools import islice, pairwise

import pytest
import wordfreq

from voices.language import find_language, words_of
from voices.language.utterance import phones_of
from voices.script import common_words
from voices.script.english import SENTENCES
from voices.script.for_a_teacher import TeachersScript
from voices.script.script import Script, sentences_in


def test_the_start_of_the_script_covers_more_than_any_sentences_would():
    def diphones_in_a_thousand_phones(texts):
        return len(set(pairwise(phones_of(words_of(" ".join(texts)))[:1000])))

    ordinary = SENTENCES.read_text().splitlines()[::25]
    chosen = islice(Script.of().ordered(), 200)
    assert diphones_in_a_thousand_phones(chosen) > 1.1 * diphones_in_a_thousand_phones(ordinary)


def test_the_script_goes_on_from_what_is_recorded():
    start = list(islice(Script.of().ordered(), 30))
    assert list(islice(Script.of().ordered(start[:20]), 10)) == start[20:]
    assert next(Script.of().ordered([start[0].lower()])) != start[0]


@pytest.mark.parametrize(
    ("code", "obscene", "letters"),
    [("es", "mierda", "ñá"), ("ru", "блять", "жы"), ("hi", "चूत", "कि")],
)
def test_made_up_sentences_have_the_languages_own_decent_words(code, obscene, letters):
    sentences = common_words.made_up(find_language(f"letters:{code}"), 5000, evenness=1)
    words = {word.strip(",.?!") for word in " ".join(sentences).lower().split()}
    common = set(wordfreq.top_n_list(code, 12_000))
    assert obscene in common and not {obscene, "fuck"} & words
    assert len(words) > 5000 and words <= common and set(letters) <= set("".join(words))
    assert code == "es" or "the" not in words


def test_a_teacher_says_letters_lone_words_and_what_numbers_it_can(monkeypatch):
    monkeypatch.setattr("voices.script.for_a_teacher._POOL", 50)
    script = list(TeachersScript(find_language("letters:fi")).opening())
    assert {"Ä.", "Ja.", "7."} <= set(script)
    assert "7." in TeachersScript(find_language("en")).essentials


def test_a_language_with_no_word_list_reads_only_the_users_text(tmp_path):
    (source := tmp_path / "a.txt").write_text("Woe zo.")
    script = TeachersScript(find_language("letters:yo"), source)  # which cannot say numbers
    assert (list(script.users), list(script.opening())) == (["Woe zo."], [])
    assert 0.2 < script.users_seconds < 2


@pytest.mark.parametrize(
    ("text", "expected", "warns"),
    [
        ("turn on the light\r\nis it open\r\n", ["turn on the light", "is it open"], False),
        ("The door is\nopen. It is\nlate.", ["The door is open.", "It is late."], False),
        ("It is late. " + "Then the old men left " * 11 + ".", ["It is late."], True),
    ],
)
def test_a_users_text_is_a_list_or_prose(tmp_path, caplog, text, expected, warns):
    (source := tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    assert sentences_in(source, find_language("en"), for_a_person=False) == expected
    assert ("are not read" in caplog.text) == warns


def test_a_person_is_told_that_the_sentences_are_made_up(unisel):
    code, script, errors = unisel("voice", "script", "--language", "letters:fi", "--count", 3)
    assert (code, script.count("\n")) == (0, 3) and "--from" in errors


@pytest.mark.parametrize(
    ("code", "right", "folded"), [("el", "τους", "τουσ"), ("de", "ist", "gross")]
)
def test_no_word_is_misspelt_by_the_lists_folding_of_case(code, right, folded):
    words = " ".join(common_words.made_up(find_language(f"letters:{code}"), 3000)).split()
    assert right in words and folded not in words
