"""Speech is sent as it is made. The server runs in this process, so a test can hold it back."""

import base64
import io
import json
import socket
import threading
import wave
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import av
import httpx2
import numpy as np
import pytest
import soundfile
import soxr
import uvicorn

from costs.audio.samples import to_pcm
from costs.common.errors import UniselError
from synth import Speech, Synthesizer
from synth.apps.server import Access, Engines, answers, bind, listen, make_app, queueing, speaking

PATH = "/v1/audio/speech"
LONG = "This goes on and on. " * 30 + "Stop."


@pytest.fixture
def web(voice):
    app = make_app(Engines(str(voice.folder), "euclidean", None, {}), Access())
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with bind("127.0.0.1", 0) as bound:
        address = listen(bound, "http")
        (thread := threading.Thread(target=server.run, args=[[bound]])).start()
        with httpx2.Client(base_url=address, trust_env=False, timeout=120) as client:
            yield client
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def tts(voice):
    return Synthesizer(voice.folder, "euclidean")


@pytest.fixture
def before_speaking(monkeypatch):
    """Have a function called with each sentence's first word."""

    def watch(function):
        def speak(tts, sentence):
            function(sentence.words[0].text)
            return real(tts, sentence)

        real = Synthesizer.speak
        monkeypatch.setattr(Synthesizer, "speak", speak)

    return watch


def pcm(tts, text, **options):
    return to_pcm(tts.synthesize(text, **options).audio).tobytes()


def ask(web, text, **fields):
    return web.post(PATH, json={"input": text, "response_format": "pcm"} | fields)


def events_in(lines):
    return (json.loads(line.removeprefix("data: ")) for line in lines if line)


@pytest.mark.parametrize("kind", ["mp3", "opus", "aac", "flac", "wav"])
def test_audio_comes_before_the_last_sentence_is_spoken(web, tts, before_speaking, kind):
    seconds, heard = tts.synthesize(LONG).timeline.seconds, threading.Event()
    before_speaking(lambda word: word == "stop" and heard.wait())
    with web.stream("POST", PATH, json={"input": LONG, "response_format": kind}) as answer:
        chunks, data = answer.iter_bytes(), b""
        try:
            while len(data) < 4000:
                data += next(chunks)
        finally:
            heard.set()
        data += b"".join(chunks)
    with av.open(io.BytesIO(data)) as file:
        decoded = sum(frame.samples / frame.rate for frame in file.decode(audio=0))
    assert decoded == pytest.approx(seconds, abs=0.15)


def test_events_carry_the_same_audio_and_then_the_warnings(web, tts):
    answer = ask(web, f"{LONG} 東京", stream_format="sse")
    *deltas, done = events_in(answer.text.splitlines())
    assert answer.headers["content-type"].startswith("text/event-stream")
    assert {delta["type"] for delta in deltas} == {"speech.audio.delta"}
    assert b"".join(base64.b64decode(delta["audio"]) for delta in deltas) == pcm(tts, LONG)
    assert (done["type"], done["warnings"]) == (
        "speech.audio.done",
        ["cannot say, and so left out: 東京"],
    )


@pytest.mark.parametrize("fault", [UniselError("/secret"), KeyError("/secret")])
@pytest.mark.parametrize("form", ["audio", "sse"])
def test_a_late_fault_is_not_a_finished_answer(web, before_speaking, fault, form):
    def fail(word):
        if word == "stop":
            raise fault

    before_speaking(fail)
    data = bytearray()
    with web.stream("POST", PATH, json={"input": LONG, "stream_format": form}) as answer:
        assert answer.status_code == 200
        with pytest.raises(httpx2.TransportError):
            for chunk in answer.iter_bytes():
                data += chunk
    assert b"secret" not in data
    if form == "sse":
        assert list(events_in(data.decode().splitlines()))[-1]["type"] == "error"
    assert ask(web, LONG, stream=False).status_code == 500


def test_a_short_answer_or_one_asked_for_whole_gives_its_length(web, tts):
    for text, fields in (("Hello. How are you?", {}), (LONG, {"stream": False})):
        answer = ask(web, text, response_format="wav", **fields)
        assert int(answer.headers["content-length"]) == len(answer.content)
        with wave.open(io.BytesIO(answer.content)) as file:
            assert 2 * file.getnframes() == len(pcm(tts, text))


def test_a_whole_answer_has_a_limit_that_a_stream_has_not(web):
    text = "<speak>" + "One <break time='60s'/>" * 5 + "</speak>"
    fields = {"input": text, "response_format": "pcm", "sample_rate": 192_000}
    refusal = web.post(PATH, json=fields | {"stream": False})
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (400, "answer_too_large")
    with raw_request(web, fields, "1.0") as connection:
        assert b" 400 " in connection.recv(4096)
    with web.stream("POST", PATH, json=fields) as answer:
        assert sum(map(len, answer.iter_bytes())) > 5 * 60 * 192_000 * 2


def raw_request(web, fields, version="1.1"):
    body, connection = json.dumps({"response_format": "pcm"} | fields), socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect((web.base_url.host, web.base_url.port))
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    connection.sendall(f"POST {PATH} HTTP/{version}\r\n{head}\r\n\r\n{body}".encode())
    return connection


def test_http_1_0_gets_a_length_since_it_has_no_chunks(web, tts):
    with raw_request(web, {"input": LONG}, "1.0") as connection:
        assert f"content-length: {len(pcm(tts, LONG))}".encode() in connection.recv(4096)


HUGE = {"input": "Go on. " * 580, "speed": 0.25}  # over 100 MB


def test_readers_that_stall_hold_no_thread_and_stop_their_speech(web, before_speaking):
    before_speaking((spoken := []).append)
    with ExitStack() as stalled:
        for _ in range(6):
            stalled.enter_context(raw_request(web, HUGE)).recv(1)
        while True:  # until all the sockets' buffers are full
            count = spoken.count("go")
            assert ask(web, LONG).status_code == 200
            if count == spoken.count("go"):
                break
    assert count < 6 * 580 / 4


def test_a_reader_that_stalls_for_good_loses_its_place(web, monkeypatch):
    monkeypatch.setattr(queueing, "MOST_REQUESTS", 1)
    monkeypatch.setattr(answers, "PATIENCE_SECONDS", 0.2)
    with raw_request(web, HUGE) as connection:
        connection.recv(1)
        while (status := ask(web, "Hi.").status_code) == 429:
            pass
    assert status == 200


def test_a_short_request_passes_many_long_ones(web, before_speaking):
    before_speaking((spoken := []).append)
    with ThreadPoolExecutor(6) as pool:
        text = "Begin. " + "Go on. " * 300 + "Stop."
        long = [pool.submit(ask, web, text, response_format="aac", stream=False) for _ in range(6)]
        while spoken.count("begin") < 6:
            web.get("/health")
        ask(web, "Short.")
    assert spoken.index("short") < spoken.index("stop")
    assert len({answer.result().content for answer in long}) == 1


@pytest.mark.parametrize("text", ["😀", "---", " \n", "東京", "<speak/>", "." * 4096])
@pytest.mark.parametrize("kind", ["mp3", "wav"])
def test_nothing_to_say_gives_a_short_silence(web, text, kind):
    answer = ask(web, text, response_format=kind)
    audio, rate = soundfile.read(io.BytesIO(answer.content))
    assert (len(audio) / rate, np.abs(audio).max()) == (0.25, 0)
    assert "nothing to say" in answer.headers[answers.WARNINGS_HEADER]


@pytest.mark.parametrize("text", ["Hi.", LONG, "It’s “so”. " * 300], ids=range(3))
def test_a_warning_about_the_last_word_is_sent_ahead_of_the_audio(web, text):
    (warning,) = json.loads(ask(web, f"{text} 東京\r\n").headers[answers.WARNINGS_HEADER])
    assert warning.endswith("left out: 東京")
    assert answers.WARNINGS_HEADER not in ask(web, text).headers


def test_ssml_is_known_by_its_start_unless_the_request_says(web, tts):
    markup = "<speak>One <break time='1s'/> two.</speak>"
    assert ask(web, f'<?xml version="1.0"?>\n{markup}').content == pcm(tts, markup, ssml=True)
    assert ask(web, markup, ssml=False).content == pcm(tts, markup)


@pytest.mark.parametrize(
    ("kind", "codec", "rate"),
    [("mulaw", "ULAW", None), ("alaw", "ALAW", 8000), ("pcm", "PCM_16", 8000)],
)
def test_telephone_audio(web, tts, kind, codec, rate):
    data = io.BytesIO(ask(web, LONG, response_format=kind, sample_rate=rate).content)
    audio, _ = soundfile.read(data, format="RAW", subtype=codec, channels=1, samplerate=8000)
    right = soxr.resample(tts.synthesize(LONG).audio, tts.sample_rate, 8000)
    np.testing.assert_allclose(audio, right, atol=0.02)


def test_a_first_sentence_that_is_slow_to_make_comes_in_two(tts):
    text = (
        "Why, when all of us had waited there for so long"
        + ", and for absolutely nothing" * 12
        + "?"
    )
    (whole,), parts = tts.read(text, speed=0.5), list(speaking.read(tts, text, speed=0.5))
    assert [len(part.words) for part in parts] == [1, len(whole.words) - 1]
    assert parts[1].words[-1].rises is False
    joined = Speech.concatenate([tts.speak(part) for part in parts])
    cut, uncut = (s.words[1].start - s.words[0].end for s in (joined, tts.speak(whole)))
    assert cut == pytest.approx(uncut, abs=0.05)
