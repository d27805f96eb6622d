"""The `unisel` command: a thin shell over the Python API."""

import _thread
import argparse
import gc
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

# Each command is in the module of the same name, whose `add_to` adds it to the parser.
_COMMANDS = "say book text voice vc costs bench serve speechd cache".split()
_INTERRUPTED = 130  # the exit code that shells give after Ctrl-C

# numba and the lexicon hold many objects, and Python's garbage collector looks through them all.
# At its usual rate that takes a tenth of a command's time, so most commands run it less often.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# The servers keep the usual rate. Fewer collections are longer ones, and would delay speech.
_SERVERS = {"serve", "speechd"}
_RETRY_SECONDS = 0.02  # until a lost signal is sent again


def program() -> int:
    """Run `main` as the whole of a process, which is free to tune Python's garbage collector."""
    if not _SERVERS.intersection(sys.argv[1:2]):
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return main()
    finally:
        gc.freeze()  # spares the slow last collection at exit


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with stoppable():
            return _run(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(arguments: Sequence[str] | None) -> int:
    # Imported here, inside `stoppable`, so that Ctrl-C during a slow import gives no traceback.
    from costs.common.errors import UniselError

    parser = argparse.ArgumentParser(prog="unisel", description="Unit-selection text-to-speech.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    arguments = sys.argv[1:] if arguments is None else arguments
    # To start quickly, import only the command that is named. Help and errors need them all.
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        import_module(f"synth.apps.cli.{name}").add_to(commands)
    options = parser.parse_args(arguments)

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Pipes and files get UTF-8, even on Windows. A terminal shows what it can.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("unisel: warning: %(message)s"))
    logging.getLogger("unisel").addHandler(warnings)
    try:
        # Ctrl-C inside a join cost comes out as that cost's error. This turns it back into a stop.
        with stoppable():
            options.run(options)
            sys.stdout.flush()
        return 0
    except UniselError as error:
        cause = str(error)
    except OSError as error:
        # Standard output may be what failed, and Python will flush it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return 1
        cause = str(error)
    finally:
        logging.getLogger("unisel").removeHandler(warnings)
    # Printed after the `except` block, since a progress bar stays open while the error is held.
    print(f"unisel: {cause}", file=sys.stderr)
    return 1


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

    def stop_again(lost: sys.UnraisableHookArgs) -> None:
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
