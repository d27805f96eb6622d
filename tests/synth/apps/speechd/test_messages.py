import numpy as np
import pytest

from synth import Synthesizer
from synth.apps.speechd.cast import Cast
from synth.apps.speechd.messages import IndexMark, read_message
from synth.apps.speechd.protocol import Settings
from synth.apps.speechd.sounds import sounds


def spoken(tts, command, body, **given):
    message = read_message(command, body, Cast.alone(tts), Settings.of(given))
    return " ".join(word.text for _, sentence in message.sentences for word in sentence.words)


def heard(tts, body):
    return sounds(read_message("SPEAK", body, Cast.alone(tts), Settings.of({})), tts.sample_rate, 1)


@pytest.mark.parametrize(
    ("command", "body", "given", "words"),
    [
        ("CHAR", ".", {}, "dot"),
        ("CHAR", "space", {}, "space"),
        ("CHAR", "\t", {}, "tab"),
        ("CHAR", "B", {}, "b"),
        ("CHAR", "B", {"cap_let_recogn": "spell"}, "capital b"),
        ("CHAR", "\x01", {}, "character one"),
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
        ("SPEAK", "Save Привет, мир now", {}, "save cyrillic privet mir now"),
        ("SPEAK", "да or да", {}, "cyrillic da or cyrillic da"),
        ("SPEAK", "ο κόσμος", {}, "greek o kosmos"),
        ("SPEAK", "5 μm αβγ", {}, "five micrometers greek alpha beta gamma"),
        ("SPEAK", "مرحبا", {}, "arabic meem reh hah beh alef"),
        ("SPEAK", "שלום!", {"punctuation_mode": "some"}, "hebrew shin lamed vav final mem"),
        ("SPEAK", "你好 안녕", {}, "chinese ni hao korean an nyeong"),
        ("SPEAK", "さくら", {}, "japanese sakura"),
        ("SPEAK", "दुनिया", {}, "devanagari duniya"),
        ("SPEAK", "Yes 👍🏽", {}, "yes thumbs up sign medium skin tone"),
        ("SPEAK", "👨\u200d👩\u200d👧", {}, "man woman girl"),
        ("SPEAK", "🇩🇪🇫🇷", {}, "flag d e flag f r"),
        ("SPEAK", "❤\ufe0f" * 5, {}, "heavy black heart five times"),
        ("SPEAK", "⠓⠊", {}, "braille pattern dots one two five braille pattern dots two four"),
        ("SPEAK", "│ File ─── Edit...", {}, "file edit"),
        ("SPEAK", "...", {}, "dot dot dot"),
        ("SPEAK", "<speak><s>Save Привет</s></speak>", {}, "save cyrillic privet"),
        ("SPEAK", "<speak><s>Hi &#x1F600;</s></speak>", {}, "hi grinning face"),
        ("SPEAK", "<speak><sub alias='tea'>Чай</sub> time</speak>", {}, "tea time"),
        ("CHAR", "你", {}, "chinese ni four f six zero"),
        ("CHAR", "कि", {}, "devanagari ki"),
        ("CHAR", "ɽ", {}, "r tail"),
        ("KEY", "control_ж", {}, "control cyrillic zhe"),
    ],
)
def test_what_is_said(tts, command, body, given, words):
    assert spoken(tts, command, body, **given) == words


def test_no_key_is_silent(tts):
    names = [spoken(tts, "CHAR", key) for key in [*map(chr, range(32, 127)), *"éß€—ж😀"]]
    assert all(names)
    assert len(set(names)) == len(names) - 26  # only a letter's two cases share a name


def test_no_letter_or_sign_is_silent_or_dropped(tts):
    codes = [*range(0xA1, 0x250), *range(0x250, 0x1FB00, 61)]
    for character in (c for c in map(chr, codes) if c.isprintable()):
        assert spoken(tts, "CHAR", character), ascii(character)
        if character.isalnum() or "\U0001f400" <= character <= "\U0001f64f":
            assert len(spoken(tts, "SPEAK", f"go {character} home").split()) > 2, ascii(character)


def test_a_word_of_the_users_lexicon_needs_no_stand_in(voice):
    tts = Synthesizer(voice.folder, lexicon={"мир": "M IH1 R"})
    assert spoken(tts, "SPEAK", "Привет мир") == "cyrillic privet мир"


@pytest.mark.parametrize("opening", ["", "<s/>"], ids=["plain", "ssml"])
def test_a_mark_comes_just_before_its_word(tts, opening):
    body = (
        f'<speak>{opening}<mark name="a"/>Hello, <mark name="b"/>you. Go.<mark name="c"/></speak>'
    )
    samples, marks = 0, {}
    for sound in heard(tts, body):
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
    chunks = heard(tts, "cat " * 50)
    assert np.any(next(chunks))
    assert made[0] == sum(made) <= 12
    list(chunks)
    assert sum(made) == 50
