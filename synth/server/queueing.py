"""Running requests' work off the event loop, a few at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import anyio
from fastapi import Request

from costs.errors import UniselError
from synth.server.errors import RequestError
from synth.synthesizer import Synthesizer

Result = TypeVar("Result")
MOST_REQUESTS = 128  # waiting or being spoken
_SPEAKING = max(2, min(os.cpu_count() or 1, 4))  # more threads only queue for the interpreter
_CHECK_EVERY = 8  # sentences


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
        finally:
            self._count -= 1


def while_connected(request: Request, sentences: Iterable[Result]) -> Iterator[Result]:
    """In a thread of the queue, pass sentences on until the client has gone."""
    for number, sentence in enumerate(sentences, start=1):
        if number % _CHECK_EVERY == 0 and anyio.from_thread.run(request.is_disconnected):
            raise RequestError("the client has gone", status=499)
        yield sentence
