"""Wall time through each way in, for one sentence and for an hour of prose; and the slow jobs.

benchmarks/serving.py, speechd.py and book.py look closer at the server, the module and books.
"""

import asyncio
import subprocess
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from statistics import median

from benchmarks.harness import HELD_OUT, UNISEL, Harness, print_table, run
from benchmarks.serving import LONG_TEXT, Client, ask_wyoming, running_server
from synth import Synthesizer

HOUR = 50_000  # characters, roughly
ROUNDS = 3


def wall_s(task: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    task(*arguments)
    return time.perf_counter() - began


def requests(lines: list[str]) -> list[str]:
    """Share the lines among texts that the server will take."""
    texts = [""]
    for line in lines:
        if len(texts[-1]) + len(line) >= LONG_TEXT:
            texts.append("")
        texts[-1] += line + " "
    return texts


def speaking(harness: Harness, folder: Path) -> Iterator[list[str]]:
    prose, tts, text = harness.prose(), Synthesizer(), folder / "text.txt"
    lengths = accumulate(map(len, prose))
    hour = [line for line, length in zip(prose, lengths, strict=True) if length < HOUR]
    seconds = sum(speech.timeline.seconds for speech in tts.stream("\n".join(hour)))

    def command(*arguments: object, piped: bool = False) -> Callable[[list[str]], object]:
        def speak(lines: list[str]) -> None:
            text.write_text("\n".join(lines), encoding="utf-8")
            given = text.read_bytes() if piped else b""
            subprocess.run(
                [*UNISEL, *map(str, arguments)], input=given, capture_output=True, check=True
            )

        return speak

    with running_server() as (wyoming, address, _):
        client = Client(address)
        ways: dict[str, Callable[[list[str]], object]] = {
            "Python, `stream`": lambda lines: [len(s.audio) for s in tts.stream("\n".join(lines))],
            "`say --file`": command("say", "--file", text, "-o", folder / "a.wav"),
            "`say --lines`": command("say", "--lines", text, "--out-dir", folder / "lines"),
            "`say` between pipes": command("say", "-o", "-", piped=True),
            "HTTP, `wav`": lambda lines: [
                len(Client(address).speak(t, response_format="wav").body) for t in requests(lines)
            ],
            "Wyoming": lambda lines: [
                asyncio.run(ask_wyoming(wyoming, t)) for t in requests(lines)
            ],
            "`book` to M4B, two cores": command("book", text, "-o", folder / "a.m4b"),
        }
        client.health()
        for name, way in ways.items():
            one = median(wall_s(way, [line]) for line in harness.lines()[: 2 * ROUNDS + 1])
            long = median(wall_s(way, hour) for _ in range(ROUNDS))
            yield [name, f"{1000 * one:.0f} ms", f"{seconds / long:.0f}× real time"]


def slow_jobs(harness: Harness, folder: Path) -> Iterator[list[str]]:
    slt, bdl = harness.voice("slt"), harness.corpus("bdl")
    cold = {"XDG_CACHE_HOME": str(folder / "cache"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    hello = ("say", "Hello, world.", "-o", folder / "a.wav")
    build = ("voice", "build", harness.corpus("slt"), "-o", folder / "voice", *HELD_OUT)
    train = ("vc", "train", "--voice", slt, "--target", bdl, "-o", folder / "a.vc")
    compare = ("costs", "compare", "--speech", "--voice", slt, "--join-cost", "overlap")
    jobs: dict[str, tuple[tuple[object, ...], dict[str, str]]] = {
        "the very first `say`": (hello, cold),
        "then the first `--convert john`": ((*hello, "--convert", "john"), cold),
        "then the first `--join-cost occ-gmm`": ((*hello, "--join-cost", "occ-gmm"), cold),
        "`--help`": (("--help",), {}),
        "`voice build`, slt with its labels": (build, {}),
        "`vc train`, slt to bdl": (train, {}),
        "`costs compare --speech`, slt, `overlap` and `none`": (compare, {}),
    }
    for name, (arguments, environment) in jobs.items():
        timed = run(*UNISEL, *arguments, environment=environment)
        yield [name, f"{timed.wall_s:.2f}", f"{timed.cpu_s:.2f}"]


if __name__ == "__main__":
    harness = Harness.from_command_line(__doc__)
    with harness.scratch() as folder:
        print_table(["", "one sentence", "an hour"], speaking(harness, folder))
        print_table(["", "wall s", "CPU s"], slow_jobs(harness, folder))
