"""Speaking on several cores. The audio is the same as from one."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Self, TypeVar

from threadpoolctl import threadpool_limits

from synth.synthesizer import Synthesizer

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH = 16  # sentences or lines sent to a process at a time
_tts: Synthesizer | None = None  # a worker's own


class Workers:
    """Processes that speak as `tts` does. `make` gives another like it, and can be pickled."""

    def __init__(self, tts: Synthesizer, make: Callable[[], Synthesizer], jobs: int) -> None:
        self._tts, self._make = tts, make
        self._jobs = min(jobs, 2 * (os.cpu_count() or 1))
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        global _tts
        self._limits = threadpool_limits(1)  # as in a worker, so that rounding is the same
        if self._jobs > 1:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # A forked worker starts with all loaded, but only Linux forks safely.
            _tts = self._tts
            self._tts.synthesize("Ready.")
            context = get_context("fork" if sys.platform == "linux" else "spawn")
            self._pool = ProcessPoolExecutor(self._jobs, context, _start, (self._make,))
            self._pool.submit(int).result()  # fork now, before a progress bar starts its thread
        return self

    def __exit__(self, *error: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._limits.restore_original_limits()

    def map(
        self, work: Callable[[Synthesizer, Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yield `work(tts, item)` for each item, in order."""
        if not self._pool:
            yield from (work(self._tts, item) for item in items)
            return
        # Executor.map would take in all the items at once, and so all of a book.
        waiting: deque[Future[list[Result]]] = deque()
        items = iter(items)
        while batch := list(islice(items, _BATCH)):
            waiting.append(self._pool.submit(_work_on, work, batch))
            if len(waiting) > 3 * self._jobs:
                yield from waiting.popleft().result()
        yield from chain.from_iterable(future.result() for future in waiting)


def _start(make: Callable[[], Synthesizer]) -> None:
    global _tts
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends the work tidily
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threadpool_limits(1)
    _tts = _tts or make()


def _work_on(work: Callable[[Synthesizer, Item], Result], items: list[Item]) -> list[Result]:
    assert _tts
    return [work(_tts, item) for item in items]
