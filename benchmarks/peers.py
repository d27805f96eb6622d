"""Every feature of `say --file` on hours of prose, beside Flite and eSpeak NG in the same run."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import av

from benchmarks.harness import ONE_THREAD, UNISEL, Harness, print_table, run

ROUNDS = 3  # each figure is the median of these, with all the engines taking turns
FLITE, ESPEAK = "Flite kal16", "eSpeak NG"


class Case(NamedTuple):
    command: Callable[[Path, Path], tuple[object, ...]]  # given the text and the output
    suffix: str = "wav"
    peer: str = ESPEAK


def say(*options: object, suffix: str = "wav", peer: str = ESPEAK) -> Case:
    return Case(
        lambda text, out: (*UNISEL, "say", "--file", text, "-o", out, *options), suffix, peer
    )


def cases(harness: Harness) -> dict[str, Case]:
    return {
        FLITE: Case(lambda text, out: ("flite", "-voice", "kal16", "-f", text, "-o", out)),
        ESPEAK: Case(lambda text, out: ("espeak-ng", "-f", text, "-w", out)),
        "slt": say("--voice", harness.voice("slt"), peer=FLITE),
        "built-in": say(),
        "`--join-cost occ-gmm`": say("--join-cost", "occ-gmm"),
        "`--pitch 2`": say("--pitch", 2),
        "`--speed 1.5`": say("--speed", 1.5),
        "`--convert john`": say("--convert", "john"),
        **{f"to {name}": say(suffix=name.lower()) for name in ("MP3", "Opus", "AAC", "FLAC")},
    }


def speed(case: Case, short: Path, long: Path) -> float:
    """Return the seconds of audio made in a second of CPU, less what one sentence takes."""
    totals = []
    for text in (short, long):
        out = text.with_suffix(f".{case.suffix}")
        cpu_s = run(*case.command(text, out), environment=ONE_THREAD).cpu_s
        with av.open(out) as file:
            lengths = [(p.duration or 0) * float(p.time_base or 0) for p in file.demux(audio=0)]
            totals.append((cpu_s, sum(lengths)))
        out.unlink()
    (start_s, first_s), (cpu_s, audio_s) = totals
    return (audio_s - first_s) / (cpu_s - start_s)


def rows(harness: Harness) -> Iterator[list[str]]:
    engines, sentences = cases(harness), harness.prose()
    speeds: dict[str, list[float]] = {name: [] for name in engines}
    with harness.scratch() as folder:
        short, long = folder / "short.txt", folder / "long.txt"
        short.write_text("Ready.", encoding="utf-8")
        (warm := folder / "warm.txt").write_text("\n".join(sentences[:20]), encoding="utf-8")
        long.write_text("\n".join(sentences), encoding="utf-8")
        for case in engines.values():  # whatever is done only on first use
            run(*case.command(warm, warm.with_suffix(f".{case.suffix}")))
        for _ in range(ROUNDS):
            for name, case in engines.items():
                speeds[name].append(speed(case, short, long))
    for name, case in engines.items():
        ratios = (
            ours / theirs for ours, theirs in zip(speeds[name], speeds[case.peer], strict=True)
        )
        against = "" if name in (FLITE, ESPEAK) else f"{median(ratios):.2f} of {case.peer}"
        yield [name, f"{median(speeds[name]):.0f}", against]


if __name__ == "__main__":
    print_table(["", "× real time", "against the peer"], rows(Harness.from_command_line(__doc__)))
