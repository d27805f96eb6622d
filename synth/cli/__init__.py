"""The `unisel` command: a thin shell over the Python API."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from synth.cli.stopping import stoppable


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with stoppable():
            return _run(arguments)
    except KeyboardInterrupt:
        return 130


def _run(arguments: Sequence[str] | None) -> int:
    # These take half a second, in which Ctrl-C must be quiet too.
    from costs.errors import UniselError
    from synth.cli import bench, cache, costs, say, serve, text, vc, voice

    parser = argparse.ArgumentParser(prog="unisel", description="Unit-selection text-to-speech.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (say, text, voice, vc, costs, bench, serve, cache):
        command.add_to(commands)
    options = parser.parse_args(arguments)

    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("unisel: warning: %(message)s"))
    logging.getLogger("unisel").addHandler(warnings)
    try:
        with stoppable():  # or an interrupted join cost would be blamed for failing
            options.run(options)
            sys.stdout.flush()
    except UniselError as error:
        print(f"unisel: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"unisel: {error}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python's last flush would fail too
        return 1
    finally:
        logging.getLogger("unisel").removeHandler(warnings)
    return 0
