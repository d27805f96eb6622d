"""Several voices in one message. They are built from eSpeak NG's speech of model-written text."""

import os
import shutil
import subprocess
from itertools import product

import numpy as np
import pytest
import soundfile

from costs.common.errors import UniselError
from synth.apps.speechd.cast import alphabet_of
from synth.apps.speechd.loaded_voices import LoadedVoices
from synth.apps.speechd.messages import IndexMark, read_message
from synth.apps.speechd.protocol import Settings
from synth.apps.speechd.sounds import sounds
from voices.builder import build_voice
from voices.catalogue import VOICES, remove_voice

pytestmark = pytest.mark.skipif(
    not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="eSpeak NG is not installed"
)
PARTS = {
    "ru": (
        ["Моя сестра", "Старый рыбак", "Этот врач", "Наш сосед", "Привет, друг"],
        ["купил хлеб и сыр.", "ищет красную книгу.", "несёт восемь цветов.", "хранит ключи дома."],
    ),
    "uk": (
        ["Моя сестра", "Старий рибалка", "Її лікар", "Наш сусід", "Привіт, друг"],
        ["купив хліб і сир.", "шукає червону книгу.", "несе вісім квітів.", "має ключі вдома."],
    ),
}


@pytest.fixture(scope="module")
def speakers(voice, tmp_path_factory):
    for code, parts in PARTS.items():
        corpus = tmp_path_factory.mktemp(code)
        for number, text in enumerate(map(" ".join, product(*parts))):
            wav = corpus / f"{number:02}.wav"
            subprocess.run(["espeak-ng", "-v", code, "-w", wav, text], check=True)
            audio, rate = soundfile.read(wav)
            room = np.random.default_rng(number).normal(0, 1e-4, len(audio) + 2 * (rate // 4))
            soundfile.write(wav, np.pad(audio, rate // 4) + room, rate)
            wav.with_suffix(".txt").write_text(text, "utf-8")
        language = "ru" if code == "ru" else "letters:uk"
        build_voice(corpus, VOICES.place_for(code), language=language, jobs=1, force=True)
    yield LoadedVoices(str(voice.folder), None, None)
    for code in PARTS:
        remove_voice(code)


def message(speakers, command, body, chosen=""):
    settings = Settings.of({"synthesis_voice": chosen})
    return read_message(command, body, speakers.cast_for(settings), settings)


@pytest.mark.parametrize(
    ("chosen", "command", "body", "expected"),
    [
        ("", "SPEAK", "Save «Привет, 2 мира» now", "en save, ru привет 2 мира, en now"),
        ("", "SPEAK", "Її лікар", "uk її лікар"),
        ("", "SPEAK", "<speak><s>Save это</s></speak>", "en save, ru это"),
        ("", "KEY", "control_ы", "en control, ru ы"),
        ("ru", "SPEAK", "Save Привет", "en save, ru привет"),
        ("ru", "SPEAK", "Привет 你好", "ru привет, en chinese ni hao"),
        ("ru", "SPEAK", "Привет 😀", "ru привет 😀"),
        ("ru", "CHAR", "ש", "en hebrew letter shin"),
        ("uk", "SPEAK", "Має 42 😀", "uk має 42, en grinning face"),
        ("uk", "CHAR", "5", "uk 5"),
    ],
)
def test_each_word_goes_to_a_voice_that_reads_it(speakers, chosen, command, body, expected):
    said = [
        " ".join([tts.language.code, *(word.text for word in sentence.words)])
        for tts, sentence in message(speakers, command, body, chosen).sentences
    ]
    assert ", ".join(said) == expected


def test_another_voice_keeps_its_pace_and_its_marks_at_the_messages_rate(speakers, tts):
    body = '<mark name="a"/>Save <mark name="b"/>Наш сосед <mark name="c"/>ищет книгу.'
    samples, marks = 0, {}
    for sound in sounds(message(speakers, "SPEAK", body), tts.sample_rate, 1):
        if isinstance(sound, IndexMark):
            marks[sound.name] = samples / tts.sample_rate
        else:
            samples += len(sound)
    russian = speakers.cast_for(Settings.of({"language": "ru"})).chosen
    assert russian.sample_rate != tts.sample_rate
    first, _, third, last = russian.synthesize("Наш сосед ищет книгу.").words
    assert marks["a"] < marks["b"]
    assert marks["c"] - marks["b"] == pytest.approx(third.start - first.start, abs=0.01)
    rest = samples / tts.sample_rate - marks["c"]
    assert rest == pytest.approx(last.end + 0.1 - third.start, abs=0.01)


@pytest.mark.parametrize("line", ['{"text": "Наш', '{"text": 7}', "[]"])
def test_a_voice_with_damaged_transcripts_gets_a_message(speakers, tmp_path, line):
    copy = shutil.copytree(VOICES.path_of("ru"), tmp_path / "ru")
    (copy / "alignments.jsonl").write_text(line, "utf-8")
    with pytest.raises(UniselError, match="is damaged"):
        alphabet_of(copy)
