"""The slt voice converted to bdl and to kathleen, and the bdl voice to slt."""

import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.harness import JUDGED_TITLES, UNISEL, Harness, print_table, run
from costs.audio.reading import read_audio
from synth.conversions import open_model
from vc import Converter

SPEAKERS = ("slt", "bdl", "kathleen")
#: The source, the target, how many of its sentences to train on, and further options.
Case = tuple[str, str, int, list[str]]
CASES: tuple[Case, ...] = (
    ("slt", "bdl", 100, []),
    ("slt", "kathleen", 100, []),
    ("slt", "bdl", 5, []),
    ("slt", "bdl", 100, ["--paper"]),
    ("bdl", "slt", 100, []),
)
HEADER = ["", "sentences", "nearest", "cosine", *JUDGED_TITLES, "training", "converting"]
Row = tuple[object, ...]


def rows(harness: Harness) -> Iterator[Row]:
    for source, cases in groupby(CASES, key=lambda case: case[0]):
        yield from rows_from(harness, source, list(cases))


def rows_from(harness: Harness, source: str, cases: list[Case]) -> Iterator[Row]:
    voice = harness.voice(source)
    with harness.scratch() as scratch:
        plain = harness.speak(scratch / "plain", "--voice", voice)
        cosines = harness.likeness(plain, SPEAKERS)["cosine"]
        targets = dict.fromkeys(target for _, target, _, _ in cases)
        unconverted = " and ".join(f"{cosines[target]:.2f}" for target in targets)
        yield f"{source}, not converted", "", "", unconverted, *harness.figures(plain), "", ""
        for number, (_, target, count, settings) in enumerate(cases):
            (folder := scratch / str(number)).mkdir()
            seconds = train(harness, voice, target, count, folder, settings)
            model = folder / "model"
            speech = harness.speak(folder / "speech", "--voice", voice, "--convert", model)
            scores = harness.likeness(speech, SPEAKERS)
            yield (
                " ".join([f"{source} to {target}", *(f"`{setting}`" for setting in settings)]),
                count,
                f"{scores['nearest'][target]:.0%}",
                f"{scores['cosine'][target]:.3f}",
                *harness.figures(speech),
                f"{seconds:.0f} s",
                f"{speed(model, plain):.0f}×",
            )


def train(
    harness: Harness, voice: Path, target: str, count: int, folder: Path, settings: list[str]
) -> float:
    """Train on the target's first sentences, without them in the source; return the wall time."""
    (recordings := folder / "target").mkdir()
    for path in sorted(harness.corpus(target).glob("wav/*"))[:count]:
        (recordings / path.name).symlink_to(path)
        settings = [*settings, "--exclude", path.stem]
    options = ("--voice", voice, "--target", recordings, "-o", folder / "model", *settings)
    return run(*UNISEL, "vc", "train", *options).wall_s


def speed(model: Path, speech: Path) -> float:
    """Return the multiple of real time at which one thread converts a folder of speech."""
    converter = Converter(open_model(model))
    sounds = [read_audio(path) for path in sorted(speech.glob("*.wav"))]
    with threadpool_limits(1):
        converter.convert(*sounds[0])  # loads the kernels
        began = time.process_time()
        for sound in sounds:
            converter.convert(*sound)
        return sum(len(audio) / rate for audio, rate in sounds) / (time.process_time() - began)


if __name__ == "__main__":
    print_table(HEADER, rows(Harness.from_command_line(__doc__, first=100)))
