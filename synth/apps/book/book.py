"""A book, whatever file it came from."""

from dataclasses import dataclass
from typing import NamedTuple

from voices.language.documents import Document


class Chapter(NamedTuple):
    start: int  # in the book's text
    title: str


class Cover(NamedTuple):
    data: bytes  # JPEG or PNG
    codec: str  # as FFmpeg names it
    size: tuple[int, int]


@dataclass(frozen=True)
class Book:
    text: Document  # a word's span is its place in this text, and not in the book's file
    chapters: list[Chapter]  # in order; the first starts at 0
    title: str
    author: str = ""
    language: str = ""
    cover: Cover | None = None
