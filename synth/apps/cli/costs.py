from pathlib import Path

from costs.common.errors import UniselError, log
from costs.plugins import registry
from costs.plugins.state import default_settings
from synth.apps.cli import common, comparisons
from synth.selection.builtin_targets import DEFAULT_TARGET_COST


def add_to(commands: common.Commands) -> None:
    actions = common.add_group(commands, "costs", "list and compare join costs")
    common.add_command(actions, "list", _list, "list the installed join costs")

    parser = common.add_command(
        actions, "compare", _compare, "rank join costs on splices or on speech"
    )
    common.add_voice_option(parser)
    parser.add_argument(
        "--join-cost", action="append", metavar="NAME", help="may be repeated (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not tables")
    parser.add_argument("--plot", type=Path, metavar="F.png", help="draw the ROC curves")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--speech", action="store_true", help="rank the costs on whole sentences")
    kind.add_argument("--stimuli", type=Path, metavar="DIR", help="only write a listening test")
    kind.add_argument(
        "--labels", type=Path, nargs="+", metavar="SHEET", help="report on listeners' answers"
    )
    parser.add_argument(
        "--lines", type=Path, metavar="F", help="for --speech: your own sentences, one a line"
    )
    parser.add_argument(
        "--scorer",
        metavar="FILE.py:FUNCTION",
        help="for --speech: your own function from audio and its sample rate to a number",
    )
    common.add_search_options(parser)


def _list(options: common.Options) -> None:
    for name in registry.JOIN_COSTS.names():
        try:
            kind = registry.JOIN_COSTS.find(name)
        except UniselError as error:
            log.warning("%s", error)
            continue
        settings = ", ".join(f"{k}={v!r}" for k, v in default_settings(kind).items())
        purpose = (kind.__doc__ or "").strip().partition("\n")[0]
        default = "(default)" if name == registry.DEFAULT_JOIN_COST else ""
        print(f"{name:15}", *filter(None, [purpose, settings and f"[{settings}]", default]))


def _require_fitting_options(options: common.Options) -> None:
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


def _compare(options: common.Options) -> None:
    _require_fitting_options(options)
    if options.speech:
        comparisons.report_speech(options)
    elif options.stimuli:
        comparisons.write_stimuli(options)
    elif comparisons.has_preferences(options):
        comparisons.report_preferences(options)
    else:
        comparisons.report_splices(options)
