"""Speed, sound and search errors on slt, as the candidates and the beam vary."""

import time

import numpy as np
from matplotlib.figure import Figure

from benchmarks.harness import Harness, cells, print_table
from synth import Speech, Synthesizer
from synth.selection.weights import Pruning

DEFAULT = (Pruning().candidates, Pruning().beam)
SIZES = [(1, 1), (4, 4), DEFAULT, (150, 150)]  # candidates, beam
UNPRUNED = 1000


def speak(harness: Harness, candidates: int, beam: int) -> tuple[list[Speech], float]:
    """Return the speech, and how many times as fast as real time it was made."""
    tts = Synthesizer(harness.voice("slt"), pruning=Pruning(candidates=candidates, beam=beam))
    tts.synthesize("Ready.")
    lines, began = harness.lines(), time.process_time()
    speech = [tts.synthesize(line) for line in lines]
    return speech, sum(len(s.audio) / s.sample_rate for s in speech) / (time.process_time() - began)


def main() -> None:
    harness = Harness.from_command_line(__doc__)
    best = np.array([s.cost for s in speak(harness, UNPRUNED, UNPRUNED)[0]])
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes, rows = figure.subplots(), []
    for size in SIZES:
        speech, speed = speak(harness, *size)
        excess = [s.cost for s in speech] / best - 1
        with harness.scratch() as folder:
            for number, sentence in enumerate(speech):
                sentence.save(folder / f"{number:04d}.wav")
            (verdict,) = harness.judge([folder], ["natural"])
        errors = f"{np.mean(excess > 1e-5):.0%}"
        rows.append((*size, f"{speed:.0f}×", *cells(verdict), errors, f"{excess.mean():.1%}"))
        point = speed, verdict["natural"]
        axes.scatter(*point, color="tab:red" if size == DEFAULT else "tab:blue")
        axes.annotate("{}, {}".format(*size), point, (5, 3), textcoords="offset points")
    axes.set(xlabel="text to samples, × real time", ylabel="natural", title="candidates, beam")
    axes.margins(0.15)
    figure.savefig(harness.work / "pruning.png", dpi=110)
    header = ["candidates", "beam", "speed", "natural", "search errors", "excess cost"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
