"""unisel costs compare --speech"""

import argparse
import json
import math
from pathlib import Path

from costs.common.errors import UniselError
from synth.apps.cli import common
from synth.apps.cli.languages import lines_to_speak
from synth.apps.cli.tables import print_table
from synth.evaluation.rates import Estimate
from synth.evaluation.speech_comparison import BASELINE, SpeechComparison, compare_speech
from synth.selection.builtin_targets import DEFAULT_TARGET_COST

# Each measure's title, and the format of its numbers.
_COLUMNS = {
    "rough_joins": ("rough joins/s", ".2f"),
    "joins_per_s": ("joins/s", ".2f"),
    "units_differing": (f"units unlike {BASELINE}'s", ".0%"),
    "score": ("score", ".4g"),
}
_CAPTION = (
    "Fewer rough joins are better. ± is the 95% margin. A change is from the cost"
    f" {BASELINE}, line by line;\nif it is larger than its margin, it is unlikely to be chance."
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lines", type=Path, metavar="F", help="for --speech: your own sentences, one a line"
    )
    parser.add_argument(
        "--scorer",
        metavar="FILE.py:FUNCTION",
        help="for --speech: your own function from audio and its sample rate to a number",
    )
    common.add_search_options(parser)


def require_fitting_options(options: common.Options) -> None:
    """Refuse an option that this kind of comparison would ignore."""
    if options.speech and options.plot:
        raise UniselError("--plot draws the splice test's curves: omit it, or omit --speech")
    given = {
        "--lines": options.lines is not None,
        "--scorer": options.scorer is not None,
        "--weight": bool(options.weight),
        "--target-cost": options.target_cost != DEFAULT_TARGET_COST,
    }
    if not options.speech and any(given.values()):
        flag = next(flag for flag in given if given[flag])
        raise UniselError(f"{flag} is for comparing speech: add --speech")


def report(options: common.Options) -> None:
    result = compare_speech(
        options.join_cost,
        options.voice,
        lines=lines_to_speak(options.lines, options.voice) or None,
        scorer=options.scorer,
        progress=common.progress,
        **common.search_settings(options),
    )
    (_print_json if options.json else _print_ranking)(result)


def _print_json(result: SpeechComparison) -> None:
    report = {
        "sentences": result.sentences,
        **_as_json("speech", result.figures),
        **_as_json("change", result.changes),
        "failures": result.failures,
    }
    print(json.dumps(report, indent=2))


def _as_json(key: str, table: dict[str, dict[str, Estimate]]) -> dict[str, object]:
    def numbers(part: str) -> dict[str, object]:
        return {
            name: {measure: _rounded(getattr(figure, part)) for measure, figure in row.items()}
            for name, row in table.items()
        }

    return {key: numbers("value"), f"{key}_margin": numbers("margin")}


def _rounded(number: float) -> float | None:
    return float(f"{number:.6g}") if math.isfinite(number) else None  # JSON has no infinity


def _print_ranking(result: SpeechComparison) -> None:
    columns = [["cost", *result.figures]]
    for measure in result.figures[BASELINE]:
        title, form = _COLUMNS[measure]
        columns.append([title, *(_cell(row[measure], form) for row in result.figures.values())])
        if measure != "units_differing":  # which is a change already
            changes = (
                "" if name == BASELINE else _cell(row[measure], form, sign="+")
                for name, row in result.changes.items()
            )
            columns.append(["change", *changes])
    print_table(list(zip(*columns, strict=True)))
    print(f"\nLines spoken: {result.sentences}. {_CAPTION}")


def _cell(figure: Estimate, form: str, sign: str = "") -> str:
    margin = format(figure.margin, form) if math.isfinite(figure.margin) else "?"
    return f"{figure.value:{sign}{form}} ±{margin}"
