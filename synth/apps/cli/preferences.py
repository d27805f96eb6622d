"""unisel costs compare --labels, for the sheets of the page's blind test."""

import json

from costs.common.errors import UniselError
from synth.apps.cli import common
from synth.evaluation import listening, preferences
from synth.evaluation.sheets import read_sheet

_CAPTION = "p is from a two-sided sign test, which leaves out the answers of 'neither'."


def are_given(options: common.Options) -> bool:
    """Does `--labels` name sheets of the blind test, and not of the splice test?"""
    kinds = [listening.COLUMNS, preferences.COLUMNS]
    found = {read_sheet(p, kinds)[0]: p for p in options.labels or ()}
    if len(found) > 1:
        raise UniselError(
            f"{found[preferences.COLUMNS]} is from the blind test and {found[listening.COLUMNS]}"
            " from the splice test: give each kind in a run of its own"
        )
    return preferences.COLUMNS in found


def report(options: common.Options) -> None:
    if options.plot or options.join_cost:
        raise UniselError("the blind test's sheets take neither --plot nor --join-cost: omit them")
    results = preferences.read_preferences(options.labels)
    if options.json:
        print(json.dumps({"preferences": [result._asdict() for result in results]}, indent=2))
        return
    rows = [["A", "B", "prefer A", "prefer B", "neither", "listeners", "p"]]
    rows += [[a, b, *map(str, counts), f"{p:.2g}"] for a, b, *counts, p in results]
    common.print_table(rows)
    print(f"\n{_CAPTION}")
