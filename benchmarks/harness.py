"""What the benchmarks share: the data, a work folder, the peer and the judge."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from voices.store.built_in import BUILT_IN

TOOLS = Path(__file__).parent / "tools"
UNISEL = (sys.executable, "-m", "synth")
PEER = (sys.executable, TOOLS / "festival_multisyn.py")
TEST_RECORDINGS = ("arctic_b049*", "arctic_b05*")
HELD_OUT = [part for pattern in TEST_RECORDINGS for part in ("--exclude", pattern)]
JUDGED, JUDGED_TITLES = ("natural", "wer"), ("natural", "WER %")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Run(NamedTuple):
    output: str
    wall_s: float
    cpu_s: float


def run(*command: object, environment: dict[str, str] | None = None) -> Run:
    cpu, wall = sum(os.times()[2:4]), time.perf_counter()
    output = subprocess.check_output(
        [str(part) for part in command], text=True, env={**os.environ, **(environment or {})}
    )
    return Run(output, time.perf_counter() - wall, sum(os.times()[2:4]) - cpu)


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
        """A benchmark with many rows to judge takes only the `first` test sentences by default."""
        parser = argparse.ArgumentParser(description=purpose)
        parser.add_argument("work", type=Path, help="a folder for voices, which are used again")
        parser.add_argument("--sentences", type=Path, help="default: text/harvard-test.txt")
        options = parser.parse_args()
        harness = cls.in_folder(options.work, "harvard-test.txt")
        if not options.sentences and first:
            options.sentences = harness.work / f"first-{first}.txt"
            options.sentences.write_text("\n".join(harness.lines()[:first]), encoding="utf-8")
        return replace(harness, sentences=options.sentences or harness.sentences)

    @classmethod
    def in_folder(cls, work: Path, sentences: str) -> Self:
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

    def scratch(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(dir=self.work)

    def voice(self, speaker: str) -> Path:
        if speaker == BUILT_IN:
            return Path(BUILT_IN)
        if not (folder := self.work / speaker).exists():
            run(*UNISEL, "voice", "build", self.data / "corpora" / speaker, "-o", folder, *HELD_OUT)
        return folder

    def peer_voice(self) -> Path:
        if not (folder := self.work / "festival").exists():
            self.build_peer()
        return folder

    def build_peer(self) -> Run:
        corpus = self.data / "corpora" / "slt"
        return run(*PEER, "build", corpus, self.work / "festival", environment=ONE_THREAD)

    def bench(self, voice: Path | str, cost: str) -> dict[str, float]:
        options = ("--voice", voice, "--lines", self.sentences, "--join-cost", cost, "--json")
        return json.loads(run(*UNISEL, "bench", *options).output)[cost]

    def judge(
        self, folders: Sequence[Path | str], only: Sequence[str] = JUDGED, text: Path | None = None
    ) -> list[dict[str, Any]]:
        """Return the judge's verdict on each folder of speech; its own usage names the fields."""
        options = ["--each", *(f"--only={name}" for name in only)]
        output = run(TOOLS / "judge", "speech", text or self.sentences, *folders, *options).output
        return [json.loads(line) for line in output.splitlines()]

    def figures(self, folder: Path | str) -> list[str]:
        """Return a folder's cells for the columns `JUDGED_TITLES`."""
        return cells(self.judge([folder])[0])

    def likeness(
        self, folder: Path | str, speakers: dict[str, Path]
    ) -> dict[str, dict[str, float]]:
        """Return the mean "cosine" to each speaker, and the share of files "nearest" to each."""
        likes = [f"--like={name}={recordings}" for name, recordings in speakers.items()]
        return json.loads(run(TOOLS / "judge", "speaker", folder, *likes).output)

    def recordings(self, speaker: str) -> list[Path]:
        return sorted((self.data / "corpora" / speaker / "wav").iterdir())

    def speak(self, folder: Path, *options: object) -> Path:
        run(*UNISEL, "say", "--lines", self.sentences, "--out-dir", folder, *options)
        return folder

    def speak_and_judge(self, *options: object) -> list[str]:
        with self.scratch() as folder:
            return self.figures(self.speak(Path(folder), *options))
