"""Wyoming, with the client that Home Assistant uses."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
import threading
from contextlib import AsyncExitStack

import httpx2
import pytest
from wyoming.audio import AudioChunk
from wyoming.client import AsyncClient
from wyoming.event import Event, read_event
from wyoming.info import Describe, Info
from wyoming.ping import Ping
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop
from wyoming.tts import SynthesizeVoice as Voice

from costs.audio.samples import to_pcm
from synth.apps.server.queueing import MOST_REQUESTS

ANY_PORT = "tcp://127.0.0.1:0"


@pytest.fixture(scope="module")
def addresses(serve):
    wyoming, process = serve("--wyoming", ANY_PORT)
    http = process.stderr.readline().split()[-1]
    threading.Thread(target=process.stderr.read, daemon=True).start()
    return wyoming, http


@pytest.fixture
def talk(addresses):
    """Run a conversation on a new connection."""

    async def connected(conversation):
        async with asyncio.timeout(120), AsyncClient.from_uri(addresses[0]) as client:
            return await conversation(client)

    return lambda conversation: asyncio.run(connected(conversation))


async def send(client, *messages):
    for message in messages:
        await client.write_event(message if isinstance(message, Event) else message.event())


async def until(client, last):
    events = []
    while event := await client.read_event():
        events.append(event)
        if event.type == last:
            break
    return events


def exchange(*messages, last=None):
    async def conversation(client):
        await send(client, *messages)
        return await until(client, last)

    return conversation


def audio_in(events):
    return b"".join(event.payload for event in events if event.type == "audio-chunk")


def pcm(tts, text, **options):
    return to_pcm(tts.synthesize(text, **options).audio).tobytes()


def test_describe_lists_voices_and_conversions_with_their_languages(talk):
    pong, info = talk(exchange(Event("unknown"), Ping("a"), Describe(), last="info"))
    (program,) = Info.from_event(info).tts
    assert (pong.data["text"], program.supports_synthesize_streaming) == ("a", True)
    assert [(voice.name, voice.languages) for voice in program.voices] == [
        (name, ["en-US"]) for name in ("voice", "heart", "lj", "john")
    ]


def test_one_connection_speaks_many_texts(talk, tts):
    markup = "<speak>One <break time='1s'/> two.</speak>"
    cases = [
        (Synthesize("Hello. It is 東 nine."), pcm(tts, "Hello. It is nine.")),
        (Synthesize("Hi.", Voice(language="en")), pcm(tts, "Hi.")),
        (Synthesize(markup, text_format="ssml"), pcm(tts, markup, ssml=True)),
        (Synthesize("😀"), bytes(tts.sample_rate // 2)),
    ]

    async def conversation(client):
        return [await exchange(asked, last="audio-stop")(client) for asked, _ in cases]

    answers = talk(conversation)
    assert [audio_in(events) for events in answers] == [right for _, right in cases]
    start, first, *_, stop = answers[0]
    assert (start.type, AudioChunk.from_event(first).rate) == ("audio-start", tts.sample_rate)
    assert "東" in stop.data["warnings"][0]


def test_a_stream_is_heard_from_its_first_clause_and_only_once(talk, tts):
    async def conversation(client):
        await send(client, SynthesizeStart(), SynthesizeChunk("Of course, the"))
        first = await until(client, "audio-chunk")
        whole = Synthesize("Of course, the light is on.")
        await send(client, SynthesizeChunk(" light is on."), whole, SynthesizeStop())
        return first + await until(client, "synthesize-stopped")

    events = talk(conversation)
    kinds = [event.type for event in events if event.type != "audio-chunk"]
    assert kinds == ["audio-start", "audio-stop", "synthesize-stopped"]
    assert audio_in(events).endswith(pcm(tts, "the light is on."))
    assert len(audio_in(events)) < 1.5 * len(pcm(tts, "Of course, the light is on."))


def test_a_long_text_is_spoken_to_its_end(talk, tts):
    text = "This goes on and on. " * 200 + "Stop here."
    right = pcm(tts, text)
    assert audio_in(talk(exchange(Synthesize(text), last="audio-stop"))) == right
    stream = SynthesizeStart(), SynthesizeChunk(text), Synthesize(text), SynthesizeStop()
    assert audio_in(talk(exchange(*stream, last="synthesize-stopped"))) == right


def test_text_that_has_been_spoken_counts_towards_no_limit(talk, tts):
    async def conversation(client):
        await send(client, SynthesizeStart())
        for _ in range(3):
            await send(client, SynthesizeChunk(" " * 400_000 + "Go on. "))
            heard = 0
            while heard < len(pcm(tts, "Go on.")):
                heard += len((await until(client, "audio-chunk"))[-1].payload)
        return await exchange(SynthesizeStop(), last="synthesize-stopped")(client)

    assert talk(conversation)[-1].type == "synthesize-stopped"


def test_a_stream_with_no_text_still_ends(talk):
    events = talk(exchange(SynthesizeStart(), SynthesizeStop(), last="synthesize-stopped"))
    assert [event.type for event in events[-2:]] == ["audio-stop", "synthesize-stopped"]


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([Synthesize("Hi.", Voice(name="../voice"))], "there is no voice"),
        ([SynthesizeStart(Voice(language="fr"))], "there is no language"),
        ([SynthesizeStart(), *3 * [SynthesizeChunk("a" * 400_000)]], "1,000,000 characters"),
        (
            [SynthesizeStart(text_format="ssml"), *3 * [SynthesizeChunk("Hi. " * 100_000)]],
            "1,000,000 characters",
        ),
        ([Event("synthesize", {"text": 5})], "text"),
        ([Synthesize("<speak>", text_format="ssml")], "SSML"),
        ([Event("synthesize", {"text": "Hi."}, bytes(1_000_001))], "1 MB"),
    ],
)
def test_a_refusal_names_its_cause_and_ends_the_connection(talk, messages, cause):
    (event,) = talk(exchange(*messages))
    assert event.type == "error"
    assert cause in event.data["text"]


def answers_to(address, data):
    """Send bytes and no more, and return all the events that come back."""
    with socket.create_connection(("127.0.0.1", address.rpartition(":")[2]), 60) as raw:
        raw.sendall(data)
        raw.shutdown(socket.SHUT_WR)
        with raw.makefile("rb") as file:
            return list(iter(lambda: read_event(file), None))


MALFORMED = {
    "HTTP": b"POST / HTTP/1.1\r\n",
    "a list": b"[]\n",
    "no type": b"{}\n",
    "nested": b"[" * 60_000 + b"\n",
    "not UTF-8": b'{"type": "\xff"}\n',
    "cut short": b'{"type": "desc',
    "endless": b"a" * 1_100_000,
    "bad data": b'{"type": "ping", "data_length": 2}\n{]',
    "bad length": b'{"type": "ping", "data_length": "2"}\n{}',
    "bad ping": b'{"type": "ping", "data": 5}\n',
    "half a character": b'{"type": "ping", "data": {"text": "\\ud800"}}\n',
}


@pytest.mark.parametrize("before", [b"", b'{"type": "synthesize-start"}\n'], ids=["alone", "later"])
@pytest.mark.parametrize("fault", MALFORMED)
def test_a_malformed_event_gets_an_error(addresses, before, fault):
    (event,) = answers_to(addresses[0], before + MALFORMED[fault])
    assert (event.type, event.data["code"]) == ("error", "invalid_value")


def test_a_long_line_is_an_event_and_the_end_is_no_error(addresses):
    line = json.dumps({"type": "ping", "data": {"text": "a" * 100_000}}) + "\n"
    assert [event.type for event in answers_to(addresses[0], line.encode())] == ["pong"]


def test_open_streams_count_towards_the_limit_that_http_has(addresses, talk):
    def status():
        url = f"{addresses[1]}/v1/audio/speech"
        return httpx2.post(url, json={"input": "Hi."}, trust_env=False, timeout=120).status_code

    async def conversation(client):
        async with AsyncExitStack() as others:
            for _ in range(MOST_REQUESTS):
                other = await others.enter_async_context(AsyncClient.from_uri(addresses[0]))
                await exchange(SynthesizeStart(), Ping(), last="pong")(other)
            return status(), await exchange(Synthesize("Hi."))(client)

    full, (refusal,) = talk(conversation)
    assert (full, refusal.data["code"]) == (429, "rate_limit_exceeded")
    assert 200 in (status() for _ in range(1000))


def test_a_key_does_not_open_it_to_other_machines(unisel):
    for flag in ("--api-key=secret", "--no-api-key"):
        assert "--allow-remote-wyoming" in unisel("serve", "--wyoming", "tcp://0.0.0.0:0", flag)[2]
    for wrong in ("tcp://127.0.0.1", "unix://a", "tcp://127.0.0.1:99999"):
        assert "such as tcp://" in unisel("serve", "--wyoming", wrong)[2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("http", [[], ["--port", "0"]])
def test_ctrl_c_ends_it_quietly_while_a_stream_is_open(voice, http):
    command = [sys.executable, "-m", "synth", "serve", "--voice", voice.folder, *http]
    with subprocess.Popen([*command, "--wyoming", ANY_PORT], stderr=subprocess.PIPE) as process:
        address = next(line for line in process.stderr if b"Listening" in line).split()[-1]

        async def conversation():
            async with AsyncClient.from_uri(address.decode()) as client:
                text = SynthesizeChunk("One. And")
                await exchange(SynthesizeStart(), text, last="audio-chunk")(client)
                process.send_signal(signal.SIGINT)
                return await until(client, None)

        assert "audio-stop" not in [event.type for event in asyncio.run(conversation())]
        rest = [line for line in process.stderr if b"Listening on http" not in line]
        assert (rest, process.wait()) == ([], 130)
