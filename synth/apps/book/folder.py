"""A book as a folder of MP3s, one for each chapter."""

import re
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from costs.common.errors import log
from synth.apps.book.binding import mp3_names, write_mp3s
from synth.apps.book.book import Book
from synth.apps.book.narration import CodedPiece
from synth.export.batch import Batch, Finished

_PHRASE_WORDS = 5
_SAMPLED_PHRASES = 12


def chapter_batch(
    folder: Path, book: Book, chosen: list[int], source: Path, inputs: list[Path], force: bool
) -> Batch:
    """Plan to replace the earlier chapters of the book from `source`, and no other's.

    Those that it no longer has are cleared, unless only some chapters are `chosen`.
    """
    mark, matches = _identity(source, book)
    names = mp3_names(book)
    clear = r".*\.mp3" if len(chosen) == len(names) else ""
    names = [names[number] for number in chosen]
    return Batch(folder, names, inputs, clear=clear, force=force, owner=mark, is_ours=matches)


def fill_folder(folder: Path, batch: Batch, book: Book, pieces: Iterable[CodedPiece]) -> None:
    before = _mp3s_in(folder)
    with batch.writing() as draft:
        for path in write_mp3s(draft, book, pieces):
            batch.publish([Finished.of(path)])
    after = _mp3s_in(folder)
    if deleted := ", ".join(sorted(before - after)):
        log.warning(
            "deleted from %s the chapters that this book no longer has: %s", folder, deleted
        )
    if others := after.difference(mp3_names(book)):
        log.warning("%s also holds MP3s that are not this book's, such as %s", folder, min(others))


def _mp3s_in(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*.mp3")}


def _identity(path: Path, book: Book) -> tuple[str, Callable[[str], bool]]:
    """Return the mark to store with a book's files, and a test for the marks of its earlier drafts.

    Neither a path nor a title is enough: a file's name may be used again, and volumes share a
    title. So much of the text must be the same too. The lowest checksums serve as a random sample.
    """
    place, title = _checksum(str(path.resolve())), _checksum(book.title)
    words = re.findall(r"\w+", book.text.lower())
    starts = range(max(len(words) - _PHRASE_WORDS, 0) + 1)
    phrases = {_checksum(" ".join(words[i : i + _PHRASE_WORDS])) for i in starts}

    def matches(mark: str) -> bool:
        parts = mark.split("_")
        is_namesake, sample = place in parts[:1] or title in parts[1:2], parts[2:]
        return is_namesake and 2 * len(phrases.intersection(sample)) >= len(sample)

    return "_".join([place, title, *sorted(phrases)[:_SAMPLED_PHRASES]]), matches


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
