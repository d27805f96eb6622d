"""A book, and reading one from a file."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

from costs.common.errors import UniselError, log
from costs.common.files import os_errors_as
from synth.apps.book import chapters, covers
from synth.apps.book.chapters import Chapter
from synth.apps.book.covers import Cover
from synth.apps.book.epub import Epub
from voices.language.codes import base_code
from voices.language.documents import Document, Scope, read_document
from voices.language.documents.document import Block, Reading

_OTHER_BOOKS = (".pdf", ".mobi", ".azw", ".azw3", ".doc", ".docx", ".odt", ".rtf", ".fb2")


@dataclass(frozen=True)
class Book:
    text: Document  # a word's span is its place in this text, and not in the book's file
    chapters: list[Chapter]  # in order; the first starts at 0
    title: str
    author: str = ""
    language: str = ""
    cover: Cover | None = None

    def spans(self) -> list[tuple[int, int]]:
        """Return where each chapter starts and ends in the text."""
        return list(pairwise([*(chapter.start for chapter in self.chapters), len(self.text)]))

    def only(self, chosen: Collection[int]) -> Book:
        """Keep the text of some chapters. The rest become empty, so that all keep their numbers."""
        pieces, kept, length = [], [], 0
        blocks: list[Block] = []
        readings: list[Reading] = []
        for number, (start, end) in enumerate(self.spans()):
            kept.append(self.chapters[number]._replace(start=length))
            if number in chosen:
                shift = length - start
                for block in _within(self.text.blocks, start, end):
                    blocks.append(block._replace(start=block.start + shift))
                for one in _within(self.text.readings, start, end):
                    readings.append(one._replace(start=one.start + shift, end=one.end + shift))
                pieces.append(self.text[start:end] + "\n\n")
                length += len(pieces[-1])
        return replace(
            self, text=Document("".join(pieces), blocks, readings=readings), chapters=kept
        )


def warn_of_other_language(declared: str, spoken: str) -> None:
    """Compare the language that a book declares with the base code of the one in use."""
    own = base_code(declared)
    if len(own) == 2 and own != spoken:
        log.warning("the book's language is %s, but the voice speaks %s", own, spoken)


def _within[Placed: (Block, Reading)](
    items: Sequence[Placed], start: int, end: int
) -> Sequence[Placed]:
    first, last = (bisect_left(items, place, key=attrgetter("start")) for place in (start, end))
    return items[first:last]


def open_book(
    path: Path,
    encoding: str | None = None,
    *,
    title: str | None = None,
    author: str | None = None,
    cover: Path | None = None,
    everything: bool = False,
) -> Book:
    """Read an EPUB, HTML, Markdown or plain text. A title, author or cover overrules its own.

    Its contents, notes, index and colophon are left out, unless `everything` is wanted.
    """
    if path.suffix.lower() in _OTHER_BOOKS:
        raise UniselError(f"cannot read {path}: save it as EPUB, HTML, Markdown or plain text")
    picture = _read_cover(cover) if cover else None
    scope = Scope.EVERYTHING if everything else Scope.BOOK
    listed: list[Chapter] = []
    if path.suffix.lower() == ".epub":
        with os_errors_as(f"cannot read {path}"), path.open("rb") as file:
            epub = Epub(file, path, scope)
            text, picture = epub.text, picture or _if_usable(epub.cover)
        listed = chapters.from_contents(text, epub.listed, text.about["title"])
    else:
        text = read_document(path, encoding, scope)
        picture = picture or _if_usable(partial(_named_cover, text, path))
    title = chapters.tidy(title or text.about.get("title") or chapters.own_title(text) or path.stem)
    if len(listed) < 2:
        listed = max(listed, chapters.from_headings(text), key=len)
    return Book(
        Document(text, text.blocks, readings=text.readings),
        chapters.with_long_ones_divided(text, chapters.tidy_chapters(text, listed, title)),
        title,
        chapters.tidy(author or text.about.get("author", "")),
        chapters.tidy(text.about.get("language", "")),
        picture,
    )


def _if_usable(own_cover: Callable[[], Cover | None]) -> Cover | None:
    try:
        return own_cover()
    except UniselError as error:
        log.warning("the book gets no cover, since %s; give one with --cover", error)
        return None


def _named_cover(text: Document, path: Path) -> Cover | None:
    if not (name := chapters.tidy(text.about.get("cover", ""))):
        return None
    folder = path.parent.resolve()
    # A stranger's file must not put one of the user's own pictures into the book.
    if not (folder / name).resolve().is_relative_to(folder):
        raise UniselError(f"{name} is outside its folder")
    return _read_cover(folder / name)


def _read_cover(path: Path) -> Cover:
    with os_errors_as(f"cannot read {path}"), path.open("rb") as file:
        return covers.as_cover(file.read(covers.MOST_BYTES), str(path))
