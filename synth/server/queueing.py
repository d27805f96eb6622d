"""Running requests' work off the event loop, a few at a time."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import TypeVar

import anyio
from fastapi import Request

from synth.server.engines import Engine
from synth.server.errors import RequestError, blamed_on_server

Result = TypeVar("Result")
MOST_REQUESTS = 128  # waiting or being spoken
_SPEAKING_THREADS = max(2, min(os.cpu_count() or 1, 4))  # more only queue for the interpreter
_CLIENT_CLOSED_REQUEST = 499  # the status that nginx logs; nobody is left to receive it


class Queue:
    def __init__(self) -> None:
        self._under_way = 0
        self._speaking = anyio.CapacityLimiter(_SPEAKING_THREADS)
        self._loading = anyio.CapacityLimiter(MOST_REQUESTS)

    async def run(self, load: Callable[[], Engine], work: Callable[[Engine], Result]) -> Result:
        """Return `work(load())`.

        A first use can take half a minute to load. Loading has threads of its own, so that other
        requests are spoken meanwhile.
        """
        if self._under_way >= MOST_REQUESTS:
            raise RequestError(
                f"{MOST_REQUESTS} requests are waiting already: try again soon",
                status=HTTPStatus.TOO_MANY_REQUESTS,
                code="rate_limit_exceeded",
            )
        self._under_way += 1
        try:
            with blamed_on_server("load that voice, join cost or conversion"):
                engine = await anyio.to_thread.run_sync(load, limiter=self._loading)
            with blamed_on_server("speak with those settings"):
                return await anyio.to_thread.run_sync(work, engine, limiter=self._speaking)
        except asyncio.CancelledError:
            cause = "the server is stopping"
            raise RequestError(cause, status=HTTPStatus.SERVICE_UNAVAILABLE) from None
        finally:
            self._under_way -= 1


@contextmanager
def watch_for_hang_up(request: Request) -> Iterator[Callable[[], None]]:
    """Yield a function for the working thread to call. It raises if the client has hung up."""

    def require_client() -> None:
        if hang_up.done():
            raise RequestError("the client has gone", status=_CLIENT_CLOSED_REQUEST)

    # The body has been read, so the only message that can still come is the disconnection.
    hang_up = asyncio.ensure_future(request.receive())
    try:
        yield require_client
    finally:
        hang_up.cancel()
