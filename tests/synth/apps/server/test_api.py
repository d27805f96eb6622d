import http.client
import io
import json
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import anyio
import httpx2
import numpy as np
import openai
import pytest
import soundfile

from costs.audio.samples import to_pcm
from synth import Synthesizer
from synth.apps.server import queueing
from synth.apps.server.choices import Choices
from synth.apps.server.errors import RequestError

TEXT = "Hello from the server."


@pytest.fixture(scope="module")
def client(address):
    return openai.OpenAI(base_url=f"{address}/v1", api_key="unused", max_retries=0)


@pytest.fixture(scope="module")
def web(address):
    with httpx2.Client(base_url=address, trust_env=False, timeout=120) as client:
        yield client


def speak(client, **fields):
    return client.audio.speech.create(
        **{"model": "tts-1", "voice": "alloy", "input": TEXT} | fields
    )


@pytest.mark.parametrize(
    ("kind", "codec"),
    [(None, "MPEG_LAYER_III"), ("opus", "OPUS"), ("flac", "PCM_16"), ("wav", "PCM_16")],
)
def test_the_openai_client_gets_each_format(client, tts, kind, codec):
    content = speak(client, **{"response_format": kind} if kind else {}).content
    assert soundfile.info(io.BytesIO(content)).subtype == codec
    heard, spoken = soundfile.read(io.BytesIO(content))[0], tts.synthesize(TEXT).audio
    least = 0.8 if kind == "opus" else 0.9  # it keeps a hiss's spectrum, not its samples
    assert np.corrcoef(heard, spoken)[0, 1] > least


def test_pcm_speed_and_the_extra_fields(client, voice):
    extra = {"join_cost": "mahalanobis", "convert": "john", "pitch": 1}
    answer = speak(
        client, response_format="pcm", speed=0.5, instructions="Be kind.", extra_body=extra
    )
    right = Synthesizer(voice.folder, "mahalanobis", "john").synthesize(TEXT, speed=0.5, pitch=1)
    assert right.sample_rate == 24_000
    np.testing.assert_allclose(np.frombuffer(answer.content, "<i2"), to_pcm(right.audio), atol=2)


def test_the_longest_input_is_streamed_whole(client, tts):
    text = "Sixteen letters." * 256
    fields = {"model": "x", "voice": "nova", "input": text, "response_format": "pcm"}
    with client.audio.speech.with_streaming_response.create(**fields) as answer:
        heard = np.frombuffer(b"".join(answer.iter_bytes()), "<i2")
    np.testing.assert_array_equal(heard, to_pcm(tts.synthesize(text).audio))


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"response_format": "wma"}, "response_format"),
        ({"input": "a" * 4097}, "input"),
        ({"input": ""}, "input"),
        ({"input": "<speak>Hi."}, None),
        ({"extra_body": {"sample_rate": 23_000}}, "sample_rate"),
        ({"extra_body": {"bit_rate": 7}}, "bit_rate"),
        ({"speed": 4.1}, "speed"),
        ({"stream_format": "ws"}, "stream_format"),
        ({"voice": "nobody"}, "voice"),
    ],
)
def test_errors_have_that_api_s_shape(client, fields, param):
    with pytest.raises(openai.BadRequestError) as error:
        speak(client, **fields)
    assert (error.value.param, error.value.type) == (param, "invalid_request_error")
    assert error.value.body["message"]


def test_a_request_can_name_no_path_and_no_code(web, voice, tmp_path):
    (plugin := tmp_path / "cost.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    attempts = [("voice", str(voice.folder)), ("voice", ".."), ("convert", "synth/data/john.vc")]
    attempts += [("join_cost", f"{plugin}:Cost"), ("join_cost", "occ-gmm,rejection=0.2")]
    for field, value in attempts:
        for path in ("/v1/audio/speech", "/inspect/speech"):
            answer = web.post(path, json={"input": "Hi.", "text": "Hi.", field: value})
            assert (answer.status_code, answer.json()["error"]["param"]) == (400, field)
    assert not (tmp_path / "ran").exists()
    assert str(voice.folder.parent) not in web.get("/v1/voices").text


def test_an_installed_name_is_not_shadowed_by_the_working_folder(voice, voice_copy, monkeypatch):
    monkeypatch.chdir(voice_copy.parent)
    voice_copy.rename("lj")
    (voice_copy.parent / "john").touch()
    choice = Choices(str(voice.folder), "euclidean", None).choose("lj", None, "john")
    assert (choice.voice.parent.name, choice.convert.parent.name) == ("data", "data")


def test_lists_and_health(client, web):
    assert "tts-1" in [model.id for model in client.models.list()]
    listing = web.get("/v1/voices").json()
    assert {"lj", "voice"} <= set(listing["voices"])
    assert {"occ-gmm", listing["defaults"]["join_cost"]} <= set(listing["join_costs"])
    assert "john" in listing["conversions"]
    assert web.get("/health").json() == {"status": "ok"}
    for path in ("/docs", "/page/..%2Fapp.py"):
        assert "Not Found" in web.get(path).json()["error"]["message"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff",
        b'{"input": 5}',
        b'{"input": "a", "speed": NaN}',
        b"[" * 200_000,
        b'{"input": "a", "voice": "\\ud800"}',
    ],
    ids=range(7),
)
def test_a_bad_body_is_a_400(web, body):
    answer = web.post(
        "/v1/audio/speech", content=body, headers={"content-type": "application/json"}
    )
    assert (answer.status_code, answer.json()["error"]["type"]) == (400, "invalid_request_error")


@pytest.mark.parametrize("announced", [True, False])
def test_a_large_body_is_refused_before_its_end(address, announced):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", "/v1/audio/speech")
    connection.putheader("Content-Type", "application/json")
    connection.putheader(
        *("Content-Length", "1000001") if announced else ("Transfer-Encoding", "chunked")
    )
    connection.endheaders(b"" if announced else b"f4241\r\n" + b" " * 1_000_001 + b"\r\n")
    assert connection.getresponse().status == 413
    connection.close()


def test_other_sites_get_no_way_in(web):
    for host in ("evil.test", "localhost.evil.test", "localhost@evil.test", "192.0.2.1", ""):
        assert web.get("/health", headers={"host": host}).status_code == 400
    for host in ("LOCALHOST:1", "[::1]:8000", "127.0.0.1"):
        assert web.get("/health", headers={"host": host}).status_code == 200
    asking = {"origin": "http://app.test", "access-control-request-method": "POST"}
    for answer in (
        web.options("/v1/audio/speech", headers=asking),
        web.get("/v1/models", headers=asking),
    ):
        assert not any(name.startswith("access-control") for name in answer.headers)
    assert web.post("/v1/audio/speech", content='{"input": "Hi."}').status_code == 400


def test_a_key_and_what_else_is_allowed(locked_address):
    with pytest.raises(openai.AuthenticationError):
        speak(openai.OpenAI(base_url=f"{locked_address}/v1", api_key="wrong"))
    assert speak(openai.OpenAI(base_url=f"{locked_address}/v1", api_key="secret")).content
    with httpx2.Client(base_url=locked_address, trust_env=False) as web:
        assert web.post("/inspect/speech", json={"text": "Hi."}).status_code == 401
        answer = web.get("/health", headers={"host": "tts.test:80", "origin": "http://app.test"})
        assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (
            200,
            "http://app.test",
        )


def test_many_clients_each_get_their_own_speech(client, tts):
    texts = [f"Client {number} is speaking." for number in range(32)]
    with ThreadPoolExecutor(32) as pool:
        got = list(pool.map(lambda t: speak(client, input=t, response_format="pcm").content, texts))
    assert got == [to_pcm(tts.synthesize(text).audio).tobytes() for text in texts]


def test_a_full_queue_refuses_at_once_and_then_recovers(monkeypatch):
    monkeypatch.setattr(queueing, "MOST_REQUESTS", 1)

    async def scenario():
        queue, release = queueing.Queue(), threading.Event()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(queue.run, release.wait, str)
            await anyio.wait_all_tasks_blocked()
            try:
                with pytest.raises(RequestError, match="waiting already"):
                    await queue.run(int, str)
            finally:
                release.set()
        return await queue.run(int, str)

    assert anyio.run(scenario) == "0"


def test_it_does_not_start_open_to_others_nor_on_a_taken_port(unisel, address, monkeypatch):
    monkeypatch.delenv("UNISEL_API_KEY", raising=False)
    assert "--no-api-key" in unisel("serve", "--host", "0.0.0.0", "--port", 0)[2]
    assert "--port" in unisel("serve", "--port", address.rpartition(":")[2])[2]


def test_without_the_extra_it_says_what_to_install(unisel, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[serve]"' in unisel("serve")[2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_ends_it_quietly(serve):
    address, process = serve()
    httpx2.get(f"{address}/health", trust_env=False)
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == ("", 130)


def test_work_stops_when_the_client_hangs_up():
    async def scenario():
        gone = anyio.Event()
        with queueing.watch_for_hang_up(SimpleNamespace(receive=gone.wait)) as check:
            await anyio.wait_all_tasks_blocked()
            check()
            gone.set()
            await anyio.wait_all_tasks_blocked()
            with pytest.raises(RequestError, match="has gone"):
                check()

    anyio.run(scenario)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_does_not_wait_for_hours_of_speech(serve):
    address, process = serve()
    body = {"input": "7777777 " * 512, "speed": 0.25, "response_format": "pcm"}
    connection = http.client.HTTPConnection(address.removeprefix("http://"))
    connection.request(
        "POST", "/v1/audio/speech", json.dumps(body), {"Content-Type": "application/json"}
    )
    answer = connection.getresponse()
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.stderr.read()
    with pytest.raises(http.client.IncompleteRead):
        answer.read()
    connection.close()
