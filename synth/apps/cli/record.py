"""unisel voice record"""

from pathlib import Path

from synth.apps.cli import common, serve
from synth.apps.cli.languages import add_language_option, add_source_option, script_for

_LOOPBACK = "127.0.0.1"


def add_to(actions: common.Commands) -> None:
    purpose = "record a corpus on a web page (needs the extra `serve`)"
    parser = common.add_command(actions, "record", purpose)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="where the takes go; it is made if need be")
    add("--port", type=int, default=8001, metavar="N", help="0 takes any (default: %(default)s)")
    add_language_option(parser)
    add_source_option(parser)
    parser.set_defaults(run=_run)


def _run(options: common.Options) -> None:
    script = script_for(options)
    serve.require_server("recording")
    from synth.apps import server
    from synth.apps.server.recorder import recorder_app

    with (
        server.bind(_LOOPBACK, options.port, "--port chooses another") as socket,
        recorder_app(options.folder, script) as app,
    ):
        server.serve(app, socket, serve.announce)
