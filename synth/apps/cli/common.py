"""Options and helpers that several commands share."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from costs.common.errors import UniselError
from costs.common.files import os_errors_as
from costs.common.text_files import decode, read_unicode
from costs.plugins.registry import DEFAULT_JOIN_COST
from synth.selection.builtin_targets import DEFAULT_TARGET_COST
from synth.selection.weights import from_names
from synth.voice_choice import choose_voice
from voices.catalogue import language_of
from voices.language.documents import read_document
from voices.language.front_end import UserLexicon
from voices.language.languages import ENGLISH
from voices.language.ssml import declared_encoding
from voices.language.text.reading import require_words

type Commands = argparse._SubParsersAction[argparse.ArgumentParser]
Options = argparse.Namespace
_INPUT_OPTIONS = ("file", "lines", "lexicon", "ban", "convert", "model", "input", "cover")


def add_command(
    commands: Commands, name: str, run: Callable[[Options], object], purpose: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=purpose, description=purpose)
    parser.set_defaults(run=run)
    return parser


def add_group(commands: Commands, name: str, purpose: str) -> Commands:
    """Add a command that has actions of its own, as `voice` has `build`."""
    parser = commands.add_parser(name, help=purpose, description=purpose)
    return parser.add_subparsers(required=True, metavar="ACTION")


def add_voice_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--voice",
        help="a voice's folder or installed name (default: heart, or the one that a conversion or"
        " bans were made for)",
    )


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    add_voice_option(parser)
    parser.add_argument(
        "--join-cost",
        default=DEFAULT_JOIN_COST,
        metavar="NAME",
        help="a name from `unisel costs list`, or FILE.py:CLASS; settings follow as ,NAME=VALUE"
        " (default: %(default)s)",
    )
    parser.add_argument(
        "--convert", metavar="MODEL", help="another identity: a model's file or installed name"
    )


def add_speaking_options(parser: argparse.ArgumentParser) -> None:
    add_engine_options(parser)
    add = parser.add_argument
    add("--sample-rate", type=int, metavar="HZ", help="default: the voice's")
    add("--speed", type=float, default=1, metavar="X", help="0.25 to 4")
    add("--pitch", type=float, default=0, metavar="SEMITONES", help="-12 to 12")
    add("--ban", type=Path, metavar="F", help="units to do without: lines like lj_0042 1.25")


def add_search_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target-cost",
        default=DEFAULT_TARGET_COST,
        metavar="NAME",
        help="a name or FILE.py:CLASS, as for a join cost (default: %(default)s)",
    )
    parser.add_argument(
        "--weight",
        action="append",
        default=[],
        metavar="NAME=X",
        help="change a weight or a size of the search, such as beam=8; may be repeated",
    )


def search_settings(options: Options) -> dict[str, Any]:
    """Return what `add_search_options` was given, as arguments for a `Synthesizer`."""
    values = {}
    for assignment in options.weight:
        name, _, number = assignment.partition("=")
        try:
            values[name.strip().lower().replace("-", "_")] = float(number)
        except ValueError:
            raise UniselError(f"--weight takes such as join=0.5, not {assignment!r}") from None
    weights, pruning = from_names(values)
    return {"target_cost": options.target_cost, "weights": weights, "pruning": pruning}


def add_text_options(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument("--file", type=Path, metavar="F", help="plain text, HTML or Markdown")
    source.add_argument("--lines", type=Path, metavar="F", help="a file with one text a line")
    parser.add_argument("--ssml", action="store_true", help="the text is SSML")
    add_reading_options(parser)


def add_lexicon_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lexicon",
        type=Path,
        metavar="F",
        help="your own pronunciations: lines like Roylott ROY-lot",
    )


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add_lexicon_option(parser)
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="of the text or transcripts, not of a lexicon (default: UTF-8)",
    )


def add_language_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        default=ENGLISH,
        metavar="CODE",
        help="en, a code of eSpeak NG's such as de, or letters:CODE (default: %(default)s)",
    )


def add_source_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        "--file",
        dest="source",
        type=Path,
        metavar="FILE",
        help="choose the sentences from this text",
    )


def add_exclude_option(parser: argparse.ArgumentParser, recordings: str) -> None:
    purpose = f"ignore {recordings} whose names match; may be repeated"
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help=purpose)


def given_text(options: Options) -> str:
    if options.file and not options.ssml:
        return read_document(options.file, options.encoding)
    if path := options.file or options.lines:
        with os_errors_as(f"cannot read {path}"):
            return _decoded(path.read_bytes(), str(path), options)
    if options.text is not None:  # Python keeps undecodable bytes of an argument as surrogates
        if re.search("[\udc80-\udcff]", options.text):
            return decode(os.fsencode(options.text), "TEXT", options.encoding)
        return options.text
    if sys.stdin.isatty():
        raise UniselError("there is no text: give it in quotes, with --file, or through a pipe")
    return _decoded(sys.stdin.buffer.read(), "standard input", options)


def _decoded(data: bytes, source: str, options: Options) -> str:
    declared = declared_encoding(data) if options.ssml else None
    return decode(data, source, options.encoding or declared)


def input_files(options: Options) -> list[Path]:
    """Return every file that a command's options may name for reading, for `require_outputs`."""
    names = [getattr(options, option, None) for option in _INPUT_OPTIONS]
    for option in ("join_cost", "target_cost", "scorer"):
        given = getattr(options, option, None) or []
        requests = [given] if isinstance(given, str) else given
        names += [request.partition(".py:")[0] + ".py" for request in requests]
    return [Path(name) for name in (*names, "/dev/stdin") if name]


def numbered_lines(text: str, path: Path) -> dict[str, str]:
    """Return a file's non-blank lines, each under the name that a message would give it."""
    lines = enumerate(text.split("\n"), start=1)
    if not (named := {f"line {n} of {path}": line for n, line in lines if line.strip()}):
        raise UniselError(f"there is nothing to say: {path} is empty")
    return named


def lines_to_speak(path: Path | None, voice: str | None) -> list[str]:
    """Return a file's lines for a measurement. With none, English has sentences built in."""
    language = language_of(choose_voice(voice))
    if not path and language.base_code != ENGLISH:
        raise UniselError(f"the voice speaks {language.code!r}: give sentences in it with --lines")
    numbered = numbered_lines(read_unicode(path), path) if path else {}
    for source, line in numbered.items():
        require_words(language.scan(line, UserLexicon(language)), source, language)
    return list(numbered.values())


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print rows of cells, the header first, with each column as wide as its longest cell."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())


def progress[Step](steps: Iterable[Step], title: str, total: int, /) -> Iterable[Step]:
    """Show a bar on standard error once the work has taken a second."""
    from tqdm import tqdm  # slow to import

    seconds = 0.1 if sys.stderr.isatty() else 5  # a log file keeps every update
    return tqdm(steps, title, total, delay=1 if sys.stderr.isatty() else 0, mininterval=seconds)
