"""What the benchmarks share: the data, a work folder, the peer and the judge."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from voices.catalogue import VOICES

TOOLS = Path(__file__).parent / "tools"
UNISEL = (sys.executable, "-m", "synth")
PEER = (sys.executable, TOOLS / "festival_multisyn.py")
TEST_RECORDINGS = ("arctic_b049*", "arctic_b05*")
HELD_OUT = [f"--exclude={pattern}" for pattern in TEST_RECORDINGS]
JUDGED, JUDGED_TITLES = ("natural", "wer"), ("natural", "WER %")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Run(NamedTuple):
    output: str
    wall_s: float
    cpu_s: float
    peak_mb: float  # of the largest process


def run(*command: object, environment: dict[str, str] | None = None) -> Run:
    """Run a command to its end, and measure it together with the processes that it waited for."""
    began, settings = time.perf_counter(), os.environ | (environment or {})
    arguments = [str(part) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=settings) as process:
        output = "".join(process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        raise subprocess.CalledProcessError(code, arguments)
    cpu_s = usage.ru_utime + usage.ru_stime
    return Run(output, time.perf_counter() - began, cpu_s, usage.ru_maxrss * 1024 / 1e6)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("|", " | ".join(header), "|\n|" + " --- |" * len(header))
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def cells(verdict: dict[str, Any]) -> list[str]:
    """Give each of a verdict's figures with its 95% margin."""
    forms = {name: ".1f" if name == "wer" else ".2f" for name in verdict["margin"]}
    return [f"{verdict[n]:{form}} ± {verdict['margin'][n]:{form}}" for n, form in forms.items()]


@dataclass(frozen=True)
class Harness:
    data: Path
    work: Path
    sentences: Path

    @classmethod
    def from_command_line(cls, purpose: str | None, first: int | None = None) -> Self:
        """With `first`, only so many test sentences are used, unless --sentences is given."""
        parser = argparse.ArgumentParser(description=purpose)
        parser.add_argument("work", type=Path, help="a folder for voices, which are used again")
        parser.add_argument("--sentences", type=Path, help="default: text/harvard-test.txt")
        options = parser.parse_args()
        harness = cls.in_folder(options.work)
        if not options.sentences and first:
            options.sentences = harness.work / f"first-{first}.txt"
            options.sentences.write_text("\n".join(harness.lines()[:first]), encoding="utf-8")
        return replace(harness, sentences=options.sentences or harness.sentences)

    @classmethod
    def in_folder(cls, work: Path, sentences: str = "harvard-test.txt") -> Self:
        if "UNISEL_DATA" not in os.environ:
            sys.exit("set UNISEL_DATA to the folder that docs/benchmarks.md describes")
        data = Path(os.environ["UNISEL_DATA"]).resolve()
        work.mkdir(parents=True, exist_ok=True)
        return cls(data, work.resolve(), data / "text" / sentences)

    def lines(self) -> list[str]:
        return self.sentences.read_text(encoding="utf-8").splitlines()

    def prose(self) -> list[str]:
        """Return some hours of sentences from Wikipedia, full of names and numbers."""
        rows = (self.data / "text" / "homographs-eval.tsv").read_text(encoding="utf-8").splitlines()
        return [row.partition("\t")[0] for row in rows]

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            yield Path(folder)

    def corpus(self, name: str) -> Path:
        return self.data / "corpora" / name

    def voice(self, speaker: str) -> Path:
        """Return a speaker's voice, without the test recordings."""
        return VOICES.built_in_paths().get(speaker) or self.built(speaker, speaker, *HELD_OUT)

    def built(self, name: str, corpus: str, *options: object) -> Path:
        """Return a voice in the work folder, and build it first if it is not there."""
        if not (folder := self.work / name).exists():
            run(*UNISEL, "voice", "build", self.corpus(corpus), "-o", folder, *options)
        return folder

    def peer_voice(self) -> Path:
        if not (folder := self.work / "festival").exists():
            self.build_peer()
        return folder

    def build_peer(self) -> Run:
        folders = self.corpus("slt"), self.work / "festival"
        return run(*PEER, "build", *folders, environment=ONE_THREAD)

    def bench(self, voice: Path, cost: str) -> dict[str, float]:
        options = ("--voice", voice, "--lines", self.sentences, "--join-cost", cost, "--json")
        return json.loads(run(*UNISEL, "bench", *options).output)[cost]

    def judge(
        self, folders: Sequence[Path], only: Sequence[str] = JUDGED, text: Path | None = None
    ) -> list[dict[str, Any]]:
        """Return the judge's verdict on each folder of speech; tools/judge.py lists its fields."""
        options = ["--each", *(f"--only={name}" for name in only)]
        output = run(TOOLS / "judge", "speech", text or self.sentences, *folders, *options).output
        return [json.loads(line) for line in output.splitlines()]

    def figures(self, folder: Path) -> list[str]:
        """Return a folder's cells for the columns `JUDGED_TITLES`."""
        return cells(self.judge([folder])[0])

    def likeness(self, folder: Path, speakers: Iterable[str]) -> dict[str, dict[str, float]]:
        """Return the mean "cosine" to each speaker, and the share of files "nearest" to each."""
        likes = [f"--like={name}={self.corpus(name) / 'wav'}" for name in speakers]
        return json.loads(run(TOOLS / "judge", "speaker", folder, *likes).output)

    def speak(self, folder: Path, *options: object) -> Path:
        run(*UNISEL, "say", "--lines", self.sentences, "--out-dir", folder, *options)
        return folder

    def speak_and_judge(self, *options: object) -> list[str]:
        with self.scratch() as folder:
            return self.figures(self.speak(folder, *options))
