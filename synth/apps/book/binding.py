"""Putting coded pieces into an M4B file or a folder of MP3s, with tags, chapters and a cover."""

import io
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer
from av.stream import Disposition

from synth.apps.book.book import Book
from synth.apps.book.covers import Cover
from synth.apps.book.narration import CodedPiece
from synth.export.ffmpeg import new_container

_AUDIOBOOK = "2"  # iTunes's kind of media
_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*]')  # on one system or another
_LONGEST_NAME = 120  # bytes of a title in a file's name


def write_m4b(path: Path, book: Book, pieces: Iterable[CodedPiece]) -> None:
    tags = _tags(book) | {"title": book.title, "media_type": _AUDIOBOOK}
    # FFmpeg 9 would count chapters in ticks so fine that one of over a minute overflows.
    options = {"brand": "M4B ", "movie_timescale": "1000"}
    with new_container(f"file:{path}", "mp4", options) as container:
        file = _Muxer(container, tags, book.cover)
        chapters: list[Any] = []
        for number, own in groupby(pieces, attrgetter("chapter")):
            start = file.samples
            for piece in own:
                file.add(piece.data, "aac")
            chapters.append(
                {
                    "id": len(chapters),
                    "start": start,
                    "end": file.samples,
                    "time_base": Fraction(1, file.sample_rate),
                    "metadata": {"title": book.chapters[number].title},
                }
            )
        container.set_chapters(chapters)


def mp3_names(book: Book) -> list[str]:
    """Return a name for each chapter's file, such that they sort in order."""
    digits = max(len(str(len(book.chapters))), 2)
    names = []
    for number, chapter in enumerate(book.chapters, start=1):
        title = " ".join(_NOT_IN_NAMES.sub(" ", chapter.title).split())
        title = title.encode()[:_LONGEST_NAME].decode(errors="ignore")
        names.append(f"{number:0{digits}d} {title}".rstrip(". ") + ".mp3")
    return names


def write_mp3s(folder: Path, book: Book, pieces: Iterable[CodedPiece]) -> Iterator[Path]:
    """Write a file for each chapter, and yield it once it is whole."""
    names = mp3_names(book)
    for number, own in groupby(pieces, attrgetter("chapter")):
        tags = {"title": book.chapters[number].title, "track": f"{number + 1}/{len(names)}"}
        path, options = folder / names[number], {"id3v2_version": "3"}  # which every player reads
        with new_container(f"file:{path}", "mp3", options) as container:
            file = _Muxer(container, _tags(book) | tags, book.cover)
            for piece in own:
                file.add(piece.data, "mp3")
        yield path


def _tags(book: Book) -> dict[str, str]:
    people = {"artist": book.author, "album_artist": book.author} if book.author else {}
    return {"album": book.title, "genre": "Audiobook"} | people


class _Muxer:
    """Copies the frames of one piece after another into a container, without decoding them."""

    def __init__(
        self, container: OutputContainer, tags: dict[str, str], cover: Cover | None
    ) -> None:
        container.metadata.update(tags)
        self.container, self._cover = container, cover
        self.samples = self.sample_rate = 0

    def add(self, data: bytes, kind: str) -> None:
        with av.open(io.BytesIO(data), "r", kind) as piece:
            source = piece.streams.audio[0]
            if not self.sample_rate:
                self._begin(source)
            frame_size, tick = source.codec_context.frame_size, Fraction(1, self.sample_rate)
            for packet in piece.demux(source):
                if packet.size:
                    packet.stream, packet.time_base = self._stream, tick
                    packet.pts = packet.dts = self.samples
                    packet.duration = frame_size
                    self.container.mux_one(packet)
                    self.samples += frame_size

    def _begin(self, source: av.AudioStream) -> None:
        self.sample_rate = source.codec_context.sample_rate
        self._stream = self.container.add_stream_from_template(source)
        if cover := self._cover:
            width, height = cover.size
            stream = self.container.add_mux_stream(cover.codec, width=width, height=height)
            stream.disposition = Disposition.attached_pic
            stream.metadata["comment"] = "Cover (front)"  # ID3's kind of picture
            picture = av.Packet(cover.data)
            picture.stream, picture.pts, picture.dts = stream, 0, 0
            picture.time_base = Fraction(1, self.sample_rate)
            self.container.mux_one(picture)
