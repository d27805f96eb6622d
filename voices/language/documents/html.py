"""HTML and XHTML. Python's own parser is used because it tells where each piece of text stood."""

import re
from html import unescape
from html.parser import HTMLParser

import webencodings

from costs.common.text_files import decode
from voices.language.documents.document import Document
from voices.language.documents.elements import Builder

_DECLARED = re.compile(rb"(?i)<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*[\"']?([\w:.-]+)")
_REFERENCE_OR_TEXT = re.compile(r"(&#?\w+;?)|&?[^&]*")
_META_NAMES = {"author": "author", "dc.creator": "author", "dc.title": "title"}
_LONG_NUMBER = re.compile(r"(?<=&#)\d(?=\d{30})")  # in a reference; `unescape` would fail on it


def decode_html(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode a page as `encoding`, or else as it declares itself, or else as UTF-8."""
    declared = _DECLARED.search(data[:2048])
    if not encoding and declared and (known := webencodings.lookup(declared[1].decode())):
        # We have just read the declaration as ASCII, so one that says UTF-16 is wrong.
        encoding = None if known.name.startswith("utf") else known.codec_info.name
    return decode(data, name, encoding)


def from_html(source: str) -> Document:
    """Return the text of a page.

    >>> page = from_html("<h1>Tea</h1><!-- and? --><p>Milk &amp; <b>sugar</b>")
    >>> page, page.source_span(10, 11)
    ('Tea\\n\\nMilk & sugar', (33, 38))
    """
    builder = Builder()
    return builder.document(parse_html(source, builder))


def parse_html(source: str, builder: Builder, offset: int = 0) -> dict[str, str]:
    """Tell `builder` of markup that stands at `offset` in its file. Return the page's metadata."""
    parser = _Parser(_LONG_NUMBER.sub("x", source), builder, offset)
    # An empty comment flushes the last text. `close` would also make text of an unfinished tag.
    parser.feed(parser.source + "<!>")
    return {name: text for name, value in parser.about.items() if (text := " ".join(value.split()))}


class _Parser(HTMLParser):
    def __init__(self, source: str, builder: Builder, offset: int) -> None:
        super().__init__()
        self.source = source
        self.about: dict[str, str] = {}
        self._builder, self._offset = builder, offset
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._in_title = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self._in_title = tag == "title" and "title" not in self.about
        if tag == "html":
            self.about["language"] = attributes.get("lang") or attributes.get("xml:lang", "")
        elif tag == "meta" and (name := _META_NAMES.get(attributes.get("name", "").lower())):
            self.about[name] = attributes.get("content", "")
        self._builder.start(tag, attributes, self._offset + self._here())

    def handle_endtag(self, tag: str) -> None:
        self._in_title = False
        self._builder.end(tag)

    def handle_data(self, data: str) -> None:
        if self._in_title:
            self.about["title"] = self.about.get("title", "") + data
        start = self._here()
        if self.source.startswith(data, start) and "&" not in data:
            self._builder.text(data, self._offset + start)
            return
        # References such as &amp; have been replaced, and so the places come from the source.
        end = self.source.find("<", start)
        for match in _REFERENCE_OR_TEXT.finditer(self.source, start, end if end >= 0 else 2**62):
            text = unescape(match[0])
            width = len(match[0]) // max(len(text), 1)
            self._builder.text(text, self._offset + match.start(), width)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Skip <![...]> as a browser does. Older Pythons fail on any kind that they do not know."""
        closer = "]]>" if self.rawdata.startswith("<![CDATA[", i) else ">"
        end = self.rawdata.find(closer, i)
        return end + len(closer) if end >= 0 else -1

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
