"""A book, and reading one from a file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from costs.common.errors import UniselError, log
from costs.common.files import os_errors_as
from synth.apps.book import chapters, covers
from synth.apps.book.chapters import Chapter
from synth.apps.book.covers import Cover
from synth.apps.book.epub import Epub
from voices.language.documents import Document, read_document

_OTHER_BOOKS = (".pdf", ".mobi", ".azw", ".azw3", ".doc", ".docx", ".odt", ".rtf", ".fb2")


@dataclass(frozen=True)
class Book:
    text: Document  # a word's span is its place in this text, and not in the book's file
    chapters: list[Chapter]  # in order; the first starts at 0
    title: str
    author: str = ""
    language: str = ""
    cover: Cover | None = None


def open_book(
    path: Path,
    encoding: str | None = None,
    *,
    title: str | None = None,
    author: str | None = None,
    cover: Path | None = None,
) -> Book:
    """Read an EPUB, HTML, Markdown or plain text. A title, author or cover overrules its own."""
    if path.suffix.lower() in _OTHER_BOOKS:
        raise UniselError(f"cannot read {path}: save it as EPUB, HTML, Markdown or plain text")
    picture = _read_cover(cover) if cover else None
    listed: list[Chapter] = []
    if path.suffix.lower() == ".epub":
        with os_errors_as(f"cannot read {path}"), path.open("rb") as file:
            epub = Epub(file, path)
            text, listed, picture = epub.text, epub.chapters, picture or _if_usable(epub.cover)
    else:
        text = read_document(path, encoding)
        picture = picture or _if_usable(partial(_named_cover, text, path))
    title = chapters.tidy(title or text.about.get("title") or chapters.own_title(text) or path.stem)
    if len(listed) < 2:
        listed = max(listed, chapters.from_headings(text), key=len)
    return Book(
        Document(text, text.blocks),
        chapters.tidy_chapters(text, listed, title),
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
