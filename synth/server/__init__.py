"""`unisel serve`: OpenAI's speech API and the page, over the Python API."""

import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from costs.errors import UniselError
from synth.server.app import make_app
from synth.server.engines import Engines
from synth.server.guard import Access, is_loopback
from voices.files import os_errors_as

__all__ = ["Access", "Engines", "bind", "is_loopback", "make_app", "serve"]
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
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows this would share the port
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            bound.bind(address)
        except OSError:
            bound.close()
            raise
        return bound


def serve(app: FastAPI, bound: socket.socket, announce: Callable[[str], None]) -> None:
    """Answer requests until the process is told to stop."""
    from threadpoolctl import threadpool_limits

    host, port = bound.getsockname()[:2]
    bound.listen(_BACKLOG)
    announce(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS)
    with threadpool_limits(1):  # the cores are shared among requests, not within one
        uvicorn.Server(config).run([bound])
