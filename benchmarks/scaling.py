"""How time and memory grow with the voice, the text and the cores, and how busy the kernels are."""

import os
import subprocess
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import TEST_RECORDINGS, UNISEL, Harness, print_table, run
from costs import distances
from synth.selection.weights import Pruning
from voices.corpus.layouts import read_corpus
from voices.language.english.script import SENTENCES

Row = tuple[str, str, str, str]


def compared(title: str, small: float, large: float, form: str) -> Row:
    return title, form.format(small), form.format(large), f"{large / small:.2f}"


def time_and_memory(*command: object) -> tuple[float, float]:
    """Return CPU seconds, and the largest process's peak MB."""
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        raise subprocess.CalledProcessError(code, process.args)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def larger_voice(harness: Harness) -> Iterator[Row]:
    if not (large := harness.work / "slt-tenfold").exists():
        entries = read_corpus(harness.data / "corpora" / "slt", TEST_RECORDINGS).entries
        with harness.scratch() as folder:
            for copy in range(10):
                for entry in entries:
                    stem = f"{folder}/{entry.name}_{copy}"
                    Path(stem + ".txt").write_text(entry.text, encoding="utf-8")
                    for path in filter(None, (entry.audio, entry.labels)):
                        Path(stem + path.suffix).symlink_to(path)
            _, memory = time_and_memory(*UNISEL, "voice", "build", folder, "-o", large)
        yield "building nine hours: largest process", "", f"{memory:.0f} MB", ""
    rounds = [
        [harness.bench(v, "euclidean") for v in (harness.voice("slt"), large)] for _ in range(3)
    ]
    for title, key in (("speaking", "synth_cpu_s"), ("loading", "load_s")):
        one, ten = (median(reports[i][key] for reports in rounds) for i in (0, 1))
        yield compared(f"10× the units: {title}", one, ten, "{:.2f} s")


def longer_text(harness: Harness) -> Iterator[Row]:
    say = (*UNISEL, "say", "--voice", harness.voice("slt"))
    with harness.scratch() as folder:
        short, long = Path(folder, "short.txt"), Path(folder, "long.txt")
        short.write_bytes(SENTENCES.read_bytes()[:40_000].rpartition(b"\n")[0] + b"\n")
        long.write_bytes(short.read_bytes() * 10)
        out = ("-o", Path(folder, "all.wav"))
        (time, memory), more = (time_and_memory(*say, "--file", f, *out) for f in (short, long))
        yield compared("10× the text: CPU time", time, more[0], "{:.1f} s")
        yield compared("10× the text: peak memory", memory, more[1], "{:.0f} MB")
        for source, destination in (("--file", "-o"), ("--lines", "--out-dir")):
            # Each run writes new files, since replacing old ones takes longer.
            runs = (
                (source, long, destination, f"{folder}/{n}{source}", "--jobs", n) for n in (1, 2)
            )
            one, two = (run(*say, *options).wall_s for options in runs)
            title = f"`{source}` with `--jobs 2`"
            yield title, f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}× as fast"


def kernels() -> Iterator[Row]:
    def rate(call: Callable[[], object], multiply_adds: int) -> float:
        call()
        repeats = max(10**8 // multiply_adds // 10, 1)
        return multiply_adds * repeats / min(timeit.repeat(call, number=repeats, repeat=5)) / 1e9

    random, m, n = np.random.default_rng(0), Pruning().beam, Pruning().candidates
    square = random.random((1024, 1024), np.float32)
    with threadpool_limits(1):
        peak = rate(partial(np.matmul, square, square), 1024**3)
    spectra = distances.code_spectra(random.random((n, 257)))
    # KL counts as two dot products, which is its cost as a matrix product.
    for name, kernel, rows, work in (
        ("euclidean", distances.euclidean, square[:n, :12].copy(), 12),
        ("kl", distances.symmetric_kl, spectra, 2 * 257),
    ):
        own = rate(partial(kernel, rows[:m], rows), m * n * work)
        yield compared(f"sgemm, and `{name}` on {m}×{n}", peak, own, "{:.1f} G multiply-adds/s")


if __name__ == "__main__":
    harness = Harness.from_command_line(__doc__)
    parts = (larger_voice(harness), longer_text(harness), kernels())
    print_table(["", "from", "to", "ratio"], (row for part in parts for row in part))
