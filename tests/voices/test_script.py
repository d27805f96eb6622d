from itertools import islice, pairwise

from voices.language import words_of
from voices.language.english.script import SENTENCES
from voices.language.utterance import phones_of
from voices.script import Script, script


def test_the_start_of_the_script_covers_more_than_any_sentences_would():
    def diphones_in_a_thousand_phones(texts):
        return len(set(pairwise(phones_of(words_of(" ".join(texts)))[:1000])))

    ordinary = SENTENCES.read_text().splitlines()[::25]
    chosen = islice(script(), 200)
    assert diphones_in_a_thousand_phones(chosen) > 1.1 * diphones_in_a_thousand_phones(ordinary)


def test_the_script_goes_on_from_what_is_recorded():
    start = list(islice(script(), 30))
    assert list(islice(Script.of().ordered(start[:20]), 10)) == start[20:]
    assert next(Script.of().ordered([start[0].lower()])) != start[0]
