"""`unisel serve` on loopback: time to first audio, fairness, and 32 clients at once."""

import asyncio
import hashlib
import http.client
import io
import json
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, takewhile
from pathlib import Path
from statistics import median
from typing import NamedTuple

import soundfile
from wyoming.client import AsyncClient
from wyoming.tts import Synthesize

from benchmarks.harness import UNISEL, Harness, print_table
from costs.audio.samples import to_pcm
from synth import Synthesizer

CLIENTS, SECONDS = 32, 60
CHECK_SECONDS = 0.25  # between checks of health and memory
TRIES, LONG_TEXT = 20, 4000  # requests of each kind; characters
HEADER_BYTES = 500  # more than any format's header, so that what has come by then is sound
REST_SECONDS = 0.2  # for the server to notice that a client has gone
Row = tuple[str, object]


class Answer(NamedTuple):
    body: bytes
    first_audio: float  # seconds
    last_audio: float


class Client:
    """This is http.client, since a larger library would add its own milliseconds."""

    def __init__(self, address: str) -> None:
        self._connection = http.client.HTTPConnection(address.partition("//")[2], timeout=30)

    def speak(self, text: str, *, hang_up: bool = False, **fields: object) -> Answer:
        body, began = json.dumps({"input": text, **fields}), time.perf_counter()
        try:
            headers = {"Content-Type": "application/json"}
            self._connection.request("POST", "/v1/audio/speech", body, headers)
            if (answer := self._connection.getresponse()).status != http.HTTPStatus.OK:
                raise http.client.HTTPException(answer.read())
            start, first = answer.read(HEADER_BYTES), time.perf_counter() - began
            return Answer(
                start if hang_up else start + answer.read(), first, time.perf_counter() - began
            )
        except BaseException:
            hang_up = True
            raise
        finally:
            if hang_up:
                self._connection.close()

    def health(self) -> float:
        began = time.perf_counter()
        self._connection.request("GET", "/health")
        self._connection.getresponse().read()
        return time.perf_counter() - began


def milliseconds(times: list[float]) -> str:
    return f"{1000 * median(times):.0f} and {1000 * max(times):.0f} ms"


def long_texts(lines: list[str]) -> list[str]:
    """Each starts with another line."""
    return [" ".join(50 * (lines[i:] + lines[:i]))[:LONG_TEXT] for i in range(TRIES)]


def first_audio(lines: list[str], address: str, wyoming: str) -> Iterator[Row]:
    client, texts = Client(address), long_texts(lines)
    run_on = [text.lower().replace(".", ",") for text in texts]
    cases: dict[str, tuple[list[str], dict[str, str | float]]] = {
        "one sentence, `mp3`": (lines[:TRIES], {}),
        **{
            f"`{k}`": (texts, {"response_format": k}) for k in "wav mp3 opus aac flac mulaw".split()
        },
        "`mp3` as events": (texts, {"stream_format": "sse"}),
        "`mp3` at speed 1.5": (texts, {"speed": 1.5}),
        "`mp3` by `john`": (texts, {"voice": "john"}),
        "`mp3` from SSML": ([f"<speak>{text}</speak>" for text in texts], {}),
        "`mp3`, commas for full stops": (run_on, {}),
        "the same by `john`": (run_on, {"voice": "john"}),
    }
    for name, (inputs, fields) in cases.items():
        times = []
        for text in inputs:
            times.append(client.speak(text, hang_up=True, **fields).first_audio)
            time.sleep(REST_SECONDS)
        yield name, milliseconds(times)
    times = []
    for text in texts:
        time.sleep(REST_SECONDS)
        times.append(asyncio.run(ask_wyoming(wyoming, text, until="audio-chunk")))
    yield "Wyoming", milliseconds(times)


async def ask_wyoming(address: str, text: str, until: str = "audio-stop") -> float:
    """Return the seconds from asking for speech to the first event of the type `until`."""
    began = time.perf_counter()
    async with AsyncClient.from_uri(address) as client:
        await client.write_event(Synthesize(text).event())
        while (event := await client.read_event()) and event.type != "error":
            if event.type == until:
                return time.perf_counter() - began
    raise ConnectionError(f"Wyoming gave {event} before any {until}")


def fairness(lines: list[str], address: str) -> Iterator[Row]:
    finished, text = threading.Event(), long_texts(lines)[0]

    def keep_busy() -> None:
        client = Client(address)
        while not finished.is_set():
            client.speak(text, voice="john")

    with ThreadPoolExecutor(2) as pool:
        busy, client = [pool.submit(keep_busy) for _ in range(2)], Client(address)
        try:
            for voice in ("lj", "john"):
                times = []
                for line in lines[: 3 * TRIES]:
                    time.sleep(REST_SECONDS / 2)
                    times.append(client.speak(line, voice=voice).last_audio)
                yield f"one sentence by `{voice}`, all of it, as `mp3`", milliseconds(times)
        finally:
            finished.set()
        for long in busy:
            long.result()


def checksum(samples: memoryview) -> str:
    return hashlib.sha256(samples).hexdigest()


def memory_mb(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text(encoding="utf-8")
    return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def crowd(lines: list[str], address: str, process: int) -> Iterator[Row]:
    tts, alone = Synthesizer("lj"), Client(address)
    right = {line: checksum(to_pcm(tts.synthesize(line).audio).data) for line in lines}
    end = time.monotonic() + SECONDS

    def ask(client: Client, text: str) -> tuple[str, float]:
        """Return how it went, and the seconds that it took."""
        try:
            answer = client.speak(text, response_format="wav")
        except OSError, http.client.HTTPException:
            return "failed", 0
        samples = soundfile.read(io.BytesIO(answer.body), dtype="int16")[0]
        return "right" if checksum(samples.data) == right[text] else "wrong", answer.last_audio

    def keep_asking(number: int) -> list[tuple[str, float]]:
        client, turns = Client(address), takewhile(lambda _: time.monotonic() < end, count())
        return [ask(client, lines[(3 * number + turn) % len(lines)]) for turn in turns]

    healths, memories = [], []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(keep_asking, range(CLIENTS))
        while time.monotonic() < end:
            healths.append(alone.health())
            memories.append(memory_mb(process))
            time.sleep(CHECK_SECONDS)
        outcomes, times = zip(*(answer for client in clients for answer in client), strict=True)
    yield "requests, each a sentence as `wav`", len(outcomes)
    yield "failed", outcomes.count("failed")
    yield "with the wrong samples", outcomes.count("wrong")
    yield "their time, median and worst", milliseconds(list(times))
    yield "health check meanwhile, median and worst", milliseconds(healths)
    early, last = memories[len(memories) // 6], memories[-1]
    yield f"memory after {SECONDS // 6} s and at the end", f"{early:.0f} and {last:.0f} MB"


@contextmanager
def running_server() -> Iterator[tuple[str, str, int]]:
    """Yield the addresses for Wyoming and for HTTP, and the server's process id."""
    command = [*UNISEL, "serve", "--port", "0", "--wyoming", "tcp://127.0.0.1:0"]
    command += ["--voice", "lj"]  # john's voice, so that the two can be compared
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = server.stderr or ()
            listening = (line.split()[-1] for line in log if line.startswith("Listening"))
            yield next(listening), next(listening), server.pid
        finally:
            server.terminate()


def main() -> None:
    lines = Harness.from_command_line(__doc__).lines()
    with running_server() as (wyoming, address, process):
        title = f"first audio of {LONG_TEXT:,} characters, on an idle server"
        print_table([title, "median and worst"], first_audio(lines, address, wyoming))
        title = "beside two long converted requests"
        print_table([title, "median and worst"], fairness(lines, address))
        title = f"{CLIENTS} clients for {SECONDS} s"
        print_table([title, ""], crowd(lines, address, process))


if __name__ == "__main__":
    main()
