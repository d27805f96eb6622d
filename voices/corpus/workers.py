"""Doing one task for each recording, in worker processes."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import LokyBackend

from costs.progress import Progress

_WATCH_SECONDS = 0.5
Done = TypeVar("Done")


class Workers(NamedTuple):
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
        backend = LokyBackend(
            inner_max_num_threads=1, initializer=_die_with, initargs=(os.getpid(),)
        )
        # Large arrays would otherwise be left in temporary files until the last task ends.
        parallel = Parallel(self.jobs, backend, return_as="generator", max_nbytes=None)
        return self.progress(parallel(delayed(task)(*each) for each in arguments), title, total)


def _die_with(parent: int) -> None:
    """End this worker when the build is killed, since it would wait for work for ever."""

    def watch() -> None:
        while os.getppid() == parent:  # an orphan is given to another process
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
