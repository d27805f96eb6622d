"""Each join cost on slt: how it ranks joins, how it sounds, and how fast it selects."""

import json
from collections.abc import Iterator

from benchmarks.harness import UNISEL, Harness, print_table, run
from costs.registry import JOIN_COSTS

VOWELS = ("AA", "EH", "OW", "IY", "UW", "all")


def rows(harness: Harness) -> Iterator[tuple[object, ...]]:
    voice = harness.voice("slt")
    costs = {f"`{name}`": name for name in JOIN_COSTS.built_in}
    options = [part for cost in costs.values() for part in ("--join-cost", cost)]
    options.append("--json")
    compared = json.loads(run(*UNISEL, "costs", "compare", "--voice", voice, *options).output)
    full, *smaller = compared["by_corpus_size"].values()
    for title, cost in costs.items():
        percents = [*(full[cost][v] for v in VOWELS), *(size[cost]["all"] for size in smaller)]
        speed = harness.bench(voice, cost)["select_x_real_time"]
        scores = harness.speak_and_judge("--voice", voice, "--join-cost", cost)
        yield title, *map(round, percents), *scores, f"{speed:.0f}×"


if __name__ == "__main__":
    header = ["cost", *VOWELS, "all, 50%", "all, 20%", "WER %", "predicted MOS", "selection"]
    print_table(header, rows(Harness.from_command_line(__doc__)))
