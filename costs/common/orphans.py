"""Ending a worker process whose parent was killed. It would otherwise wait for work for ever."""

import os
import sys
import threading
import time

_WATCH_SECONDS = 0.5


def end_with(parent: int) -> None:
    """Have this worker exit as soon as the process with the id `parent` has gone."""
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    if sys.platform == "win32":  # where an orphan goes on giving its old parent's id
        from multiprocessing import parent_process

        process = parent_process()
        assert process
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
