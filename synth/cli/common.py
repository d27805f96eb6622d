"""Options and helpers that several commands share."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from costs.errors import UniselError
from voices.catalogue import BUILT_IN
from voices.files import decode, read_text
from voices.language.reading import has_words
from voices.progress import Step

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options = argparse.Namespace


def add_command(commands: Commands, name: str, purpose: str) -> argparse.ArgumentParser:
    return commands.add_parser(name, help=purpose, description=purpose)


def add_voice_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--voice",
        default=BUILT_IN,
        help="a voice's folder or installed name (default: %(default)s)",
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument("--file", type=Path, metavar="F", help="a UTF-8 text file")
    source.add_argument("--lines", type=Path, metavar="F", help="a file with one text a line")


def given_text(options: Options) -> str:
    if path := options.file or options.lines:
        return read_text(path)
    if options.text is not None:
        return options.text
    if sys.stdin.isatty():
        raise UniselError("there is no text: give it in quotes, with --file, or through a pipe")
    return decode(sys.stdin.buffer.read(), "standard input")


def speakable_lines(path: Path) -> list[str]:
    """Return a file's non-blank lines, having checked that each has something to say."""
    lines = {n: line for n, line in enumerate(read_text(path).split("\n"), start=1) if line.strip()}
    if not lines:
        raise UniselError(f"there is nothing to say: {path} is empty")
    for number, line in lines.items():
        if not has_words(line):
            raise UniselError(f"line {number} of {path} has no English words or numbers")
    return list(lines.values())


def progress(steps: Iterable[Step], title: str, total: int, /) -> Iterable[Step]:
    """Show a bar on standard error once the work has taken a second."""
    from tqdm import tqdm

    seconds = 0.1 if sys.stderr.isatty() else 5  # a log file keeps every update
    return tqdm(steps, title, total, delay=1 if sys.stderr.isatty() else 0, mininterval=seconds)
