"""An EPUB's table of contents: EPUB 3's navigation page, or EPUB 2's NCX file."""

from collections.abc import Iterator
from typing import NamedTuple

from voices.language.documents import roles
from voices.language.documents.tree import Element


class Entry(NamedTuple):
    depth: int  # 0 for the top level
    link: str
    title: str


def from_ncx(ncx: Element) -> list[Entry]:
    entries = []
    for point, depth in _nested(ncx.find("navmap"), "navpoint"):
        parts = {child.tag: child for child in reversed(point.elements())}
        if "content" in parts:
            title = parts["navlabel"].text() if "navlabel" in parts else ""
            entries.append(Entry(depth, parts["content"].get("src"), title))
    return entries


def from_navigation(page: Element) -> list[Entry]:
    """A page may list figures or pages too. The contents are marked so, or else come first."""
    navs = list(page.find_all("nav"))
    marked = [nav for nav in navs if "toc" in roles.types(nav)]
    nav = next(iter(marked or [nav for nav in navs if not nav.get("epub:type")]), None)
    return [
        Entry(max(depth - 1, 0), link.get("href"), _title(link))
        for link, depth in _nested(nav, "a", counted=("ol", "ul"))
        if link.get("href")
    ]


def landmarks(page: Element) -> Iterator[tuple[str, str]]:
    """Yield the type and the link of each place that a navigation page points out."""
    for nav in page.find_all("nav"):
        if "landmarks" in roles.types(nav):
            for link in nav.find_all("a"):
                yield from ((kind, link.get("href")) for kind in roles.types(link))


def _title(link: Element) -> str:
    picture = link.find("img")
    return link.text() or link.get("title") or (picture.get("alt") if picture else "")


def _nested(
    root: Element | None, tag: str, counted: tuple[str, ...] = ()
) -> Iterator[tuple[Element, int]]:
    """Yield each element with a tag, and how many `counted` ones, or of its own, are around it."""
    waiting = [(root, 0)] if root else []
    while waiting:
        element, depth = waiting.pop()
        if element.tag == tag:
            yield element, depth
        if element.tag != "a":
            depth += element.tag in (counted or (tag,))
            waiting += [(child, depth) for child in reversed(element.elements())]
