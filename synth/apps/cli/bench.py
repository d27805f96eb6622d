import json
from functools import partial
from pathlib import Path
from typing import Any

from costs.plugins.registry import DEFAULT_JOIN_COST
from synth.apps.cli import common
from synth.evaluation.benchmark import SAMPLE_LINES, STAGES, beam_sweep, benchmark
from synth.synthesizer import Synthesizer

_BEAM_ROW = "beam {beam:<23}{x_real_time:>16.0f}{search_errors:>16.0%}{excess_cost:>16.1%}"
_ROWS = {
    "audio (s)": ("audio_s", ".1f"),
    "load (s)": ("load_s", ".3f"),
    **{f"{stage.replace('_', ' ')} (CPU s)": (f"{stage}_cpu_s", ".3f") for stage in STAGES},
    "selection (CPU s)": ("select_cpu_s", ".3f"),
    "text to file (CPU s)": ("synth_cpu_s", ".3f"),
    "selection (x real time)": ("select_x_real_time", ".0f"),
    "text to file (x real time)": ("synth_x_real_time", ".0f"),
    "search (us a column)": ("search_us_per_column", ".1f"),
    "joins scored a second": ("joins_per_s", ",.0f"),
    "peak memory (MB)": ("peak_rss_mb", ".0f"),
}


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(
        commands, "bench", _run, "time each stage of synthesis, on one thread"
    )
    common.add_voice_option(parser)
    parser.add_argument("--lines", type=Path, metavar="F", help="sentences to speak, one a line")
    parser.add_argument(
        "--join-cost",
        action="append",
        metavar="NAME",
        help=f"may be repeated (default: {DEFAULT_JOIN_COST})",
    )
    common.add_search_options(parser)
    parser.add_argument(
        "--beams",
        action="store_true",
        help="also give speed against search error as the beam varies",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not a table")


def _run(options: common.Options) -> None:
    lines = common.lines_to_speak(options.lines, options.voice) or SAMPLE_LINES
    names = options.join_cost or [DEFAULT_JOIN_COST]
    settings = common.search_settings(options)
    reports: dict[str, dict[str, Any]] = {}
    for name in names:
        make = partial(Synthesizer, options.voice, name, **settings)
        reports[name] = benchmark(make, lines, common.progress)
        if options.beams:
            reports[name]["beams"] = beam_sweep(make, lines)
    if options.json:
        print(json.dumps(reports, indent=2))
        return
    print(f"{'':28}" + "".join(f"{name:>16}" for name in reports))
    for title, (key, form) in _ROWS.items():
        if all(key in report for report in reports.values()):
            print(f"{title:28}" + "".join(f"{r[key]:>16{form}}" for r in reports.values()))
    for name in names if options.beams else ():
        print(f"\n{name:28}{'x real time':>16}{'search errors':>16}{'excess cost':>16}")
        for row in reports[name]["beams"]:
            print(_BEAM_ROW.format(**row))
