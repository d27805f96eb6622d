"""Run the lesson, and draw its pictures from what it leaves."""

import re
import tempfile
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np

FOLDER = Path(__file__).parent


def run_lesson():
    """Run the page's blocks in the working folder, and return their variables."""
    page, names = FOLDER.with_suffix(".md").read_text(encoding="utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    return SimpleNamespace(**names)


def phone_in(lesson, context, feature="phone"):
    return lesson.voice.phones[context[lesson.COLUMN[feature]]].name


def halves(lesson):
    return [phone_in(lesson, context) + "₁₂"[half] for context, half in lesson.targets]


def targets(lesson):
    _, axes = plt.subplots(figsize=(10, 1.5), layout="constrained")
    cells = [
        [
            phone_in(lesson, context, name) if "phone" in name else context[lesson.COLUMN[name]]
            for context, _ in lesson.targets
        ]
        for name in lesson.PRICES
    ]
    cells[2] = ["" if stress > 2 else stress for stress in cells[2]]  # a pause has none
    rows = ["phone before", "phone after", "stress", "syllables to go"]
    shades = ["#dbe9f6"] * len(lesson.targets)
    axes.table(
        cells, None, "center", None, rows, None, "left", halves(lesson), shades, loc="center"
    )
    axes.axis("off")


def lattice_axes(lesson):
    _, axes = plt.subplots(figsize=(10, 4), layout="constrained")
    axes.set_xticks(range(len(lesson.targets)), halves(lesson))
    axes.set_ylabel("candidates, the best first")
    return axes


def lattice(lesson):
    image = lattice_axes(lesson).imshow(np.transpose(lesson.target_costs), aspect="auto")
    plt.colorbar(image, label="target cost")


def search(lesson):
    axes = lattice_axes(lesson)
    for t in range(1, len(lesson.columns)):
        for j in range(len(lesson.columns[t])):
            ending = [*lesson.target_costs[:t], np.where(np.arange(40) == j, 0, np.inf)]
            before = lesson.viterbi(ending, lesson.joins[:t])[-2]
            axes.plot(
                [t - 1, t],
                [before, j],
                color="0.8",
                linewidth=0.5,
                marker=".",
                zorder=1,
                label="back-pointers",
            )
        is_join = lesson.chosen[t] != lesson.chosen[t - 1] + 1
        style, label = ("o--C3", "a join") if is_join else ("o-C0", "neighbours in a recording")
        axes.plot([t - 1, t], lesson.places[t - 1 : t + 1], style, label=label)
    lines, labels = axes.get_legend_handles_labels()
    once = dict(zip(labels, lines, strict=True))
    axes.figure.legend(once.values(), once, loc="outside upper center", ncols=3)
    axes.invert_yaxis()


def join(lesson):
    voice, fade, chosen = lesson.voice, lesson.FADE, lesson.chosen
    pairs = [pair for pair in pairwise(chosen) if pair[1] != pair[0] + 1]
    left, right = max(pairs, key=lambda pair: lesson.ends[pair[0], 0])  # the loudest
    cut, start = voice.unit_starts[[left + 1, right]]
    samples = np.arange(-fade, 2 * fade)
    times = 1000 * samples / voice.sample_rate
    one, other = lesson.audio[cut + samples], lesson.audio[start + samples]
    slid = lesson.audio[start + lesson.best_lag(cut, start) + samples]
    share = np.clip(samples / fade, 0, 1)
    _, panels = plt.subplots(3, figsize=(10, 4.5), sharex=True, layout="constrained")
    panels[0].plot(times, one, times, other)
    panels[1].plot(times, one, times, slid)
    panels[2].plot(times, share * slid + (1 - share) * one, "k")
    for panel, title in zip(panels, ["as cut", "lined up", "faded"], strict=True):
        panel.axvspan(0, times[2 * fade], color="0.92")
        panel.set(ylabel=title, yticks=[])
    labels = ["the left unit's recording", "the right unit's", "the fade"]
    handles = [*panels[0].lines, *panels[0].patches]
    panels[0].figure.legend(handles, labels, loc="outside upper center", ncols=3)
    panels[2].set_xlabel("milliseconds from the cut")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        finished = run_lesson()
    for draw in (targets, lattice, search, join):
        draw(finished)
        plt.savefig(FOLDER / f"{draw.__name__}.png", dpi=80)
