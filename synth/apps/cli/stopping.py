"""Ctrl-C and SIGTERM, as one `KeyboardInterrupt` wherever in the program they arrive."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RETRY_SECONDS = 0.02


@contextmanager
def stoppable() -> Iterator[None]:
    """Unwind the block when told to stop, so that it leaves no half-written file.

    The exception can be lost when the signal arrives in Python code that C has called. numba turns
    it into a `SystemError`, which is turned back here. A callback or a finaliser only prints it,
    so the signal is sent again.
    """
    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True
        raise KeyboardInterrupt

    def stop_again(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main, [signal.SIGTERM]).start()
        elif not stopped:
            hook(lost)

    handlers = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    hook, sys.unraisablehook = sys.unraisablehook, stop_again
    try:
        yield
    except Exception:
        if stopped:
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
