"""EPUB 2 and 3. The package file lists a book's files; its spine is the order of its pages."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import IO

from costs.common.errors import UniselError, log
from synth.apps.book import contents, covers
from synth.apps.book.archive import Archive
from synth.apps.book.chapters import Listed
from synth.apps.book.covers import Cover
from voices.language.documents import Document, Scope, roles
from voices.language.documents.elements import PageReader
from voices.language.documents.html import parse_xhtml
from voices.language.documents.tree import Element

_PAGE_TYPES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document")
_PAGE_SUFFIXES = (".xhtml", ".html", ".htm")
_LONGEST_CHAIN = 20  # of fallbacks
_MOST_NAMED = 10  # files in a warning
#: The types that EPUB 2's guide and EPUB 3's landmarks give to the parts of a book's apparatus.
_APPARATUS = {kind: kind for kind in "toc loi lot index colophon endnotes footnotes".split()}
_APPARATUS |= {"notes": "endnotes", "rearnotes": "endnotes"}


class Epub:
    """Has a book's `text`, and the entries that are `listed` in its table of contents."""

    def __init__(self, file: IO[bytes], path: Path, scope: Scope) -> None:
        self._archive, self._scope = Archive(file, path), scope
        roots = self._archive.xml("META-INF/container.xml").find_all("rootfile")
        if not (root := next(filter(None, (root.get("full-path") for root in roots)), "")):
            raise self._archive.damaged("it names no package file")
        self._name, _ = self._archive.locate(root, "")
        self._package = self._archive.xml(self._name)
        self._items = {item.get("id"): item for item in self._all("manifest", "item")}
        self._entries: list[tuple[contents.Entry, str, str]] = []  # each with its file and fragment
        self._apparatus: defaultdict[str, dict[str, str]] = defaultdict(dict)  # by the same two
        for reference in self._all("guide", "reference"):
            self._note_landmark(reference.get("type"), reference.get("href"), self._name)
        try:
            self._read_contents()
        except UniselError as error:
            log.warning("chapters are taken from the headings, since %s", error)
        self._places: dict[str, dict[str, int | None]] = {}  # in the text, by file and fragment
        self.text = self._read_pages()
        self.listed = self._listed()

    def cover(self) -> Cover | None:
        named = {
            m.get("content") for m in self._all("metadata", "meta") if m.get("name") == "cover"
        }
        items = self._items_with("cover-image") + [
            item for item in self._items.values() if {item.get("id"), item.get("href")} & named
        ]
        if not items:
            return None
        name = self._file_of(items[0])
        return covers.as_cover(self._archive.read(name, covers.MOST_BYTES), name)

    def _read_pages(self) -> Document:
        pages: dict[str, list[str]] = {}  # each with the files that it stands in for
        outside: list[str] = []
        unreadable: list[str] = []
        for reference in self._all("spine", "itemref"):
            if (item := self._items.get(reference.get("idref"))) is None:
                raise self._archive.damaged(f"it has no page {reference.get('idref')!r}")
            if (page := self._page_for(item)) is None:
                unreadable += (
                    [] if "cover-image" in item.get("properties") else [self._file_of(item)]
                )
            elif reference.get("linear") == "no" and self._scope is not Scope.EVERYTHING:
                outside.append(self._file_of(page))
            else:
                pages.setdefault(self._file_of(page), []).append(self._file_of(item))
        self._archive.reserve_text(list(pages))
        reader = PageReader(self._scope)
        entries = Counter(name for _, name, _ in self._entries)
        for number, (name, originals) in enumerate(pages.items()):
            tree = self._page(name)
            for fragment, kind in self._apparatus[name].items():
                _mark(tree, fragment, kind, may_be_whole=number > 0 and entries[name] <= 1)
            places = reader.read(tree)
            self._places |= dict.fromkeys([name, *originals], places)
            is_picture = places[""] == reader.length and any(tree.find_all("img", "svg"))
            if is_picture and number > 0:  # the first is the cover
                unreadable.append(name)
            self._archive.require_room(reader.length)  # entities may have made it longer
        outside = [name for name in dict.fromkeys(outside) if name not in pages]
        if outside := list(filter(self._has_words, outside)):
            why = "as not part of the reading order"
            log.warning("left out, %s: %s; --everything reads them", why, _named(outside))
        if unreadable:
            log.warning("left out, as pictures or other files with no text: %s", _named(unreadable))
        return reader.document(self._about())

    def _page_for(self, item: Element) -> Element | None:
        """Return the item, or the one of its fallbacks that is best to read."""
        chain = [item]
        while len(chain) < _LONGEST_CHAIN and (name := chain[-1].get("fallback")) in self._items:
            chain.append(self._items[name])
        pages = [
            one
            for one in chain
            if one.get("media-type") in _PAGE_TYPES
            or one.get("href").lower().endswith(_PAGE_SUFFIXES)
        ]
        unscripted = [page for page in pages if "scripted" not in page.get("properties")]
        other_xml = [one for one in chain if one.get("media-type").endswith(("+xml", "/xml"))]
        return next(iter(unscripted or pages or other_xml), None)

    def _has_words(self, name: str) -> bool:
        """A cover's page has none."""
        try:
            self._archive.reserve_text([name])
            page = self._page(name)
        except UniselError:
            return True
        return any(map(str.isalnum, (page.find("body") or page).text()))

    def _about(self) -> dict[str, str]:
        about = {}
        for name in ("title", "language"):
            about[name] = next(filter(None, map(Element.text, self._all("metadata", name))), "")
        # A creator may be a translator or an illustrator, too.
        jobs = {
            meta.get("refines").lstrip("#"): meta.text()
            for meta in self._all("metadata", "meta")
            if meta.get("property") == "role"
        }
        creators = [creator for creator in self._all("metadata", "creator") if creator.text()]
        authors = [c for c in creators if jobs.get(c.get("id") or "?", _role(c)) == "aut"]
        return about | {"author": ", ".join(map(Element.text, authors or creators))}

    def _read_contents(self) -> None:
        entries: list[contents.Entry] = []
        for item in self._items_with("nav")[:1]:
            page = self._page(source := self._file_of(item))
            entries = contents.from_navigation(page)
            for kind, link in [("toc", ""), *contents.landmarks(page)]:
                self._note_landmark(kind, link, source)
        ncx = [i for i in self._items.values() if i.get("media-type").endswith("dtbncx+xml")]
        if ncx and not entries:
            entries = contents.from_ncx(self._archive.xml(source := self._file_of(ncx[0])))
        self._entries = [(entry, *self._archive.locate(entry.link, source)) for entry in entries]

    def _note_landmark(self, kind: str, link: str, source: str) -> None:
        name, fragment = self._archive.locate(link, source)
        if kind in _APPARATUS and len(self._apparatus[name]) < len(_APPARATUS):
            self._apparatus[name][fragment] = _APPARATUS[kind]

    def _listed(self) -> list[Listed]:
        listed: list[Listed] = []
        last_file = ""
        for entry, name, fragment in self._entries:
            places = self._places.get(name, {})
            if (start := places.get(fragment, places.get(""))) is None:
                continue
            # Two entries may start at one place. If they are in two files, the first file is empty,
            # so the second entry wins. In one file it loses, unless it is the first's own chapter.
            if listed and name == last_file:
                is_below = entry.depth > listed[-1].depth and fragment in places
                if start <= listed[-1].start and not is_below and start == places[""]:
                    continue
            listed.append(Listed(entry.depth, start, entry.title))
            last_file = name
        return listed

    def _page(self, name: str) -> Element:
        return parse_xhtml(self._archive.text(name), name)

    def _all(self, section: str, tag: str) -> list[Element]:
        holder = self._package.find(section)
        return list(holder.find_all(tag)) if holder else []

    def _items_with(self, quality: str) -> list[Element]:
        return [i for i in self._items.values() if quality in i.get("properties").split()]

    def _file_of(self, item: Element) -> str:
        return self._archive.locate(item.get("href"), self._name)[0]


def _mark(page: Element, fragment: str, kind: str, *, may_be_whole: bool) -> None:
    """Give a type to what a landmark points at. It tells where a part starts, but not its end."""
    if fragment:
        holders = page.find_all("section", "aside", "nav", "div", "table", "ol", "ul")
        target = next((one for one in holders if one.get("id") == fragment), None)
    else:
        target = page.find("body")
    if target is None:
        return
    if kind in ("toc", "loi", "lot"):
        linked = sum(
            len(link.short_text() or "") for link in target.find_all("a") if link.get("href")
        )
        is_sure = 2 * linked > len(target.text())
    else:
        is_sure = bool(fragment) or may_be_whole
    if is_sure and not roles.apparatus(target):
        target.attributes["epub:type"] = kind


def _role(creator: Element) -> str:
    """Return a creator's role, as EPUB 2 gives it."""
    return next((v for name, v in creator.attributes.items() if name.endswith("role")), "aut")


def _named(files: list[str]) -> str:
    more = f" and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
    return ", ".join(files[:_MOST_NAMED]) + more
