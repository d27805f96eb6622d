"""Speaking on several cores. The audio is the same as from one."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from itertools import chain
from typing import Self

from threadpoolctl import threadpool_limits

from costs.common.workers import end_with, worker_killed
from synth.synthesizer import Synthesizer

#: Gives a result for each item.
type Work[Item, Result] = Callable[[Synthesizer, Iterable[Item]], Iterable[Result]]
_BATCH = 16  # sentences or lines sent to a process at a time
_BATCH_SECONDS = 120  # or fewer, if they hold more audio than this
_BATCHES_AHEAD = 3  # for each process, so that none waits for work
#: A forked worker need not load the voice again, but only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_tts: Synthesizer | None = None  # a worker's own


class SpeakingPool:
    """Worker processes that speak as `tts` does.

    A forked worker inherits `tts`. A spawned one calls `make` for a synthesizer like it, so `make`
    must be picklable.
    """

    def __init__(self, tts: Synthesizer, make: Callable[[], Synthesizer], jobs: int) -> None:
        self._tts, self._make = tts, make
        self._jobs = min(jobs, 2 * (os.cpu_count() or 1))
        self._pool: futures.ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        global _tts
        self._limits = threadpool_limits(1)  # as in a worker, so that rounding is the same
        if self._jobs > 1:
            from multiprocessing import get_context  # slow to import

            _tts = self._tts
            self._tts.synthesize("Ready.")  # load the kernels once, for forked workers to inherit
            context, arguments = get_context(START_METHOD), (self._make, os.getpid())
            self._pool = futures.ProcessPoolExecutor(self._jobs, context, _start, arguments)
            self._pool.submit(int).result()  # fork now, before a progress bar starts its thread
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self.stop()
        self._limits.restore_original_limits()
        if isinstance(error, futures.BrokenExecutor):
            raise worker_killed("try fewer --jobs")

    def stop(self) -> None:
        """Drop the work that has not begun, and wait for the rest."""
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map[Item, Result](
        self,
        work: Work[Item, Result],
        items: Iterable[Item],
        seconds: Callable[[Item], float] = lambda _: 0,
    ) -> Iterator[Result]:
        """Yield what `work(tts, items)` would. `seconds` estimates an item's audio."""
        if not self._pool:
            yield from work(self._tts, items)
            return
        # Executor.map would read all the items at once, which may be a whole book.
        waiting: deque[futures.Future[list[Result]]] = deque()
        for batch in _batches(items, seconds):
            waiting.append(self._pool.submit(_work_on, work, batch))
            if len(waiting) > _BATCHES_AHEAD * self._jobs:
                yield from waiting.popleft().result()
        yield from chain.from_iterable(future.result() for future in waiting)


def _batches[Item](items: Iterable[Item], seconds: Callable[[Item], float]) -> Iterator[list[Item]]:
    batch, total = [], 0.0
    for item in items:
        batch.append(item)
        total += seconds(item)
        if len(batch) == _BATCH or total > _BATCH_SECONDS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _start(make: Callable[[], Synthesizer], parent: int) -> None:
    global _tts
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends the work tidily
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    end_with(parent)
    # The number of threads changes rounding. So load first and limit them after, as the parent did.
    _tts = _tts or make()
    threadpool_limits(1)


def _work_on[Item, Result](work: Work[Item, Result], items: list[Item]) -> list[Result]:
    assert _tts
    return list(work(_tts, items))
