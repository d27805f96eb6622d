import numpy as np
import pytest

from voices.language import find_language
from voices.language.questions import first_word, has_question_word
from voices.language.utterance import PAUSE_WORD, Word
from voices.store.asking import Asking
from voices.store.endings import with_heard_rises
from voices.store.recording import Recording
from voices.store.voice import Voice


def words(text):
    return [Word(w.rstrip(",.?"), ("a1",), w[len(w.rstrip(",.?")) :]) for w in text.split()]


@pytest.mark.parametrize(
    ("language", "question", "first", "asks"),
    [
        ("de", "wo ist er?", "wo", True),
        ("de", "anna, und mit wem sprichst du?", "wem", True),
        ("de", "wissen sie, wo er ist?", "wissen", False),
        ("de", "und?", "und", False),
        ("es", "de dónde eres?", "dónde", True),
        ("fr", "qu'est-ce que c'est?", "qu", True),
        ("fr", "d'où viens tu?", "où", True),
        ("sw", "nani yuko?", "nani", False),
    ],
)
def test_the_first_word_is_the_one_that_asks(language, question, first, asks):
    assert first_word(words(question), language) == first
    assert has_question_word(words(question), language) is asks


def test_each_recorded_question_is_heard_by_its_own_end():
    spoken = [PAUSE_WORD, *words("up? flat. down? whispered?"), PAUSE_WORD]
    recording = Recording("a", "", spoken, [500 * n for n in range(1, 7)], np.zeros(3000, np.int16))
    up, silent = np.geomspace(150, 250, 50), np.zeros(50)
    f0 = np.r_[silent, up, np.full(50, 100), up[::-1], silent, silent]
    heard = [word.rises for word in with_heard_rises(recording, f0, 1000)]
    assert heard == [None, True, None, False, None, None]


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        ([], [False, True, True]),
        ([("wo", False, True)], [False, True, True]),  # one example does not overturn the rule
        ([("wo", False, True)] * 3, [True, True, True]),
        ([("kommt", True, False)] * 30, [False, False, True]),
        ([(f"verb{n}", True, False) for n in range(5)], [False, False, False]),
    ],
)
def test_the_speakers_own_questions_outweigh_the_rule(examples, expected):
    asking = Asking.learn(find_language("letters:de"), examples)
    asked = ["wo ist er?", "kommt er?", "geht er?"]
    assert [asking.apply(words(text))[-1].rises for text in asked] == expected


def test_a_voice_that_knows_no_falling_question_says_it_as_a_statement():
    asking = Asking.learn(find_language("letters:de"), [], knows_falls=False)
    said = [asking.for_contexts(asking.apply(words(text))) for text in ("wo ist er?", "kommt er?")]
    assert [sentence[-1].punctuation for sentence in said] == [".", "?"]


def test_the_cache_of_a_voices_questions_does_not_keep_an_earlier_rule(voice_copy, monkeypatch):
    voice = Voice.open(voice_copy)
    spoken = [PAUSE_WORD, *words("wo ist er?"), PAUSE_WORD]
    ends = [voice.sample_rate * n for n in range(1, 6)]
    asked = Recording("a", "", spoken, ends, voice.audio[: ends[-1]])
    monkeypatch.setattr(Voice, "recordings", lambda _: [asked] * len(voice.names))
    monkeypatch.setattr(type(voice.language), "learns_questions", True)
    for rule in (True, False):
        monkeypatch.setattr(type(voice.language), "rises", lambda *_, rule=rule: rule)
        assert list(Asking.of(voice).heard) == [("wo", rule)]
