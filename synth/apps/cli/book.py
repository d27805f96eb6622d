from functools import partial
from operator import attrgetter
from pathlib import Path

from costs.common.errors import UniselError
from costs.common.files import new_file, require_outputs
from synth.apps.cli import common
from synth.apps.cli.workers import SpeakingPool
from synth.export.encoding import FORMATS, Encoding
from synth.reading import require_style
from synth.synthesizer import Synthesizer

_ONE_FILE = (".m4b", ".m4a")


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "book", _run, "make an audiobook")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="EPUB, HTML, Markdown or plain text")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .m4b file, or a folder")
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
    # These are slow to import, and `unisel --help` needs none of them.
    from joblib import cpu_count  # which knows a container's limits

    from synth.apps.book import binding, narration
    from synth.apps.book.book import open_book
    from synth.apps.book.folder import chapter_batch, fill_folder

    require_style(options.speed, options.pitch)
    output, one_file = options.output, _is_one_file(options.output)
    inputs = common.input_files(options)
    if one_file:
        require_outputs([output], inputs)
    book = open_book(
        options.file,
        options.encoding,
        title=options.title,
        author=options.author,
        cover=options.cover,
    )
    batch = None if one_file else chapter_batch(output, book, options.file, inputs, options.force)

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
