"""What commands share in order to work in any language."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from costs.common.errors import UniselError
from costs.common.text_files import read_unicode
from synth.apps.cli import common
from voices.catalogue import language_of
from voices.language.front_end import UserLexicon
from voices.language.languages import ENGLISH, find_language
from voices.language.text.reading import require_words

if TYPE_CHECKING:
    from voices.script import Script


def add_language_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        default=ENGLISH,
        metavar="CODE",
        help="en, a code of eSpeak NG's such as de, or letters:CODE (default: %(default)s)",
    )


def add_source_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        "--file",
        dest="source",
        type=Path,
        metavar="FILE",
        help="choose the sentences from this text; only English has sentences built in",
    )


def script_for(options: common.Options) -> "Script":
    from voices.script import Script

    return Script.of(find_language(options.language), options.source)


def lines_to_speak(path: Path | None, voice: str) -> list[str]:
    """Return a file's lines for a measurement. With none, English has sentences built in."""
    language = language_of(voice)
    if not path and language.code.partition("-")[0] != ENGLISH:
        raise UniselError(f"the voice speaks {language.code!r}: give sentences in it with --lines")
    numbered = common.numbered_lines(read_unicode(path), path) if path else {}
    for source, line in numbered.items():
        require_words(language.scan(line, UserLexicon(language)), source, language)
    return list(numbered.values())
