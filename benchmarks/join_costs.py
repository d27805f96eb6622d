"""Each join cost on slt: how it ranks joins, and how it sounds."""

import json
from collections.abc import Iterator

from benchmarks.harness import UNISEL, Harness, print_table, run
from benchmarks.rough_joins import SENTENCES, natural
from costs.plugins.registry import JOIN_COSTS

HEADER = ["cost", "splices", "fitted on a fifth", "joins/s", "rough joins/s", "natural"]


def rows(harness: Harness) -> Iterator[tuple[str, ...]]:
    voice = harness.voice("slt")
    compare = (*UNISEL, "costs", "compare", "--json", "--voice", voice)
    splices = json.loads(run(*compare).output)
    speech = json.loads(run(*compare, "--speech", "--lines", harness.sentences).output)

    def accepted(size: str, cost: str) -> str:
        value, margin = (
            r["by_corpus_size"][size][cost]["all"] for r in (splices, splices["margin"])
        )
        return f"{value:.0f} ± {margin:.0f}"

    def spoken(measure: str, cost: str) -> str:
        return (
            f"{speech['speech'][cost][measure]:.2f} ± {speech['speech_margin'][cost][measure]:.2f}"
        )

    for cost in JOIN_COSTS.built_in:
        judged = natural(harness, ["--voice", voice, "--join-cost", cost])
        yield (
            f"`{cost}`",
            *(accepted(size, cost) for size in ("100", "20")),
            *(spoken(measure, cost) for measure in ("joins_per_s", "rough_joins")),
            f"{judged:.2f}",
        )


if __name__ == "__main__":
    print_table(HEADER, rows(Harness.from_command_line(__doc__, first=SENTENCES)))
