"""unisel serve"""

import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

from costs.errors import UniselError
from synth.cli import common
from voices.language.user_lexicon import read_lexicon

_KEY_VARIABLE = "UNISEL_API_KEY"


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "serve", "serve OpenAI's speech API and a web page")
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8000, metavar="N", help="0 takes any (default: %(default)s)")
    common.add_engine_options(parser)
    add("--lexicon", type=Path, metavar="F", help="your own pronunciations")
    key = parser.add_mutually_exclusive_group()
    key.add_argument("--api-key", metavar="KEY", help=f"better given as ${_KEY_VARIABLE}")
    key.add_argument("--no-api-key", action="store_true", help="let anyone in, on any address")
    several: dict[str, Any] = {"action": "append", "default": []}
    add("--allow-host", metavar="NAME", help="a Host name to accept, or *; repeatable", **several)
    add("--allow-origin", metavar="URL", help="a web page that may call it; repeatable", **several)
    parser.set_defaults(run=_run)


def require_server(user: str) -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise UniselError(f'{user} needs more packages: in the clone, pip install ".[serve]"')


def announce(address: str) -> None:
    print(f"Listening on {address}", file=sys.stderr, flush=True)


def _run(options: common.Options) -> None:
    require_server("the server")
    from synth import server

    key = "" if options.no_api_key else options.api_key or os.environ.get(_KEY_VARIABLE, "")
    with server.bind(options.host, options.port) as socket:
        local = server.is_loopback(socket.getsockname()[0])
        if not (local or key or options.no_api_key):
            raise UniselError(
                f"other machines can reach {options.host or 'every address'}:"
                f" set {_KEY_VARIABLE} or --api-key, or let anyone in with --no-api-key"
            )
        lexicon = read_lexicon(options.lexicon)
        engines = server.Engines(options.voice, options.join_cost, options.convert, lexicon)
        engines.warm_up(common.progress)
        access = server.Access(
            key, [options.host, *options.allow_host], options.allow_origin, local
        )
        server.serve(server.make_app(engines, access), socket, announce)
