"""`unisel serve`: OpenAI's speech API, the page and Wyoming, over the Python API."""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable, Coroutine

import anyio
import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from costs.common.errors import UniselError
from costs.common.files import os_errors_as
from synth.apps.server.app import make_app
from synth.apps.server.engines import Engines
from synth.apps.server.guard import Access
from synth.apps.server.queueing import Queue

__all__ = ["Access", "Engines", "Queue", "bind", "listen", "make_app", "serve"]
_SWITCH_SECONDS = 0.001  # the longest that a thread keeps the interpreter while another waits
_GRACE_SECONDS = 2  # for requests under way when the server is stopped
_HIGHEST_PORT = 65535
_BACKLOG = 2048  # connections that may wait to be accepted; uvicorn's own default


def bind(host: str, port: int, cure: str = "--host and --port choose others") -> socket.socket:
    """Take an address, without yet listening on it."""
    if not 0 <= port <= _HIGHEST_PORT:
        raise UniselError(f"a port is a number from 0 to {_HIGHEST_PORT}")
    with os_errors_as(f"cannot listen on {host}, port {port} ({cure})"):
        found = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        family, kind, protocol, _, address = min(found, key=lambda entry: entry[0])  # IPv4 first
        bound = socket.socket(family, kind, protocol)  # asyncio sets TCP_NODELAY by the protocol
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows, reuse would share the port
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            bound.bind(address)
        except OSError:
            bound.close()
            raise
        return bound


def listen(bound: socket.socket, scheme: str) -> str:
    """Start to take connections, and return the address."""
    bound.listen(_BACKLOG)
    host, port = bound.getsockname()[:2]
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def serve(
    app: FastAPI,
    bound: socket.socket | None,
    announce: Callable[[str], None],
    beside: Callable[[], Coroutine[None, None, None]] | None = None,
) -> None:
    """Answer requests until the process is told to stop, and run `beside` for as long.

    With no socket, uvicorn only waits for the signal to stop.
    """
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS)

    async def both() -> None:
        other = asyncio.create_task(beside()) if beside else None
        await uvicorn.Server(config).serve([bound] if bound else [])
        if other:
            other.cancel()

    # These two calls import modules that the first request would otherwise wait for.
    config.load()
    anyio.run(anyio.sleep, 0)
    gc.freeze()  # garbage collection stops all requests, so keep it from scanning the lexicon
    sys.setswitchinterval(_SWITCH_SECONDS)
    with threadpool_limits(1):  # the cores are shared among requests, not within one
        if bound:
            announce(listen(bound, "http"))
        asyncio.run(both())
