"""Search the weights on three voices: python -m recipes.weights WORK_FOLDER [ROUNDS [PAIRS]]

One setting of all the weights takes minutes to judge, and there are too many to try one by one. So
every weight is nudged up or down at once, at random, and a sentence is spoken with those nudges
and with their opposites. A regression over many such pairs gives each weight's own effect. Only
those whose effect is beyond its margin are moved. The sentences are for tuning, not the test set.
"""

import argparse
import math
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Harness, print_table
from costs.common.arrays import Array
from synth import Synthesizer, Weights

SPEAKERS = ("lj", "slt", "bdl")
FACTOR = 2  # that a nudge multiplies or divides a weight by
ADDED = {"contrast": 0.3, "energy_contrast": 0.2, "lengthening": 0.2, "retiming": 0.15}
ADDED |= dict.fromkeys(("pitch", "pitch_contrast", "retuning"), 0)  # neither judge hears a tune
DOUBT_PRICE = 0.3  # the naturalness that one unit of the recogniser's doubt is worth
STEP = 0.5  # of a nudge
SURE = 2.5  # standard errors; with this many weights, 2 would move one by chance in every round


class Effects(NamedTuple):
    """For each weight, what one nudge upwards does."""

    natural: Array
    doubt: Array
    gain: Array  # the two together
    error: float  # the standard error of a gain


def nudged(weights: Weights, nudges: Array) -> Weights:
    values = {
        name: max(value + ADDED[name] * nudge, 0) if name in ADDED else value * FACTOR**nudge
        for (name, value), nudge in zip(asdict(weights).items(), nudges.tolist(), strict=True)
    }
    return Weights(**values)


def measure(harness: Harness, weights: Weights, pairs: int, seed: int) -> Effects:
    random, lines = np.random.default_rng(seed), harness.lines()
    nudges = random.choice([-1.0, 1.0], (pairs, len(asdict(weights))))
    with harness.scratch() as folder:
        spoken: list[str] = []
        for number, row in enumerate(nudges):
            voice, line = harness.voice(SPEAKERS[number % len(SPEAKERS)]), random.choice(lines)
            for signs in (row, -row):
                speech = Synthesizer(voice, weights=nudged(weights, signs)).synthesize(str(line))
                speech.save(folder / f"{len(spoken):06d}.wav")
                spoken.append(line)
        (sentences := folder / "sentences.txt").write_text("\n".join(spoken), "utf-8")
        (verdict,) = harness.judge([folder], ("natural", "doubt"), sentences)
    natural, doubt = (np.array(verdict["each"][name]) for name in ("natural", "doubt"))
    scores = np.column_stack([natural, doubt, natural - DOUBT_PRICE * doubt])
    changes = (scores[::2] - scores[1::2]) / 2
    effects = np.linalg.lstsq(nudges, changes)[0]
    unexplained = (changes - nudges @ effects)[:, -1].std(ddof=nudges.shape[1])
    return Effects(effects[:, 0], effects[:, 1], effects[:, 2], unexplained / math.sqrt(pairs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("rounds", type=int, nargs="?", default=3)
    parser.add_argument("pairs", type=int, nargs="?", default=900)
    options = parser.parse_args()
    harness, weights = Harness.in_folder(options.work, "harvard-tune.txt"), Weights()
    for seed in range(options.rounds):
        effects = measure(harness, weights, options.pairs, seed)
        sure = np.abs(effects.gain) > SURE * effects.error
        moved = nudged(weights, np.where(sure, STEP * np.sign(effects.gain), 0))
        rows = [
            (name, f"{old:.3g}", *(f"{e[i]:+.3f}" for e in effects[:3]), f"{new:.3g}")
            for i, ((name, old), new) in enumerate(
                zip(asdict(weights).items(), asdict(moved).values(), strict=True)
            )
        ]
        gain = f"gain ± {SURE * effects.error:.3f}"
        print_table(["weight", "was", "natural", "doubt", gain, "now"], rows)
        if not sure.any():
            break
        weights = moved


if __name__ == "__main__":
    main()
