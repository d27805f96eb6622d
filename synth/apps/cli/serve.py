"""unisel serve, and unisel voice record: the two commands that start a server."""

import importlib.util
import os
import sys
from contextlib import ExitStack, suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from socket import socket
from typing import Any
from urllib.parse import urlsplit

from costs.common.errors import UniselError
from synth.apps.cli import common
from synth.voice_choice import choose_voice
from voices.catalogue import language_of
from voices.language import find_language
from voices.language.user_lexicon import read_lexicon
from voices.script.script import Script

_KEY_VARIABLE = "UNISEL_API_KEY"
_LOOPBACK, _PORT = "127.0.0.1", 8000


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(
        commands, "serve", _serve, "serve OpenAI's API, a web page or Wyoming"
    )
    add = parser.add_argument
    add("--host", help=f"the address to listen on (default: {_LOOPBACK})")
    add("--port", type=int, metavar="N", help=f"0 takes any (default: {_PORT})")
    add("--wyoming", metavar="tcp://HOST:PORT", help="serve Home Assistant; --port adds HTTP")
    add(
        "--allow-remote-wyoming", action="store_true", help="let other machines use it, with no key"
    )
    common.add_engine_options(parser)
    common.add_lexicon_option(parser)
    key = parser.add_mutually_exclusive_group()
    key.add_argument("--api-key", metavar="KEY", help=f"better given as ${_KEY_VARIABLE}")
    key.add_argument("--no-api-key", action="store_true", help="let anyone in, on any address")
    several: dict[str, Any] = {"action": "append", "default": []}
    add("--allow-host", metavar="NAME", help="a Host name to accept, or *; repeatable", **several)
    add("--allow-origin", metavar="URL", help="a web page that may call it; repeatable", **several)


def add_recorder_to(actions: common.Commands) -> None:
    purpose = "record a corpus on a web page (needs the extra `serve`)"
    parser = common.add_command(actions, "record", _record, purpose)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="where the takes go; it is made if need be")
    add("--port", type=int, default=8001, metavar="N", help="0 takes any (default: %(default)s)")
    common.add_language_option(parser)
    common.add_source_option(parser)


def _require_server(user: str, *others: str) -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn", *others))):
        raise UniselError(f'{user} needs more packages: in the clone, pip install ".[serve]"')


def _announce(address: str) -> None:
    print(f"Listening on {address}", file=sys.stderr, flush=True)


def _serve(options: common.Options) -> None:
    _require_server("the server", *["wyoming"] if options.wyoming else [])
    from synth.apps import server

    key = "" if options.no_api_key else options.api_key or os.environ.get(_KEY_VARIABLE, "")
    host = _LOOPBACK if options.host is None else options.host
    with ExitStack() as sockets:
        http = wyoming = None
        if not options.wyoming or (options.host, options.port) != (None, None):
            port = _PORT if options.port is None else options.port
            http = sockets.enter_context(server.bind(host, port))
            if not (_is_local(http) or key or options.no_api_key):
                raise UniselError(
                    f"other machines can reach {host or 'every address'}:"
                    f" set {_KEY_VARIABLE} or --api-key, or let anyone in with --no-api-key"
                )
        if options.wyoming:
            address = _wyoming_address(options.wyoming)
            wyoming = sockets.enter_context(server.bind(*address, "--wyoming chooses another"))
            if not (_is_local(wyoming) or options.allow_remote_wyoming):
                raise UniselError(
                    f"other machines can reach {address[0]}, and Wyoming has no keys:"
                    " use 127.0.0.1, or let anyone in with --allow-remote-wyoming"
                )
        language = language_of(choose_voice(options.voice, options.convert))
        lexicon = read_lexicon(options.lexicon, language)
        engines = server.Engines(options.voice, options.join_cost, options.convert, lexicon)
        engines.warm_up(common.progress)
        queue, beside = server.Queue(), None
        if wyoming:
            from synth.apps.server.home_assistant import serve_wyoming

            beside = partial(serve_wyoming, wyoming, engines, queue)
            _announce(server.listen(wyoming, "tcp"))
        local = not http or _is_local(http)
        access = server.Access(key, [host, *options.allow_host], options.allow_origin, local)
        server.serve(server.make_app(engines, access, queue), http, _announce, beside)


def _record(options: common.Options) -> None:
    script = Script.of(find_language(options.language), options.source)
    _require_server("recording")
    from synth.apps import server
    from synth.apps.server.recorder import recorder_app

    with (
        server.bind(_LOOPBACK, options.port, "--port chooses another") as bound,
        recorder_app(options.folder, script) as app,
    ):
        server.serve(app, bound, _announce)


def _is_local(bound: socket) -> bool:
    return ip_address(bound.getsockname()[0]).is_loopback


def _wyoming_address(uri: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(uri if "://" in uri else f"tcp://{uri}")
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None:
            return parts.hostname, parts.port
    raise UniselError(f"--wyoming takes an address such as tcp://127.0.0.1:10200, not {uri!r}")
