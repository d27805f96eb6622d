"""Distilling from a speech server on loopback, behind which a small voice speaks."""

import io
import json
import signal
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile

from synth import Synthesizer, distillation
from voices.catalogue import open_voice
from voices.distilling import reading, speech_api
from voices.language import find_language
from voices.language.utterance import phones_of

KEY = "sk-not-to-be-stored"


def wav(audio, rate):
    soundfile.write(file := io.BytesIO(), audio, rate, format="WAV")
    return 200, file.getvalue()


@pytest.fixture
def server(tts, monkeypatch, tmp_path, new_home):
    """`server.trouble` takes a request's number and text, and may give another answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append((self.path, self.headers["Authorization"], asked))
            status, body = server.trouble(len(server.asked), asked["input"]) or wav(
                tts.synthesize(asked["input"]).audio, tts.sample_rate
            )
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(reading, "_WAITS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.trouble, server.handle_error = [], lambda *_: None, lambda *_: None
        url = f"http://127.0.0.1:{server.server_port}/v1"
        server.url = url
        server.command = ("voice", "distill", url, "--teacher-voice", "ann", "--minutes", 0.5)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def texts(server):
    return [asked["input"] for _, _, asked in server.asked]


def test_a_voice_speaks_and_says_where_it_came_from(server, unisel, monkeypatch, tmp_path):
    monkeypatch.setenv(speech_api.KEY_VARIABLE, KEY)
    (tmp_path / "mine.txt").write_text("The garage door is open\nIt is 21 degrees in the attic.\n")
    code, summary, errors = unisel(*server.command, "--name", "ann", "--from", "mine.txt")
    assert code == 0 and "will take about" in errors
    assert "warning" not in errors and "record" not in errors
    assert {(path, key, a["voice"]) for path, key, a in server.asked} == {
        ("/v1/audio/speech", f"Bearer {KEY}", "ann")
    }
    assert "it is twenty one degrees in the attic." in texts(server)
    speech = Synthesizer("ann").synthesize("The garage door is open.")
    assert np.mean([unit.joined for unit in speech.units]) < 0.15
    assert 0.5 <= open_voice("ann").summary.minutes < 0.7

    assert unisel("voice", "export", "ann", "-o", "ann.voice")[0] == 0
    assert unisel("voice", "install", "ann.voice", "--name", "copy")[0] == 0
    for text in (summary, unisel("voice", "info", "copy")[1]):
        assert "synthetic" in text and "ann of the speech server" in text and "Licence" in text
    assert "terms of that source apply" in (open_voice("copy").folder / "LICENSE").read_text()
    assert not list(tmp_path.rglob("*.flac"))
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]

    server.asked.clear()
    code, _, errors = unisel(*server.command, "--name", "ann")
    assert (code, server.asked) == (1, []) and "--force" in errors


def test_each_teacher_has_its_own_names_for_one_text(server, tmp_path):
    takes = []
    for query, voice in [("", "ann"), ("", "bob"), ("?style=sad", "ann"), ("", "ann")]:
        teacher = speech_api.SpeechApi(server.url + query, voice)
        takes += reading.read_aloud(teacher, find_language("en"), ["Nine men."], tmp_path)
    assert [take.is_new for take in takes] == [True, True, True, False]
    assert len({take.name for take in takes}) == 3


@pytest.mark.parametrize("voice", ["/home/me/ann.wav", r"C:\Users\me\ann.wav"])
def test_a_servers_voice_is_named_without_its_folders(voice):
    assert "the voice ann.wav of" in speech_api.SpeechApi("http://127.0.0.1", voice).name


def test_an_output_inside_a_voice_is_refused_before_any_reading(server, unisel, voice):
    code, _, errors = unisel(*server.command, "-o", voice.folder / "ann")
    assert (code, server.asked) == (1, []) and "inside the voice" in errors


def test_passing_trouble_is_retried_and_a_bad_sentence_is_dropped(server, unisel):
    def trouble(number, text):
        if text == texts(server)[0]:
            return wav(np.zeros(9000), 16_000)
        if texts(server).count(text) == 1:
            return [(429, b"slow down"), (503, b""), (200, b"<html>"), None][number % 4]

    server.trouble = trouble
    assert unisel(*server.command, "-o", "ann")[0] == 0
    assert texts(server).count(texts(server)[0]) == 3
    assert texts(server)[0] not in {take.text for take in open_voice("ann").recordings()}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, f"{KEY} is wrong".encode()), speech_api.KEY_VARIABLE),
        ((400, b"no such voice"), "no such voice"),
        ((429, b"quota"), "keeps failing: it answers 429 quota"),
        (wav(np.zeros(9000), 16_000), "keeps failing: it gives silence"),
    ],
)
def test_lasting_trouble_gets_one_message(server, unisel, monkeypatch, tmp_path, answer, cause):
    monkeypatch.setenv(speech_api.KEY_VARIABLE, KEY)
    server.trouble = lambda *_: answer
    code, _, errors = unisel(*server.command, "-o", "ann")
    assert code == 1 and cause in errors.splitlines()[-1] and KEY not in errors
    assert len(server.asked) < 40 and not (tmp_path / "ann").exists()


def test_a_server_that_stalls_is_given_up(server, unisel, monkeypatch):
    monkeypatch.setattr(speech_api, "_SECONDS", 0.05)
    released = threading.Event()
    server.trouble = lambda *_: released.wait() and (500, b"")
    code, _, errors = unisel(*server.command, "-o", "ann")
    released.set()
    assert code == 1 and "does not answer" in errors


def test_openais_key_goes_to_no_other_server(server, unisel, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.trouble = lambda *_: (401, b"")
    assert unisel(*server.command, "-o", "ann")[0] == 1
    assert {key for _, key, _ in server.asked} == {None}


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_goes_on_without_reading_again(server, unisel, start_unisel, tmp_path, stop):
    stuck, released = threading.Semaphore(0), threading.Event()

    def stall(number, text):
        if number > 6:
            stuck.release()
            return released.wait() and (500, b"")

    server.trouble = stall
    with start_unisel(*server.command, "-o", "ann", "--work", "takes") as process:
        assert stuck.acquire(timeout=200) and stuck.acquire(timeout=200)
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.communicate(timeout=100)[1]
    released.set()
    kept = [path.with_suffix(".txt").read_text() for path in tmp_path.glob("takes/*/[!.]*.flac")]
    server.trouble, server.asked = lambda *_: None, []
    assert unisel(*server.command, "-o", "ann", "--work", "takes")[0] == 0
    assert kept and not set(kept) & set(texts(server))

    server.trouble = lambda *_: (500, b"")  # the takes are enough to build it again
    assert unisel(*server.command, "-o", "ann", "--work", "takes")[0] == 0


def test_the_second_reading_fills_the_trials_gaps(server, unisel, monkeypatch):
    monkeypatch.setattr(distillation, "_LEAST_FOR_A_TRIAL", 0)
    monkeypatch.setattr("voices.script.for_a_teacher._POOL", 300)
    monkeypatch.setattr(distillation, "find_gaps", lambda *_: {("EH1", "ZH", "ER0"): 1.0})
    assert unisel(*server.command, "-o", "ann")[0] == 0
    assert sum("easure" in text for text in texts(server)) >= 2


def test_the_gaps_are_where_a_voice_has_nothing_alike(tts, recordings):
    gaps = distillation.find_gaps(tts, [recordings[3].text, "Zsa Zsa enjoys beige."])
    phones = phones_of(recordings[3].words)
    recorded = set(zip(phones, phones[1:], phones[2:], strict=False))
    assert sum(gaps[triphone] for triphone in recorded) < 0.2 * gaps.total()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["festival:kal"], "a teacher is piper:NAME"),
        ([], "name a teacher"),
        (["piper:none.onnx"], "cannot read none.onnx"),
        (["kokoro:nobody"], "--list"),
        (["kokoro:zf_xiaoni"], "other phones"),
        (["http://127.0.0.1:9"], "--teacher-voice"),
        (["http://127.0..1:9", "--teacher-voice", "a"], "URL cannot be read"),
        (["http://me:secret@127.0.0.1:9", "--teacher-voice", "a"], "password out of the URL"),
        (["http://127.0.0.1:9", "--teacher-voice", "a", "--minutes", "nan"], "above 0"),
        (["http://127.0.0.1:9", "--teacher-voice", "a", "--language", "letters:ee"], "--from FILE"),
    ],
)
def test_a_mistake_gets_a_message(unisel, tmp_path, arguments, cause):
    code, _, errors = unisel("voice", "distill", *arguments, "-o", tmp_path / "voice")
    assert (code, errors.count("\n")) == (1, 1) and cause in errors and "secret" not in errors
