from dataclasses import replace

from voices.corpus.advice import USUAL_ERRORS, advice_for
from voices.store.summary import Summary

FULL = Summary("", 16_000, 1000, 90, 100_000, 1400, [], {})


def test_a_tiny_voice_is_told_so_and_what_to_do(unisel, corpus):
    code, _, errors = unisel("voice", "build", corpus, "-o", corpus.parent / "voice")
    assert (code, "hard to follow" in errors, "record more" in errors) == (0, True, True)


def test_a_full_voice_gets_only_its_figure():
    (line,) = advice_for(FULL).splitlines()
    assert f"about {USUAL_ERRORS[-1][1]:.0f}%" in line


def test_an_hour_of_the_same_few_sentences_is_not_promised_as_much():
    assert "few different sounds" in advice_for(replace(FULL, diphones=300))


def test_another_language_is_not_given_englishs_figures():
    advice = advice_for(replace(FULL, language="de", missing_phones=["ʏ"]))
    assert ("%" in advice, "ʏ" in advice) == (False, True)
