import numpy as np
import pytest

from synth.speechd.messages import IndexMark, read_message
from synth.speechd.settings import Settings
from synth.speechd.sounds import sounds


def spoken(tts, command, body, **given):
    message = read_message(command, body, tts, Settings.of(given))
    return " ".join(word.text for sentence in message.sentences for word in sentence.words)


@pytest.mark.parametrize(
    ("command", "body", "given", "words"),
    [
        ("CHAR", ".", {}, "dot"),
        ("CHAR", "space", {}, "space"),
        ("CHAR", "\t", {}, "tab"),
        ("CHAR", "B", {}, "b"),
        ("CHAR", "B", {"cap_let_recogn": "spell"}, "capital b"),
        ("CHAR", "\x01", {}, "one"),
        ("KEY", "control_alt_delete", {}, "control alt delete"),
        ("KEY", "shift_kp--", {}, "shift keypad dash"),
        ("KEY", "shift__", {}, "shift underscore"),
        ("KEY", "f12", {}, "f twelve"),
        ("KEY", "prior", {}, "page up"),
        ("SOUND_ICON", "new-mail", {}, "new mail"),
        ("SPEAK", "<speak>?</speak>", {}, "question mark"),
        ("SPEAK", "<speak>Hi 42.</speak>", {"spelling_mode": "on"}, "h i four two dot"),
        ("SPEAK", "<speak>Hi, you</speak>", {"punctuation_mode": "all"}, "hi comma you"),
        (
            "SPEAK",
            "<speak>this &amp; that & 1 < 2</speak>",
            {},
            "this and that and one less than two",
        ),
        ("SPEAK", '<speak>5 <mark name="2:4"/>km</speak>', {}, "five kilometers"),
        ("SPEAK", "<speak><sub alias='tea'>T</sub> time</speak>", {}, "tea time"),
        ("SPEAK", "<speak><prosody>Not closed</speak>", {}, "not closed"),
        ("SPEAK", "<speak> </speak>", {}, ""),
    ],
)
def test_what_is_said(tts, command, body, given, words):
    assert spoken(tts, command, body, **given) == words


def test_no_key_is_silent(tts):
    names = [spoken(tts, "CHAR", key) for key in [*map(chr, range(32, 127)), *"éß€—ж😀"]]
    assert all(names)
    assert len(set(names)) == len(names) - 26  # only a letter's two cases share a name


@pytest.mark.parametrize("opening", ["", "<s/>"], ids=["plain", "ssml"])
def test_a_mark_comes_just_before_its_word(tts, opening):
    body = (
        f'<speak>{opening}<mark name="a"/>Hello, <mark name="b"/>you. Go.<mark name="c"/></speak>'
    )
    samples, marks = 0, {}
    for sound in sounds(read_message("SPEAK", body, tts, Settings.of({})), tts, 1):
        if isinstance(sound, IndexMark):
            marks[sound.name] = samples / tts.sample_rate
        else:
            samples += len(sound)
    hello, you, go = tts.synthesize("Hello, you. Go.").words
    expected = {"a": 0, "b": you.start - hello.start, "c": go.end + 0.1 - hello.start}
    assert marks == pytest.approx(expected, abs=0.01)


def test_a_long_sentence_starts_before_it_is_all_made(tts, monkeypatch):
    made, speak = [], tts.speak
    monkeypatch.setattr(tts, "speak", lambda part: made.append(len(part.words)) or speak(part))
    chunks = sounds(read_message("SPEAK", "cat " * 50, tts, Settings.of({})), tts, 1)
    assert np.any(next(chunks))
    assert made[0] == sum(made) <= 12
    list(chunks)
    assert sum(made) == 50
