"""unisel costs compare --speech"""

import json
import math

from synth.apps.cli import common
from synth.apps.cli.languages import lines_to_speak
from synth.evaluation.speech_comparison import BASELINE, Estimate, SpeechComparison, compare_speech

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
    common.print_table(list(zip(*columns, strict=True)))
    print(f"\nLines spoken: {result.sentences}. {_CAPTION}")


def _cell(figure: Estimate, form: str, sign: str = "") -> str:
    margin = format(figure.margin, form) if math.isfinite(figure.margin) else "?"
    return f"{figure.value:{sign}{form}} ±{margin}"
