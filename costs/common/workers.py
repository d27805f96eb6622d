"""Doing jobs side by side, in threads or in worker processes."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from typing import Any, NamedTuple

from costs.common.errors import SystemFault
from costs.common.progress import Progress

_WATCH_SECONDS = 0.5
_MOST_THREADS = 8


def in_threads[Job, Done](
    task: Callable[[Job], Done], jobs: Sequence[Job], progress: Progress, title: str
) -> Iterator[Done]:
    """Yield the task's result for each job, in order.

    Decoders and kernels release the GIL, so threads use every core, and they start at once.
    """
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        try:
            yield from progress(pool.map(task, jobs), title, len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C need not wait for them all


class TaskPool(NamedTuple):
    """Calls a function many times, in worker processes.

    The workers are joblib's. Unlike the standard library's, they do not import the user's script,
    so the script needs no `__main__` guard.
    """

    jobs: int  # processes, or -1 for one per core
    progress: Progress

    def run[Done](
        self,
        task: Callable[..., Done],
        arguments: Iterable[tuple[Any, ...]],
        title: str,
        total: int,
    ) -> Iterator[Done]:
        """Yield the task's result for each tuple of arguments, in order."""
        from joblib.parallel import LokyBackend, Parallel, delayed  # slow to import

        backend = LokyBackend(
            inner_max_num_threads=1, initializer=end_with, initargs=(os.getpid(),)
        )
        # Without max_nbytes=None, large arrays stay in temporary files until the last task ends.
        parallel = Parallel(self.jobs, backend, return_as="generator", max_nbytes=None)
        try:
            results = parallel(delayed(task)(*each) for each in arguments)
            yield from self.progress(results, title, total)
        except BrokenExecutor:
            raise worker_killed("close other programs, and try again") from None


def worker_killed(cure: str) -> SystemFault:
    """Return the error to raise in place of a pool's `BrokenExecutor`."""
    return SystemFault(f"a worker was killed, perhaps for lack of memory: {cure}")


def end_with(parent: int) -> None:
    """Make this worker exit when the process `parent` has gone, and not wait for work for ever."""
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    if sys.platform == "win32":  # there, getppid gives the same id after the parent has gone
        from multiprocessing import parent_process

        process = parent_process()
        assert process
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
