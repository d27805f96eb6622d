"""unisel costs compare, for the splice test."""

import json

from costs.common.files import require_outputs
from synth.apps.cli import common
from synth.evaluation import listening
from synth.evaluation.splice_comparison import (
    ALL_VOWELS,
    CORPUS_SIZES,
    SpliceComparison,
    Table,
    compare_splices,
)
from synth.export import plots
from synth.export.encoding import suffix_of
from voices.catalogue import open_voice

_STAND_IN = (
    "Natural joins with their phase broken, against same-vowel splices of like pitch and energy."
    " This stands in for listeners, and is not comparable with the paper's figures."
)
_LISTENERS = "Splices that most listeners heard as continuous, against those that most did not."


def write_stimuli(options: common.Options) -> None:
    count = listening.write_stimuli(open_voice(options.voice, common.progress), options.stimuli)
    sheet = options.stimuli / listening.SHEET
    print(f"Wrote {count} stimuli. Each listener fills in a copy of {sheet} with yes or no.")


def report(options: common.Options) -> None:
    sheets = options.labels or []
    if options.plot:
        suffix_of(options.plot, plots.SUFFIXES)
        require_outputs([options.plot], [*common.input_files(options), *sheets])
    result = compare_splices(
        options.join_cost, options.voice, labels=sheets, progress=common.progress
    )
    caption = _LISTENERS if sheets else _STAND_IN
    (_print_json if options.json else _print_tables)(result, caption)
    if options.plot:
        plots.plot_rocs(result.curves, caption, options.plot)


def _print_json(result: SpliceComparison, caption: str) -> None:
    report = {"classes": caption, "joins": result.joins, "failures": result.failures}
    margins = _as_json(result.margins)
    print(json.dumps({**report, **_as_json(result.percents), "margin": margins}, indent=2))


def _as_json(table: Table) -> dict[str, object]:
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
