"""Running requests' work off the event loop, a few at a time."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import anyio
from fastapi import Request

from costs.errors import UniselError
from synth.server.errors import RequestError
from synth.synthesizer import Synthesizer

Result = TypeVar("Result")
MOST_REQUESTS = 128  # waiting or being spoken
_SPEAKING = max(2, min(os.cpu_count() or 1, 4))  # more threads only queue for the interpreter


class Queue:
    def __init__(self) -> None:
        self._count = 0
        self._speaking = anyio.CapacityLimiter(_SPEAKING)
        self._loading = anyio.CapacityLimiter(MOST_REQUESTS)

    async def run(
        self, load: Callable[[], Synthesizer], work: Callable[[Synthesizer], Result]
    ) -> Result:
        """A first use can take half a minute to `load`, and so that holds up no speaking."""
        if self._count >= MOST_REQUESTS:
            cause = f"{MOST_REQUESTS} requests are waiting already: try again soon"
            raise RequestError(cause, status=429, code="rate_limit_exceeded")
        self._count += 1
        try:
            tts = await anyio.to_thread.run_sync(load, limiter=self._loading)
            return await anyio.to_thread.run_sync(work, tts, limiter=self._speaking)
        except UniselError as error:
            raise RequestError(str(error)) from None
        except asyncio.CancelledError:
            raise RequestError("the server is stopping", status=503) from None
        finally:
            self._count -= 1


@contextmanager
def watching(request: Request) -> Iterator[Callable[[], None]]:
    """Yield a check for a thread to call, which raises once nobody waits for its work."""

    def check() -> None:
        if hang_up.done():
            raise RequestError("the client has gone", status=499)

    hang_up = asyncio.ensure_future(request.receive())  # the body is read; only that can come
    try:
        yield check
    finally:
        hang_up.cancel()
