"""The TC-INCA paper's experiment: phonetic accuracy and normalised distance against INCA."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import librosa
import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.harness import Harness, print_table
from costs.audio.samples import to_float
from costs.common.arrays import Array
from costs.phones import PAUSE
from costs.pitch import track_pitch
from vc import training
from vc.cepstra import HOP, RATE, cosines
from vc.matching import Frames
from vc.regression import Regression
from vc.speaker import Speaker, level_cepstra
from voices.language.utterance import phones_of, without_stress
from voices.store.voice import Voice

TARGETS = ("kathleen", "bdl")
SIZES = (5, 10, 50, 100)
KINDS = ("parallel", "non-parallel")
METHODS = {"INCA": 0, "TC-INCA": None}  # T; None is the engine's rule
SETTINGS = ("paper's", "default")
TEST = [f"arctic_b{number:04d}" for number in range(490, 540)]
_TO_DECIBELS = 20 / np.log(10) * cosines(np.linspace(0, RATE / 2, 257))[1:]


class Labelled(NamedTuple):
    cepstra: Array
    phones: Array  # one for each frame


Corpus = dict[str, Labelled]
Results = dict[tuple[str, str, int, str, str], tuple[float, float]]


def labelled(harness: Harness, speaker: str) -> Corpus:
    """Return each sentence's frames, from its first phone to its last, with a voice's labels."""
    unused = [f"--exclude=arctic_{name}*" for name in ("a0[3-9]", "b0[0-3]", "b04[0-8]")]
    folder = harness.built(f"{speaker}-whole", speaker, *unused)
    recordings = Voice.open(folder).recordings()
    limits = Speaker.hear(((to_float(r.audio), RATE) for r in recordings), speaker).pitch[:2]
    sentences = {}
    for recording in recordings:
        audio = to_float(recording.audio)
        cepstra = level_cepstra(audio, track_pitch(audio, RATE, limits))
        names = np.array([without_stress(phone) for phone in phones_of(recording.words)])
        phones = names[np.searchsorted(recording.ends[:-1], np.arange(len(cepstra)) * HOP, "right")]
        first, last = np.flatnonzero(phones != PAUSE)[[0, -1]]
        sentences[recording.name] = Labelled(cepstra[first : last + 1], phones[first : last + 1])
    return sentences


def joined(corpus: Corpus, names: list[str]) -> tuple[Frames, Array]:
    cepstra, phones = zip(*(corpus[name] for name in names), strict=True)
    numbers = np.repeat(np.arange(len(names)), list(map(len, cepstra)))
    return Frames(np.concatenate(cepstra), numbers), np.concatenate(phones)


def aligned_test_frames(source: Corpus, target: Corpus) -> tuple[Array, Array]:
    """Pair the test sentences' frames by dynamic time warping, before any conversion."""
    pairs = []
    for name in (name for name in TEST if name in source and name in target):
        x, y = source[name].cepstra, target[name].cepstra
        path = librosa.sequence.dtw(*((c - c.mean(axis=0))[:, :25].T for c in (x, y)))[1]
        path = path[source[name].phones[path[:, 0]] != PAUSE]
        pairs.append((x[path[:, 0]], y[path[:, 1]]))
    return np.concatenate([x for x, _ in pairs]), np.concatenate([y for _, y in pairs])


def normalised_distance(mapping: Regression, x: Array, y: Array) -> float:
    def distortion(cepstra: Array) -> float:
        return np.sqrt(np.square((cepstra - y)[:, 1:] @ _TO_DECIBELS).mean(axis=1)).mean()

    return distortion(mapping(x)) / distortion(x)


def experiment(harness: Harness) -> Results:
    source, results = labelled(harness, "slt"), {}
    for name in TARGETS:
        target = labelled(harness, name)
        test = aligned_test_frames(source, target)
        shared = sorted(source.keys() & target.keys() - set(TEST))
        others = sorted(source.keys() - {*shared[: max(SIZES)], *TEST})
        for kind, size in product(KINDS, SIZES):
            x, x_phones = joined(source, (shared if kind == "parallel" else others)[:size])
            y, y_phones = joined(target, shared[:size])
            for chosen, (method, context) in product(SETTINGS, METHODS.items()):
                settings = training.Settings(context=context, paper=chosen == "paper's")
                warp = 1.0 if settings.paper else training.best_warp(x, y)
                alignment = training.align(x, y, warp, settings)
                ours, theirs = x_phones[alignment.sources], y_phones[alignment.targets]
                accuracy = 100 * np.mean((ours == theirs)[(ours != PAUSE) | (theirs != PAUSE)])
                mapping = training.converter_mapping(x, y, warp, alignment, settings)
                distance = normalised_distance(mapping, *test)
                results[name, kind, size, chosen, method] = accuracy, distance
    return results


def rows(results: Results) -> Iterator[list[object]]:
    for name, kind, size in product(TARGETS, KINDS, SIZES):
        row: list[object] = [name, kind, size]
        for chosen, (measure, digits) in product(SETTINGS, enumerate((1, 2))):
            scores = (results[name, kind, size, chosen, method][measure] for method in METHODS)
            row.append(" → ".join(f"{score:.{digits}f}" for score in scores))
        yield row


def plot(results: Results, path: Path) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, chosen in zip(figure.subplots(1, 2, sharey=True), SETTINGS, strict=True):
        for (method, colour), kind in product(zip(METHODS, ("C1", "C0"), strict=True), KINDS):
            means = [
                np.mean([results[t, kind, n, chosen, method][0] for t in TARGETS]) for n in SIZES
            ]
            line = "o-" if kind == "parallel" else "s--"
            axes.plot(SIZES, means, line, color=colour, label=f"{method}, {kind}")
        axes.set(xscale="log", xlabel="training sentences", title=f"{chosen} settings")
        axes.set_xticks(SIZES, map(str, SIZES))
        axes.grid(alpha=0.3)
    figure.axes[0].set(ylabel="phonetic accuracy (%)", ylim=(0, None))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    bench = Harness.from_command_line(__doc__)
    with threadpool_limits(1):
        found = experiment(bench)
    measures = [f"{chosen}: {measure}" for chosen in SETTINGS for measure in ("accuracy %", "ND")]
    print_table(["slt to", "sets", "sentences", *measures], rows(found))
    plot(found, bench.work / "tc-inca.png")
