"""The `unisel` command: a thin shell over the Python API."""

import argparse
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from synth.apps.cli.stopping import stoppable

# Each has a module of its name.
_COMMANDS = "say book text voice vc costs bench serve speechd cache".split()
# Python's 700 has it search numba's objects and the words that it knows for a tenth of the time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# A rare collection is a long one, which a listener would hear.
_NEVER_PAUSING = {"serve", "speechd"}


def program() -> int:
    """Run `main` as a process of its own, which can spare itself most of Python's tidying up."""
    if not _NEVER_PAUSING.intersection(sys.argv[1:2]):
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return main()
    finally:
        gc.freeze()  # or leaving would search all of numba's objects for garbage


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with stoppable():
            return _run(arguments)
    except KeyboardInterrupt:
        return 130


def _run(arguments: Sequence[str] | None) -> int:
    # The imports take a while, in which Ctrl-C must be quiet too.
    from costs.common.errors import UniselError

    parser = argparse.ArgumentParser(prog="unisel", description="Unit-selection text-to-speech.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    arguments = sys.argv[1:] if arguments is None else arguments
    # A command does not wait for the others' imports.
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
        with stoppable():  # or an interrupted join cost would be blamed for failing
            options.run(options)
            sys.stdout.flush()
        return 0
    except UniselError as error:
        cause = str(error)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python's last flush would fail too
        if isinstance(error, BrokenPipeError):
            return 1
        cause = str(error)
    finally:
        logging.getLogger("unisel").removeHandler(warnings)
    print(f"unisel: {cause}", file=sys.stderr)  # only now has the error let go of any progress bar
    return 1
