"""Sharing the cores among requests, which take turns off the event loop."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus

import anyio
from fastapi import Request

from synth.apps.server.engines import Engine
from synth.apps.server.errors import RequestError, blamed_on_server

MOST_REQUESTS = 128  # waiting or being spoken
PATIENCE_SECONDS = 600  # for a client that has stopped reading, or sending its text
FAREWELL_SECONDS = 1  # for a client to read an error, before its connection is closed
_SPEAKING_THREADS = max(2, min(os.cpu_count() or 1, 4))  # more would only wait for the GIL
_TURN_SECONDS, _TURN_BYTES = 0.005, 2**17  # a turn ends once it has passed either limit
_SHORT_SECONDS = 0.05  # a request whose turns have taken more than this is a long one
_CLIENT_CLOSED_REQUEST = 499  # the status that nginx logs; nobody is left to receive it


class Queue:
    """Requests wait for their turns in two lines, each first come, first served.

    Every request starts in the line for short ones, and moves to the other if it needs many turns.
    By then its listener has seconds of audio to play, and can wait. Between its turns a request
    holds no thread.
    """

    def __init__(self) -> None:
        self._under_way = 0
        self.short = anyio.CapacityLimiter(_SPEAKING_THREADS)
        self.long = anyio.CapacityLimiter(_SPEAKING_THREADS - 1)
        self._page = anyio.CapacityLimiter(_SPEAKING_THREADS)
        self._waiting = anyio.CapacityLimiter(2 * MOST_REQUESTS)  # listings wait here too

    @contextmanager
    def admitted(self) -> Iterator[None]:
        """Count a request as under way, or refuse it if too many are."""
        if self._under_way >= MOST_REQUESTS:
            raise RequestError(
                f"{MOST_REQUESTS} requests are waiting already: try again soon",
                status=HTTPStatus.TOO_MANY_REQUESTS,
                code="rate_limit_exceeded",
            )
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1

    async def wait_for[Result](self, slow: Callable[[], Result]) -> Result:
        """Call something that may block for long, without keeping anyone from their turn."""
        return await anyio.to_thread.run_sync(slow, limiter=self._waiting)

    async def load(self, load: Callable[[], Engine]) -> Engine:
        """Load an engine without taking a turn, since its first use can take half a minute."""
        with blamed_on_server("load that voice, join cost or conversion"):
            return await self.wait_for(load)

    async def run[Result](
        self, load: Callable[[], Engine], work: Callable[[Engine], Result]
    ) -> Result:
        """Return `work(load())`. This is for the page, whose work is bounded and comes whole."""
        with self.admitted(), refused_when_stopping():
            engine = await self.load(load)
            with blamed_on_server("speak with those settings"):
                return await anyio.to_thread.run_sync(work, engine, limiter=self._page)


class Turns:
    """One request's turns."""

    def __init__(self, queue: Queue) -> None:
        self._queue, self._spent, self._started = queue, 0.0, False

    async def take(self, steps: Iterator[bytes]) -> AsyncIterator[bytes]:
        """Yield what each turn makes, which may be nothing. The next waits until it is wanted."""
        ended = False
        while not ended:
            line = self._queue.short if self._spent < _SHORT_SECONDS else self._queue.long
            with blamed_on_server("speak with those settings"):
                made, ended, seconds = await anyio.to_thread.run_sync(
                    _turn, steps, not self._started, limiter=line
                )
            self._spent += seconds
            self._started |= bool(made)
            yield made


def _turn(steps: Iterator[bytes], first: bool) -> tuple[bytes, bool, float]:
    """Return the bytes made, whether they are the last, and the seconds taken.

    A request's `first` bytes end the turn at once, so that its listener can start.
    """
    began, made = time.perf_counter(), b""
    for chunk in steps:
        made += chunk
        seconds = time.perf_counter() - began
        if seconds > _TURN_SECONDS or len(made) > (0 if first else _TURN_BYTES):
            return made, False, seconds
    return made, True, time.perf_counter() - began


@contextmanager
def refused_when_stopping() -> Iterator[None]:
    try:
        yield
    except asyncio.CancelledError:
        cause = "the server is stopping"
        raise RequestError(cause, status=HTTPStatus.SERVICE_UNAVAILABLE) from None


@contextmanager
def watch_for_hang_up(request: Request) -> Iterator[Callable[[], None]]:
    """Yield a function that raises if the client has hung up. Any thread may call it."""

    def require_client() -> None:
        if hang_up.done():
            raise RequestError("the client has gone", status=_CLIENT_CLOSED_REQUEST)

    # The body has been read, so the only message that can still come is the disconnection.
    hang_up = asyncio.ensure_future(request.receive())
    try:
        yield require_client
    finally:
        hang_up.cancel()
