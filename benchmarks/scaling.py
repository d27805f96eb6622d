"""How time and memory grow with the voice, the text and the cores."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import TEST_RECORDINGS, UNISEL, Harness, print_table, run
from costs.plugins.registry import DEFAULT_JOIN_COST
from voices.corpus.read.layouts import read_corpus
from voices.script.english import SENTENCES

Row = tuple[str, str, str, str]


def compared(title: str, small: float, large: float, form: str) -> Row:
    return title, form.format(small), form.format(large), f"{large / small:.2f}"


def larger_voice(harness: Harness) -> Iterator[Row]:
    if not (large := harness.work / "slt-tenfold").exists():
        entries = read_corpus(harness.corpus("slt"), TEST_RECORDINGS).entries
        with harness.scratch() as folder:
            for copy in range(10):
                for entry in entries:
                    stem = f"{folder}/{entry.name}_{copy}"
                    Path(stem + ".txt").write_text(entry.text, encoding="utf-8")
                    for path in filter(None, (entry.audio, entry.labels)):
                        Path(stem + path.suffix).symlink_to(path)
            memory = run(*UNISEL, "voice", "build", folder, "-o", large).peak_mb
        yield "building nine hours: largest process", "", f"{memory:.0f} MB", ""
    rounds = [
        [harness.bench(v, DEFAULT_JOIN_COST) for v in (harness.voice("slt"), large)]
        for _ in range(3)
    ]
    for title, key in (("speaking", "synth_cpu_s"), ("loading", "load_s")):
        one, ten = (median(reports[i][key] for reports in rounds) for i in (0, 1))
        yield compared(f"10× the units: {title}", one, ten, "{:.2f} s")


def longer_text(harness: Harness) -> Iterator[Row]:
    say = (*UNISEL, "say", "--voice", harness.voice("slt"))
    with harness.scratch() as folder:
        short, long = folder / "short.txt", folder / "long.txt"
        short.write_bytes(SENTENCES.read_bytes()[:40_000].rpartition(b"\n")[0] + b"\n")
        long.write_bytes(short.read_bytes() * 10)
        out = ("-o", folder / "all.wav")
        once, tenfold = (run(*say, "--file", text, *out) for text in (short, long))
        yield compared("10× the text: CPU time", once.cpu_s, tenfold.cpu_s, "{:.1f} s")
        yield compared("10× the text: peak memory", once.peak_mb, tenfold.peak_mb, "{:.0f} MB")
        for source, destination in (("--file", "-o"), ("--lines", "--out-dir")):
            # Each run writes new files, since replacing old ones takes longer.
            runs = (
                (source, long, destination, f"{folder}/{n}{source}", "--jobs", n) for n in (1, 2)
            )
            one, two = (run(*say, *options).wall_s for options in runs)
            title = f"`{source}` with `--jobs 2`"
            yield title, f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}× as fast"


if __name__ == "__main__":
    harness = Harness.from_command_line(__doc__)
    parts = (larger_voice(harness), longer_text(harness))
    print_table(["", "from", "to", "ratio"], (row for part in parts for row in part))
