"""unisel costs"""

import logging
from pathlib import Path

from costs.common.errors import UniselError
from costs.plugins import registry
from costs.plugins.state import default_settings
from synth.apps.cli import common, compare_speech, compare_splices, preferences

log = logging.getLogger("unisel")


def add_to(commands: common.Commands) -> None:
    group = common.add_command(commands, "costs", "list and compare join costs")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    common.add_command(actions, "list", "list the installed join costs").set_defaults(run=_list)

    parser = common.add_command(actions, "compare", "rank join costs on splices or on speech")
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
    compare_speech.add_options(parser)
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
    compare_speech.require_fitting_options(options)
    if options.speech:
        compare_speech.report(options)
    elif options.stimuli:
        compare_splices.write_stimuli(options)
    elif preferences.are_given(options):
        preferences.report(options)
    else:
        compare_splices.report(options)
