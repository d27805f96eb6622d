"""An EPUB's table of contents: EPUB 3's navigation page, or EPUB 2's NCX file."""

from collections.abc import Iterator
from html.parser import HTMLParser
from xml.etree.ElementTree import Element

_DEEPEST = 2  # parts and their chapters, or chapters and their sections
Entry = tuple[str, str]  # a link, and a title


def from_ncx(parent: Element, depth: int = 1) -> Iterator[Entry]:
    for point in parent.iterfind("{*}navMap/{*}navPoint" if depth == 1 else "{*}navPoint"):
        if (content := point.find("{*}content")) is not None:
            yield content.get("src", ""), point.findtext("{*}navLabel/{*}text", "")
        if depth < _DEEPEST:
            yield from from_ncx(point, depth + 1)


def from_navigation(page: str) -> list[Entry]:
    parser = _Navigation()
    parser.feed(page)
    return [(link, "".join(pieces)) for link, pieces in parser.links]


class _Navigation(HTMLParser):
    """Not an XML parser, since real pages use HTML's entities without declaring them."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[tuple[str, list[str]]] = []
        self._in_contents = self._in_link = False
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "nav":  # others list pages or landmarks
            self._in_contents = "toc" in given.get("epub:type", "toc").split()
        elif tag in ("ol", "ul"):
            self._depth += 1
        elif tag == "a" and self._in_contents and self._depth <= _DEEPEST and "href" in given:
            self.links.append((given["href"], []))
            self._in_link = True
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag in ("ol", "ul")
        self._in_link &= tag != "a"
        self._in_contents &= tag != "nav"

    def handle_data(self, data: str) -> None:
        if self._in_link:
            self.links[-1][1].append(data)
