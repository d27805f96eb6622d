"""Worker processes: a pool for plain tasks, and what any pool does when a process is killed."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, NamedTuple, TypeVar

from costs.common.errors import SystemFault
from costs.common.progress import Progress

Done = TypeVar("Done")
_WATCH_SECONDS = 0.5


class TaskPool(NamedTuple):
    """Calls a function many times, in worker processes.

    The workers are joblib's. Unlike the standard library's, they do not import the user's script,
    so the script needs no `__main__` guard.
    """

    jobs: int  # processes, or -1 for one per core
    progress: Progress

    def run(
        self,
        task: Callable[..., Done],
        arguments: Iterable[tuple[Any, ...]],
        title: str,
        total: int,
    ) -> Iterable[Done]:
        """Yield the task's result for each tuple of arguments, in order."""
        return self.progress(self._results(task, arguments), title, total)

    def _results(
        self, task: Callable[..., Done], arguments: Iterable[tuple[Any, ...]]
    ) -> Iterator[Done]:
        from joblib.parallel import LokyBackend, Parallel, delayed  # slow to import

        backend = LokyBackend(
            inner_max_num_threads=1, initializer=end_with, initargs=(os.getpid(),)
        )
        # Without max_nbytes=None, large arrays stay in temporary files until the last task ends.
        parallel = Parallel(self.jobs, backend, return_as="generator", max_nbytes=None)
        try:
            yield from parallel(delayed(task)(*each) for each in arguments)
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
