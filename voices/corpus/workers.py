"""Doing one task for each recording, in worker processes."""

import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import LokyBackend

from costs.common.orphans import end_with
from costs.common.progress import Progress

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
            inner_max_num_threads=1, initializer=end_with, initargs=(os.getpid(),)
        )
        # Large arrays would otherwise be left in temporary files until the last task ends.
        parallel = Parallel(self.jobs, backend, return_as="generator", max_nbytes=None)
        return self.progress(parallel(delayed(task)(*each) for each in arguments), title, total)
