"""unisel voice"""

import sys
from pathlib import Path

from costs.errors import UniselError
from synth.cli import common
from voices import catalogue


def add_to(commands: common.Commands) -> None:
    group = common.add_command(commands, "voice", "build and manage voices")
    actions = group.add_subparsers(required=True, metavar="ACTION")

    parser = common.add_command(actions, "build", "build a voice from recordings")
    parser.add_argument(
        "corpus", type=Path, metavar="CORPUS", help="has wav/ and etc/txt.done.data"
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", type=Path, metavar="VOICE", help="the folder to make")
    where.add_argument("--name", help="install the voice under this name")
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="GLOB",
        help="ignore recordings whose names match; may be repeated",
    )
    parser.set_defaults(run=_build)

    common.add_command(actions, "list", "list the installed voices").set_defaults(run=_list)

    parser = common.add_command(actions, "info", "describe a voice")
    parser.add_argument("voice", metavar="VOICE", help="a folder or an installed name")
    parser.set_defaults(run=lambda options: print(catalogue.describe(options.voice)))

    parser = common.add_command(actions, "remove", "delete an installed voice")
    parser.add_argument("name", metavar="NAME")
    parser.set_defaults(run=lambda options: catalogue.remove_voice(options.name))


def _build(options: common.Options) -> None:
    from voices.builder import build_voice  # slow to import

    output = options.output or catalogue.install_folder(options.name)
    print(build_voice(options.corpus, output, exclude=options.exclude, progress=common.progress))
    print(
        f'Try: unisel say "Hello." --voice {options.name or output} -o hello.wav', file=sys.stderr
    )


def _list(options: common.Options) -> None:
    for name in catalogue.installed_names():
        try:
            summary = catalogue.describe(name)
            facts = f"{summary.minutes:.0f} minutes, {summary.sample_rate} Hz"
        except UniselError as error:
            facts = str(error)
        print(f"{name:12} {facts}{', built in' * (name == catalogue.BUILT_IN)}")
