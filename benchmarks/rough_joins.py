"""Does `rough_joins` rank costs and settings as the judge's `natural` does?"""

import hashlib
import json
from collections.abc import Iterator

from scipy.stats import spearmanr

from benchmarks.harness import UNISEL, Harness, print_table, run
from costs.plugins.registry import DEFAULT_JOIN_COST, JOIN_COSTS
from synth import Weights

SPEAKERS = ("lj", "slt", "bdl")
SENTENCES = 150
JOIN_WEIGHTS = {name: weight for name, weight in vars(Weights()).items() if "join" in name}
#: Each setting's join cost and changed weights. The list was fixed before the measure was designed.
SETTINGS: dict[str, tuple[str, dict[str, float]]] = {
    **{name: (name, {}) for name in JOIN_COSTS.built_in},
    **{
        f"join weights ×{factor}": (
            DEFAULT_JOIN_COST,
            {name: factor * weight for name, weight in JOIN_WEIGHTS.items()},
        )
        for factor in (0, 0.25, 0.5, 2, 4)
    },
    **{f"beam {size}": (DEFAULT_JOIN_COST, {"beam": size}) for size in (1, 4)},
    "beam 50, 100 candidates": (DEFAULT_JOIN_COST, {"beam": 50, "candidates": 100}),
}


def natural(harness: Harness, options: list[object]) -> float:
    """Speak the sentences and judge them. Audio that was judged before is not judged again."""
    with harness.scratch() as folder:
        spoken = sorted(harness.speak(folder, *options).glob("*.wav"))
        audio = b"".join(path.read_bytes() for path in spoken)
        scores = harness.work / f"natural-{hashlib.sha256(audio).hexdigest()[:16]}.json"
        if not scores.exists():
            scores.write_text(json.dumps(harness.judge([folder], ["natural"])[0]), encoding="utf-8")
    return json.loads(scores.read_text(encoding="utf-8"))["natural"]


def measured(harness: Harness, speaker: str) -> Iterator[tuple[str, float, float, float]]:
    """Yield each setting's title, `natural`, rough joins a second and joins a second."""
    voice = harness.voice(speaker)
    for title, (cost, weights) in SETTINGS.items():
        options: list[object] = ["--voice", voice, "--join-cost", cost]
        options += [f"--weight={name}={weight}" for name, weight in weights.items()]
        command = ("costs", "compare", "--speech", "--json", "--lines", harness.sentences)
        figures = json.loads(run(*UNISEL, *command, *options).output)["speech"][cost]
        yield title, natural(harness, options), figures["rough_joins"], figures["joins_per_s"]


def correlations(rows: list[tuple[str, float, float, float]]) -> list[str]:
    """Return Spearman's correlation of `natural` with rough joins, and with all joins."""
    _, judged, *measures = zip(*rows, strict=True)
    return [f"{spearmanr(judged, measure).statistic:.2f}" for measure in measures]


def main(harness: Harness) -> None:
    summary = []
    for speaker in SPEAKERS:
        rows = list(measured(harness, speaker))
        cells = [(title, *(f"{figure:.2f}" for figure in figures)) for title, *figures in rows]
        print_table([speaker, "natural", "rough joins/s", "joins/s"], cells)
        print()
        costs_alone = [row for row in rows if row[0] in JOIN_COSTS.built_in]
        summary.append([speaker, *correlations(rows), *correlations(costs_alone)])
    among = (f"{len(SETTINGS)} settings", f"{len(JOIN_COSTS.built_in)} costs")
    header = [f"{measure}, {some}" for some in among for measure in ("rough joins", "all joins")]
    print_table(["voice", *header], summary)


if __name__ == "__main__":
    main(Harness.from_command_line(__doc__, first=SENTENCES))
