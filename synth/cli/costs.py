"""unisel costs"""

import json
import logging
from pathlib import Path

from costs import registry
from costs.errors import UniselError
from costs.state import default_settings
from synth.cli import common, preferences
from synth.evaluation import comparison, listening
from synth.export import plots
from voices.catalogue import open_voice

log = logging.getLogger("unisel")

_STAND_IN = (
    "Natural joins against same-vowel splices of like pitch and energy. This stands in for"
    " listeners, and is not comparable with the paper's figures."
)
_LISTENERS = "Splices that most listeners heard as continuous, against those that most did not."


def add_to(commands: common.Commands) -> None:
    group = common.add_command(commands, "costs", "list and compare join costs")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    common.add_command(actions, "list", "list the installed join costs").set_defaults(run=_list)

    parser = common.add_command(actions, "compare", "rank join costs by how they judge joins")
    common.add_voice_option(parser)
    parser.add_argument(
        "--join-cost", action="append", metavar="NAME", help="may be repeated (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not tables")
    parser.add_argument("--plot", type=Path, metavar="F.png", help="draw the ROC curves")
    listeners = parser.add_mutually_exclusive_group()
    listeners.add_argument(
        "--stimuli", type=Path, metavar="DIR", help="only write a listening test"
    )
    listeners.add_argument(
        "--labels", type=Path, nargs="+", metavar="SHEET", help="report on listeners' answers"
    )
    parser.set_defaults(run=_compare)


def _list(options: common.Options) -> None:
    for name in registry.JOIN_COSTS.names():
        try:
            kind = registry.JOIN_COSTS.find(name)
        except UniselError as error:
            log.warning("%s", error)
            continue
        settings = ", ".join(f"{k}={v!r}" for k, v in default_settings(kind).items())
        purpose = (kind.__doc__ or "").strip().partition("\n")[0]
        notes = [
            purpose,
            settings and f"[{settings}]",
            "(default)" if name == registry.DEFAULT_JOIN_COST else "",
        ]
        print(f"{name:15}", *filter(None, notes))


def _compare(options: common.Options) -> None:
    if preferences.are_given(options):
        return preferences.report(options)
    if options.plot:
        plots.require_figure_path(options.plot)
    costs = {}
    for name in options.join_cost or registry.JOIN_COSTS.names():
        try:
            costs[name] = registry.JOIN_COSTS.make(name)
        except UniselError as error:
            if options.join_cost:
                raise
            log.warning("%s", error)

    voice = open_voice(options.voice, common.progress)
    if options.stimuli:
        count = listening.write_stimuli(voice, options.stimuli)
        sheet = options.stimuli / listening.SHEET
        print(f"Wrote {count} stimuli. Each listener fills in a copy of {sheet} with yes or no.")
        return
    if options.labels:
        joins, caption = listening.read_answers(voice, options.labels), _LISTENERS
    else:
        joins, caption = comparison.natural_and_spliced(voice), _STAND_IN
    result = comparison.compare(voice, costs, joins, common.progress)
    if not result.curves:
        raise UniselError("; ".join(result.failures.values()))
    for failure in result.failures.values():
        log.warning("%s", failure)

    if options.json:
        report = {"classes": caption, "joins": len(joins.left), "failures": result.failures}
        by_size = {size: _rounded(rows) for size, rows in result.percents.items()}
        vowels = {
            name: {v: p for v, p in row.items() if v != comparison.ALL_VOWELS}
            for name, row in by_size[100].items()
        }
        print(json.dumps({**report, "tp_at_fp10": vowels, "by_corpus_size": by_size}, indent=2))
    else:
        print(f"TP % at 10% FP, on {len(joins.left)} joins from held-out recordings.\n{caption}")
        for size, rows in result.percents.items():
            _print_table(f"fitted on {size}%", rows)
    if options.plot:
        plots.plot_rocs(result.curves, caption, options.plot)


def _rounded(rows: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    return {name: {vowel: round(p, 1) for vowel, p in row.items()} for name, row in rows.items()}


def _print_table(title: str, rows: dict[str, dict[str, float]]) -> None:
    width = max(map(len, [title, *rows]))
    print(f"\n{title:{width}}", *(f"{vowel:>3}" for vowel in next(iter(rows.values()), ())))
    for name in sorted(rows, key=lambda name: -rows[name][comparison.ALL_VOWELS]):
        print(f"{name:{width}}", *(f"{percent:3.0f}" for percent in rows[name].values()))
