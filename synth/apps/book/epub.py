"""EPUB 2 and 3. The package file lists a book's files; its spine is the order of its pages."""

from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element

from costs.common.errors import UniselError, log
from synth.apps.book import contents, covers
from synth.apps.book.archive import MOST_TEXT, Archive
from synth.apps.book.chapters import Chapter
from synth.apps.book.covers import Cover
from voices.language.documents import Document
from voices.language.documents.elements import Builder
from voices.language.documents.html import decode_html, parse_html

_ROLE = "{http://www.idpf.org/2007/opf}role"  # a creator's, in EPUB 2


class Epub:
    """Has a book's `text`, and the `chapters` of its table of contents."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self._path, self._archive = path, Archive(file, path)
        root = self._archive.xml("META-INF/container.xml").find(".//{*}rootfile[@full-path]")
        if root is None:
            raise self._archive.damaged("it names no package file")
        self._name, _ = self._archive.locate(root.attrib["full-path"], "")
        self._package = self._archive.xml(self._name)
        self._items = {item.get("id"): item for item in self._all("manifest", "item")}
        self._places: dict[tuple[str, str], int] = {}  # in the text, by file and fragment
        self.text = self._read_pages()
        try:
            self.chapters = self._read_contents()
        except UniselError as error:
            log.warning("chapters are taken from the headings, since %s", error)
            self.chapters = []

    def cover(self) -> Cover | None:
        named = {meta.get("content") for meta in self._all("metadata", "meta[@name='cover']")}
        items = self._items_with("cover-image") + [
            item for item in self._items.values() if {item.get("id"), item.get("href")} & named
        ]
        if not items:
            return None
        name = self._file_of(items[0])
        return covers.as_cover(self._archive.read(name, covers.MOST_BYTES), name)

    def _read_pages(self) -> Document:
        pages: list[str] = []
        aside: list[str] = []
        for reference in self._all("spine", "itemref"):
            if (item := self._items.get(reference.get("idref"))) is None:
                raise self._archive.damaged(f"it has no page {reference.get('idref')!r}")
            if not item.get("media-type", "").startswith("image/"):
                (aside if reference.get("linear") == "no" else pages).append(self._file_of(item))
        pages = list(dict.fromkeys(pages))
        self._archive.reserve_text(pages)
        builder = Builder()
        for name in pages:
            builder.anchors = {"": builder.length}
            parse_html(self._page(name), builder)
            builder.end_file()
            self._places |= {(name, anchor): at for anchor, at in builder.anchors.items()}
        if aside := [name for name in aside if "cover" not in name.lower()]:
            log.warning("left out, as not part of the reading order: %s", ", ".join(aside[:10]))
        return builder.document(self._about())

    def _about(self) -> dict[str, str]:
        about = {}
        for name in ("title", "language"):
            about[name] = next((e.text for e in self._all("metadata", name) if e.text), "")
        # A creator may be a translator or an illustrator, too.
        roles = {
            meta.get("refines", "").lstrip("#"): (meta.text or "").strip()
            for meta in self._all("metadata", "meta")
            if meta.get("property") == "role"
        }
        creators = [creator for creator in self._all("metadata", "creator") if creator.text]
        authors = [c for c in creators if roles.get(c.get("id", "?"), c.get(_ROLE, "aut")) == "aut"]
        return about | {"author": ", ".join((c.text or "").strip() for c in authors or creators)}

    def _read_contents(self) -> list[Chapter]:
        entries: list[contents.Entry] = []
        for item in self._items_with("nav")[:1]:
            entries = contents.from_navigation(self._page(source := self._file_of(item)))
        ncx = [i for i in self._items.values() if i.get("media-type", "").endswith("dtbncx+xml")]
        if ncx and not entries:
            entries = list(contents.from_ncx(self._archive.xml(source := self._file_of(ncx[0]))))
        chapters: dict[int, Chapter] = {}
        last_file = ""
        for link, title in entries:
            name, fragment = self._archive.locate(link, source)
            start = self._places.get((name, fragment), self._places.get((name, "")))
            # Two entries may start at one place. If they are in two files, the first file is empty,
            # so the second entry wins. In one file, the second's anchor is missing, so it loses.
            if start is not None and not (start in chapters and name == last_file):
                chapters[start], last_file = Chapter(start, title), name
        return list(chapters.values())

    def _page(self, name: str) -> str:
        data = self._archive.read(name, MOST_TEXT)
        try:
            return decode_html(data, name)
        except UniselError:
            raise self._archive.damaged(f"{name} is not text; it may be encrypted") from None

    def _all(self, section: str, tag: str) -> list[Element]:
        return self._package.findall(f"{{*}}{section}//{{*}}{tag}")

    def _items_with(self, quality: str) -> list[Element]:
        return [i for i in self._items.values() if quality in i.get("properties", "").split()]

    def _file_of(self, item: Element) -> str:
        return self._archive.locate(item.get("href", ""), self._name)[0]
