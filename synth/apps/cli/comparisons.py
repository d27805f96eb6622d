"""The reports of `unisel costs compare`: on speech, on splices, and on the blind test."""

import json
import math

from costs.common.errors import UniselError
from costs.common.files import require_outputs
from synth.apps.cli import common
from synth.evaluation import listening, preferences
from synth.evaluation.sheets import read_sheet
from synth.evaluation.speech_comparison import BASELINE, Estimate, SpeechComparison, compare_speech
from synth.evaluation.splice_comparison import (
    ALL_VOWELS,
    CORPUS_SIZES,
    SpliceComparison,
    Table,
    compare_splices,
)
from synth.export import plots
from synth.export.encoding import suffix_of
from synth.voice_choice import choose_voice
from voices.catalogue import open_voice

# Each measure's title, and the format of its numbers.
_COLUMNS = {
    "rough_joins": ("rough joins/s", ".2f"),
    "joins_per_s": ("joins/s", ".2f"),
    "units_differing": (f"units unlike {BASELINE}'s", ".0%"),
    "score": ("score", ".4g"),
}
_SPEECH_CAPTION = (
    "Fewer rough joins are better. ± is the 95% margin. A change is from the cost"
    f" {BASELINE}, line by line;\nif it is larger than its margin, it is unlikely to be chance."
)
_STAND_IN = (
    "Natural joins with their phase broken, against same-vowel splices of like pitch and energy."
    " This stands in for listeners, and is not comparable with the paper's figures."
)
_LISTENERS = "Splices that most listeners heard as continuous, against those that most did not."
_SIGN_TEST = "p is from a two-sided sign test, which leaves out the answers of 'neither'."


def report_speech(options: common.Options) -> None:
    result = compare_speech(
        options.join_cost,
        options.voice,
        lines=common.lines_to_speak(options.lines, options.voice) or None,
        scorer=options.scorer,
        progress=common.progress,
        **common.search_settings(options),
    )
    (_print_speech_json if options.json else _print_ranking)(result)


def _print_speech_json(result: SpeechComparison) -> None:
    report = {
        "sentences": result.sentences,
        **_estimates_as_json("speech", result.figures),
        **_estimates_as_json("change", result.changes),
        "failures": result.failures,
    }
    print(json.dumps(report, indent=2))


def _estimates_as_json(key: str, table: dict[str, dict[str, Estimate]]) -> dict[str, object]:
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
    print(f"\nLines spoken: {result.sentences}. {_SPEECH_CAPTION}")


def _cell(figure: Estimate, form: str, sign: str = "") -> str:
    margin = format(figure.margin, form) if math.isfinite(figure.margin) else "?"
    return f"{figure.value:{sign}{form}} ±{margin}"


def write_stimuli(options: common.Options) -> None:
    voice = open_voice(choose_voice(options.voice), common.progress)
    count = listening.write_stimuli(voice, options.stimuli)
    sheet = options.stimuli / listening.SHEET
    print(f"Wrote {count} stimuli. Each listener fills in a copy of {sheet} with yes or no.")


def report_splices(options: common.Options) -> None:
    sheets = options.labels or []
    if options.plot:
        suffix_of(options.plot, plots.SUFFIXES)
        require_outputs([options.plot], [*common.input_files(options), *sheets])
    result = compare_splices(
        options.join_cost, options.voice, labels=sheets, progress=common.progress
    )
    caption = _LISTENERS if sheets else _STAND_IN
    (_print_splices_json if options.json else _print_tables)(result, caption)
    if options.plot:
        plots.plot_rocs(result.curves, caption, options.plot)


def _print_splices_json(result: SpliceComparison, caption: str) -> None:
    report = {"classes": caption, "joins": result.joins, "failures": result.failures}
    margins = _percents_as_json(result.margins)
    print(json.dumps({**report, **_percents_as_json(result.percents), "margin": margins}, indent=2))


def _percents_as_json(table: Table) -> dict[str, object]:
    by_size = {
        size: {name: {v: round(p, 1) for v, p in row.items()} for name, row in rows.items()}
        for size, rows in table.items()
    }
    vowels = {
        name: {vowel: percent for vowel, percent in row.items() if vowel != ALL_VOWELS}
        for name, row in by_size[max(CORPUS_SIZES)].items()
    }
    return {"tp_at_fp10": vowels, "by_corpus_size": by_size}


def _print_tables(result: SpliceComparison, caption: str) -> None:
    print(f"TP % at 10% FP ± its 95% margin, on {result.joins} joins from held-out recordings.")
    print(caption)
    for size, percents in result.percents.items():
        ranked = sorted(percents.items(), key=lambda item: -item[1][ALL_VOWELS])
        rows = [[f"fitted on {size}%", *ranked[0][1]]]
        for name, row in ranked:
            margins = result.margins[size][name]
            rows.append([name, *(f"{row[vowel]:.0f}±{margins[vowel]:.0f}" for vowel in row)])
        print()
        common.print_table(rows)


def has_preferences(options: common.Options) -> bool:
    """Does `--labels` name sheets of the blind test, and not of the splice test?"""
    kinds = [listening.COLUMNS, preferences.COLUMNS]
    found = {read_sheet(p, kinds)[0]: p for p in options.labels or ()}
    if len(found) > 1:
        raise UniselError(
            f"{found[preferences.COLUMNS]} is from the blind test and {found[listening.COLUMNS]}"
            " from the splice test: give each kind in a run of its own"
        )
    return preferences.COLUMNS in found


def report_preferences(options: common.Options) -> None:
    if options.plot or options.join_cost:
        raise UniselError("the blind test's sheets take neither --plot nor --join-cost: omit them")
    results = preferences.read_preferences(options.labels)
    if options.json:
        print(json.dumps({"preferences": [result._asdict() for result in results]}, indent=2))
        return
    rows = [["A", "B", "prefer A", "prefer B", "neither", "listeners", "p"]]
    rows += [[a, b, *map(str, counts), f"{p:.2g}"] for a, b, *counts, p in results]
    common.print_table(rows)
    print(f"\n{_SIGN_TEST}")
