"""`unisel serve` on loopback: one client alone, and then 32 at once for a minute."""

import hashlib
import io
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, takewhile
from pathlib import Path
from statistics import median

import requests
import soundfile

from benchmarks.harness import UNISEL, Harness, print_table
from costs.audio import to_pcm
from synth import Synthesizer

CLIENTS, SECONDS = 32, 60
CHECK_SECONDS = 0.25  # between checks of health and memory


class Client:
    def __init__(self, address: str) -> None:
        self._address, self._session = address, requests.Session()
        self._session.trust_env = False  # no proxy

    def speak(self, text: str) -> tuple[str, float]:
        """Return a checksum of the samples, or else what went wrong; and the seconds it took."""
        body, began = {"input": text, "response_format": "wav"}, time.perf_counter()
        try:
            answer = self._session.post(f"{self._address}/v1/audio/speech", json=body, timeout=30)
            answer.raise_for_status()
        except requests.RequestException:
            return "failed", time.perf_counter() - began
        seconds = time.perf_counter() - began
        return checksum(soundfile.read(io.BytesIO(answer.content), dtype="int16")[0].data), seconds

    def health(self) -> float:
        began = time.perf_counter()
        self._session.get(f"{self._address}/health", timeout=30).raise_for_status()
        return time.perf_counter() - began


def checksum(samples: memoryview) -> str:
    return hashlib.sha256(samples).hexdigest()


def memory_mb(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text(encoding="utf-8")
    return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def rows(lines: list[str], address: str, process: int) -> Iterator[tuple[str, object]]:
    tts, alone = Synthesizer(), Client(address)
    right = {line: checksum(to_pcm(tts.synthesize(line).audio).data) for line in lines}
    alone.health()
    lone = median(alone.speak(line)[1] for line in lines)
    yield "one `wav` sentence alone, median", f"{1000 * lone:.0f} ms"

    end = time.monotonic() + SECONDS

    def keep_asking(number: int) -> list[tuple[str, str, float]]:
        client, turns = Client(address), takewhile(lambda _: time.monotonic() < end, count())
        texts = (lines[(3 * number + turn) % len(lines)] for turn in turns)
        return [(text, *client.speak(text)) for text in texts]

    healths, memories = [], []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(keep_asking, range(CLIENTS))
        while time.monotonic() < end:
            healths.append(alone.health())
            memories.append(memory_mb(process))
            time.sleep(CHECK_SECONDS)
        answers = [answer for client in clients for answer in client]
    yield f"requests from {CLIENTS} clients in {SECONDS} s", len(answers)
    yield "failed", sum(got == "failed" for _, got, _ in answers)
    yield "with the wrong samples", sum(got not in (right[t], "failed") for t, got, _ in answers)
    yield "their time, median", f"{1000 * median(seconds for *_, seconds in answers):.0f} ms"
    yield (
        "health check meanwhile, median and worst",
        f"{1000 * median(healths):.0f} and {1000 * max(healths):.0f} ms",
    )
    yield (
        "memory after 10 s and at the end",
        f"{memories[len(memories) // 6]:.0f} and {memories[-1]:.0f} MB",
    )


if __name__ == "__main__":
    sentences = Harness.from_command_line(__doc__).lines()
    command = [*UNISEL, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            listening = next(line for line in server.stderr or () if line.startswith("Listening"))
            print_table(["", ""], rows(sentences, listening.split()[-1], server.pid))
        finally:
            server.terminate()
