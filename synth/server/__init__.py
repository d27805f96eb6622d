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


def bind(host: str, port: int) -> socket.socket:
    """Take an address, without yet listening on it."""
    if not 0 <= port < 2**16:
        raise UniselError("a port is a number from 0 to 65535")
    with os_errors_as(f"cannot listen on {host}, port {port} (--host and --port choose others)"):
        found = socket.getaddrinfo(host or None, port, 0, socket.SOCK_STREAM, 0, socket.AI_PASSIVE)
        family, kind, protocol, _, address = min(found, key=lambda entry: entry[0])  # IPv4 first
        taken = socket.socket(family, kind, protocol)  # asyncio sets TCP_NODELAY by the protocol
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows this would share the port
            taken.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            taken.bind(address)
        except OSError:
            taken.close()
            raise
        return taken


def serve(app: FastAPI, bound: socket.socket, announce: Callable[[str], None]) -> None:
    """Answer requests until the process is told to stop."""
    from threadpoolctl import threadpool_limits

    host, port = bound.getsockname()[:2]
    bound.listen(2048)
    announce(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS)
    with threadpool_limits(1):  # requests run side by side instead
        uvicorn.Server(config).run([bound])
