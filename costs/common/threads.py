"""Doing jobs side by side in threads.

Decoders and kernels release the GIL, so threads use every core. They start sooner than processes.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from costs.common.progress import Progress

_MOST_THREADS = 8
Job = TypeVar("Job")
Done = TypeVar("Done")


def in_threads(
    task: Callable[[Job], Done], jobs: Sequence[Job], progress: Progress, title: str
) -> Iterator[Done]:
    """Yield the task's result for each job, in order."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        try:
            yield from progress(pool.map(task, jobs), title, len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C need not wait for them all
