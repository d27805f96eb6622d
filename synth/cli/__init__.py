"""The `unisel` command: a thin shell over the Python API."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from costs.errors import UniselError
from synth.cli import bench, cache, costs, say, text, voice


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="unisel", description="Unit-selection text-to-speech.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (say, text, voice, costs, bench, cache):
        command.add_to(commands)
    options = parser.parse_args(arguments)

    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("unisel: warning: %(message)s"))
    logging.getLogger("unisel").addHandler(warnings)
    # Being told to stop cleans up as Ctrl-C does, and so leaves no half-written file.
    on_termination = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.run(options)
        sys.stdout.flush()
    except UniselError as error:
        print(f"unisel: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"unisel: {error}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python's last flush would fail too
        return 1
    finally:
        signal.signal(signal.SIGTERM, on_termination)
        logging.getLogger("unisel").removeHandler(warnings)
    return 0
