"""Time `unisel book` on a book of a given length, and measure its memory, loudness and peaks.

The book is the two tales of corpora/chapters, over and over. Nothing that is spoken is cached.
"""

import argparse
import sys
from bisect import bisect_right
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import av
import numpy as np

from benchmarks.harness import UNISEL, Harness, print_table, run
from synth import Synthesizer

CHAPTER_MINUTES = 20
COLUMNS = ["output", "hours", "wall s", "CPU s", "× real time", "largest process, MB"]


def write_book(harness: Harness, path: Path, hours: float) -> None:
    tales = sorted(harness.corpus("chapters").glob("*/*.txt"))
    paragraphs = [p for tale in tales for p in tale.read_text("utf-8").strip().split("\n\n")]
    sample = "\n\n".join(paragraphs)
    per_second = len(sample) / Synthesizer().synthesize(sample).timeline.seconds
    parts, seconds, chapters = [], 0.0, 0
    for paragraph in cycle(paragraphs):
        if seconds >= 3600 * hours:
            break
        if seconds >= 60 * CHAPTER_MINUTES * chapters:
            chapters += 1
            parts.append(f"# Chapter {chapters}")
        parts.append(paragraph)
        seconds += (len(paragraph) + 2) / per_second
    path.write_text("\n\n".join(parts), encoding="utf-8")


def chapter_levels(path: Path) -> Iterator[tuple[float, float, float]]:
    """Decode a file. Yield each chapter's seconds, and its RMS and peak in dB."""
    with av.open(path) as file:
        ends = [c["end"] * (c["time_base"] or 1) for c in file.chapters()][:-1]
        totals = np.zeros((len(ends) + 1, 3))  # samples, energy, peak
        rate = file.streams.audio[0].sample_rate
        for frame in file.decode(audio=0):
            chapter = bisect_right(ends, frame.time or 0)
            samples = frame.to_ndarray()[0]
            totals[chapter, :2] += len(samples), samples @ samples
            totals[chapter, 2] = max(totals[chapter, 2], np.abs(samples).max())
    for count, energy, peak in totals:
        yield count / rate, 10 * np.log10(energy / count), 20 * np.log10(peak)


def rows(harness: Harness, hours: float, options: list[str]) -> Iterator[list[str]]:
    with harness.scratch() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        run(sys.executable, "-m", __spec__.name, folder, "--hours", hours, "--write-only")
        for title, output in (("M4B", folder / "book.m4b"), ("MP3", folder / "book")):
            _, wall, cpu, peak_mb = run(*UNISEL, "book", folder / "book.md", "-o", output, *options)
            files = sorted(output.glob("*.mp3")) or [output]
            seconds, rms, peaks = np.array([c for f in files for c in chapter_levels(f)]).T
            yield [
                title,
                f"{seconds.sum() / 3600:.2f}",
                *(f"{figure:.0f}" for figure in (wall, cpu, seconds.sum() / wall, peak_mb)),
                f"{rms.min():.1f} to {rms.max():.1f}",
                f"{peaks.max():.1f}",
            ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the command.")
    parser.add_argument("work", type=Path, help="a folder with room for the audio")
    parser.add_argument("--hours", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--write-only", action="store_true", help="just write WORK/book.md")
    given, others = parser.parse_known_args()
    harness = Harness.in_folder(given.work)
    if given.write_only:
        write_book(harness, harness.work / "book.md", given.hours[0])
    else:
        table = (row for hours in given.hours for row in rows(harness, hours, others))
        print_table([*COLUMNS, "chapters' RMS, dB", "highest peak, dB"], table)
