"""A small Spanish voice, built from speech that eSpeak NG makes of model-written sentences."""

import json
import subprocess
from itertools import product

import numpy as np
import pytest
import soundfile

from costs.common.errors import UniselError
from costs.plugins.registry import JOIN_COSTS
from synth import Synthesizer
from voices.builder import build_voice
from voices.catalogue import open_voice
from voices.language import words_of
from voices.language.utterance import phones_of
from voices.recorder.session import Checker

WHO = ["Mi hermana", "El viejo pescador", "Una niña pequeña", "Nuestro vecino", "La doctora"]
WHAT = ["compra pan y queso", "busca un libro rojo", "lleva ocho flores", "guarda las llaves"]
WHEN = ["por la mañana.", "cuando hace frío, sin prisa."]
TEXTS = [" ".join(parts) for parts in product(WHO, WHAT, WHEN)]


@pytest.fixture(scope="module")
def spanish(espeak, tmp_path_factory):
    (corpus := tmp_path_factory.mktemp("spanish") / "corpus").mkdir()
    for number, text in enumerate(TEXTS):
        subprocess.run(
            [espeak, "-v", "es", "-w", wav := corpus / f"{number:02}.wav", text], check=True
        )
        audio, rate = soundfile.read(wav)
        room = np.random.default_rng(number).normal(0, 1e-4, len(audio) + 2 * (rate // 4))
        soundfile.write(wav, np.pad(audio, rate // 4) + room, rate)
        (corpus / f"{number:02}.txt").write_text(text, "utf-8")
    (corpus / "07.txt").write_text("Hoy no tenemos ganas de salir al campo.", "utf-8")
    build_voice(corpus, corpus.parent / "voice", language="es", jobs=1)
    return open_voice(corpus.parent / "voice")


def test_the_voice_has_its_language_and_loses_only_the_wrong_transcript(spanish):
    assert list(spanish.summary.left_out) == ["07"]
    assert "es, by eSpeak NG 1." in str(spanish.summary)
    assert {"ɲ", "x", "a"} <= set(spanish.phones)


def test_it_speaks_each_phone_and_tells_each_words_span(spanish):
    text = "La doctora compra 8 flores por la mañana."
    speech = Synthesizer(spanish.folder).synthesize(text)
    assert [text[slice(*word.span)] for word in speech.words] == text[:-1].split()
    said = phones_of(words_of(text, language="es"))
    assert [phone.phone for phone in speech.phones[1:-1]] == said
    assert 1.5 < len(speech.audio) / speech.sample_rate < 4


@pytest.mark.parametrize("cost", JOIN_COSTS.built_in)
def test_every_join_cost_speaks_even_phones_that_the_voice_lacks(spanish, cost):
    markup = '<speak>¿Un <phoneme ph="ʒœ̃ʁɬ">x</phoneme> y un show?</speak>'
    assert abs(Synthesizer(spanish.folder, cost).synthesize(markup, ssml=True).audio).max() > 0.05


def test_commands(spanish, unisel, tmp_path):
    lines, shared = tmp_path / "lines.txt", tmp_path / "voice.unisel"
    lines.write_text("Ocho niñas.\nSin prisa, 3 flores.\n", "utf-8")
    assert unisel("text", "Ocho", "--language", "es", "--phones")[1] == "o1 tʃ o0\n"
    assert unisel("voice", "script", "--language", "es", "--from", lines)[1] == "Ocho niñas.\n"
    assert unisel("voice", "export", spanish.folder, "-o", shared)[0] == 0
    assert "es, by eSpeak" in unisel("voice", "install", shared, "--name", "ana")[1]
    timings = tmp_path / "a.json"
    options = ["--voice", "ana", "-o", tmp_path / "a.wav", "--timings", timings]
    assert unisel("say", "Ocho niñas.", *options)[0] == 0
    assert len(json.loads(timings.read_text("utf-8"))["words"]) == 2
    assert unisel("voice", "remove", "ana")[0] == 0


def test_text_in_another_language_gets_one_warning(spanish, caplog):
    Synthesizer(spanish.folder).synthesize(" ".join(TEXTS[:5]))
    assert not caplog.text
    Synthesizer(spanish.folder).synthesize("I would like two rolls and some coffee. " * 2)
    assert caplog.text.count("--language en") == 1


@pytest.mark.parametrize("options", [{}, {"language": "de"}])
def test_the_wrong_language_is_refused(spanish, tmp_path, options):
    with pytest.raises(UniselError, match="pass --language es"):
        build_voice(spanish.folder.parent / "corpus", tmp_path / "voice", **options)


def test_the_recorder_checks_its_first_take(spanish):
    corpus = spanish.folder.parent / "corpus"
    assert Checker(corpus, spanish.language).check(corpus / "00.wav", TEXTS[0]).usable
    assert not Checker(corpus, spanish.language).check(corpus / "00.wav", TEXTS[14]).usable
