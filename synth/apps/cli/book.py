import re
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from costs.common.errors import UniselError
from costs.common.files import new_file, require_outputs
from synth.apps.cli import common
from synth.apps.cli.workers import SpeakingPool
from synth.export.encoding import FORMATS, Encoding
from synth.reading import require_style
from synth.selection.bans import listed_bans
from synth.synthesizer import Synthesizer
from synth.voice_choice import choose_voice
from voices.catalogue import language_of

if TYPE_CHECKING:
    from synth.apps.book.book import Book

_ONE_FILE = (".m4b", ".m4a")
_CHARACTERS_A_MINUTE = 900  # of English prose, with its pauses


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "book", _run, "make an audiobook")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="EPUB, HTML, Markdown or plain text")
    result = parser.add_mutually_exclusive_group(required=True).add_argument
    result("-o", "--output", type=Path, metavar="OUT", help="a .m4b file, or a folder")
    result("--list", action="store_true", help="show the chapters and their lengths")
    add("--chapters", metavar="2,4-6", help="only these, as --list numbers them")
    add(
        "--everything", action="store_true", help="read the contents, notes, index and colophon too"
    )
    add("--force", action="store_true", help="in a folder, replace files that are not its own")
    add("--title", help="default: the book's own")
    add("--author", help="default: the book's own")
    add("--cover", type=Path, metavar="F", help="a JPEG, PNG, GIF or WebP")
    add("--bit-rate", type=_kilobits, metavar="KBPS", help="default: 64 for M4B, 80 for MP3")
    add("--jobs", type=common.positive, metavar="N", help="processes (default: one for each core)")
    common.add_speaking_options(parser)
    common.add_reading_options(parser)


def _kilobits(text: str) -> int:
    return common.positive(text.lower().removesuffix("k"))


def _run(options: common.Options) -> None:
    require_style(options.speed, options.pitch)
    (_list if options.list else _make)(options)


def _open(options: common.Options) -> Book:
    from synth.apps.book.book import open_book  # slow to import

    return open_book(
        options.file,
        options.encoding,
        title=options.title,
        author=options.author,
        cover=options.cover,
        everything=options.everything,
    )


def chosen_chapters(wanted: str | None, count: int) -> list[int]:
    """Return the chapters that --chapters names, counted from 0.

    >>> chosen_chapters("2,4-6", 9), chosen_chapters("8-", 9)
    ([1, 3, 4, 5], [7, 8])
    """
    chosen: set[int] = set()
    for part in ("1-" if wanted is None else wanted).split(","):
        if not (match := re.fullmatch(r" *(\d{1,9}) *(?:([-–]) *(\d{1,9})? *)?", part)):
            raise UniselError(f"--chapters takes such as 2,4-6, not {wanted!r}")
        first = int(match[1])
        last = int(match[3] or count) if match[2] else first
        if not 1 <= first <= last <= count:
            raise UniselError(
                f"--chapters cannot take {part.strip()}: the book's chapters go from 1 to {count},"
                " as --list shows"
            )
        chosen.update(range(first - 1, last))
    return sorted(chosen)


def _list(options: common.Options) -> None:
    from synth.apps.book.book import warn_of_other_language  # slow to import

    book = _open(options)
    if not any(map(str.isalnum, book.text)):
        raise UniselError(f"there is nothing to say: {options.file} has no text")
    if book.language:
        voice = choose_voice(options.voice, options.convert, listed_bans(options.ban or ()))
        warn_of_other_language(book.language, language_of(voice).base_code)
    rows, spans = [("chapter", "words", "minutes", "title")], book.spans()
    for number in chosen_chapters(options.chapters, len(book.chapters)):
        words = book.text[slice(*spans[number])].split()
        minutes = len(" ".join(words)) / _CHARACTERS_A_MINUTE / options.speed
        rows.append(
            (str(number + 1), str(len(words)), f"{minutes:.1f}", book.chapters[number].title)
        )
    common.print_table(rows)


def _make(options: common.Options) -> None:
    # These are slow to import, and `unisel --help` needs none of them.
    from joblib import cpu_count  # which knows a container's limits

    from synth.apps.book import binding, narration
    from synth.apps.book.folder import chapter_batch, fill_folder

    output, one_file = options.output, _is_one_file(options.output)
    inputs = common.input_files(options)
    if one_file:
        require_outputs([output], inputs)
    book = _open(options)
    chosen = chosen_chapters(options.chapters, len(book.chapters))
    batch = None
    if not one_file:
        batch = chapter_batch(output, book, chosen, options.file, inputs, options.force)
    if options.chapters:
        book = book.only(set(chosen))

    engine = options.voice, options.join_cost, options.convert
    make = partial(Synthesizer, *engine, lexicon=options.lexicon, bans=options.ban or ())
    tts = make(progress=common.progress)
    kind = "aac" if one_file else "mp3"
    encoding = Encoding.choose(kind, tts.sample_rate, options.sample_rate, options.bit_rate)
    with SpeakingPool(tts, make, options.jobs or cpu_count()) as workers:
        pieces = narration.pieces_of(book, tts, options.speed, options.pitch)
        work = partial(narration.narrate, encoding)
        coded = workers.map(work, pieces, attrgetter("rough_seconds"))
        if batch:
            fill_folder(output, batch, book, coded)
        else:
            with new_file(output) as draft:
                binding.write_m4b(draft, book, coded)


def _is_one_file(output: Path) -> bool:
    suffix = output.suffix.lower()
    if suffix in _ONE_FILE and (output.is_file() or not output.exists()):
        return True
    meant_as_file = output.exists() or suffix[1:] in (*FORMATS, "mp4") or str(output) == "-"
    if meant_as_file and not output.is_dir():
        raise UniselError(f"cannot write {output}: name a .m4b file, or a folder for MP3s")
    return False
