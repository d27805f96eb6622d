"""A book as a folder of MP3s, one for each chapter."""

import logging
from collections.abc import Iterable
from pathlib import Path

from synth.apps.book.binding import mp3_names, write_mp3s
from synth.apps.book.book import Book
from synth.apps.book.identity import Identity
from synth.apps.book.narration import CodedPiece
from synth.export.batch import Batch, Finished

log = logging.getLogger("unisel")


class ChapterFolder:
    """Replaces or clears the earlier chapters of the book from `source`, and no other book's.

    Making one only checks that no other file would be lost. `fill` does the writing.
    """

    def __init__(
        self, folder: Path, book: Book, source: Path, inputs: Iterable[Path], *, force: bool
    ) -> None:
        self._folder, self._book = folder, book
        identity = Identity(source, book.title, book.text)
        self._batch = Batch(
            folder,
            mp3_names(book),
            inputs,
            clear=r".*\.mp3",
            force=force,
            owner=identity.mark,
            is_ours=identity.matches,
        )

    def fill(self, pieces: Iterable[CodedPiece]) -> None:
        with self._batch.writing() as draft:
            for path in write_mp3s(draft, self._book, pieces):
                self._batch.publish([Finished.of(path)])
        present = {path.name for path in self._folder.glob("*.mp3")}
        if others := present.difference(mp3_names(self._book)):
            message = "%s also holds MP3s that are not this book's, such as %s"
            log.warning(message, self._folder, min(others))
