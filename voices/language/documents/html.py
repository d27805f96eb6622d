"""HTML and XHTML. JustHTML builds the tree by HTML5's rules, as a browser does.

Those rules join pieces of text and move them about, so the parser cannot tell where each one stood.
Therefore a *stamp* with its place is put before each piece, and taken out again in the tree.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from html import escape
from typing import Any

import webencodings

from costs.common.errors import UniselError
from costs.common.text_files import decode
from voices.language.documents import tags
from voices.language.documents.document import Document, Scope
from voices.language.documents.elements import PageReader
from voices.language.documents.tree import Element, Text, plain_name, standing_for
from voices.language.documents.xml import NotWellFormed, parse_xml

MOST_UNCLOSED = 50  # formatting elements, all of which the parser copies into each new paragraph
_LONGEST_ENTITY = 100  # characters, in a page that is not well-formed

_DECLARED = re.compile(rb"(?i)<(meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*[\"']?([\w:.-]+)")
_META_NAMES = {"author": "author", "dc.creator": "author", "dc.title": "title"}
# Unicode keeps these two characters for a program's own use.
_STAMP = re.compile(r"\ufdd0(\d{1,12}),(\d{0,12})\ufdd1")
_HTML = (
    r"<(?P<end>/)?(?P<name>[A-Za-z][^\s/<>]*+)(?P<attributes>[^<>]*+)>"
    r"|(?P<reference>&#?\w+;?)|<!\[CDATA\[|>"
)
_XHTML = (
    r"<!\[CDATA\[(?P<cdata>(?s:.*?))(?:\]\]>|\Z)"
    rf"|(?P<doctype><!DOCTYPE[^<>\[]*+\[(?s:.*?)(?:\]\s*>|(?=<html)|\Z))|{_HTML}"
)
_BEFORE_TEXT = re.compile(r"[ \t\n\f\r]*+(?!<[A-Za-z/!?]|\Z)")
_CLOSES_ITSELF = re.compile(r"(?:^|[\s\"'])/\Z")


def decode_html(data: bytes, name: str, encoding: str | None = None, *, xml: bool = False) -> str:
    """Decode a page as `encoding`, or else as it declares itself, or else as UTF-8."""
    declared = _DECLARED.search(data[:2048])
    if declared and xml and not declared[1].startswith(b"?") and _is_utf8(data):
        declared = None  # XML's rules ignore <meta>, which is often left over from a conversion
    if not encoding and declared and (known := webencodings.lookup(declared[2].decode())):
        # We have just read the declaration as ASCII, so one that says UTF-16 is wrong.
        encoding = None if known.name.startswith("utf") else known.codec_info.name
    return decode(data, name, encoding)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def from_html(source: str, scope: Scope = Scope.PAGE, xml_name: str = "") -> Document:
    """Return the text of a page. For XHTML, give the name of its file.

    >>> page = from_html("<h1>Tea</h1><!-- and? --><p>Milk &amp; <b>sugar</b>")
    >>> page, page.source_span(10, 11)
    ('Tea\\n\\nMilk & sugar', (33, 38))
    """
    page = parse_xhtml(source, xml_name) if xml_name else parse_stamped(stamped(source))
    reader = PageReader(scope)
    reader.read(page)
    return reader.document(_about(page))


def parse_xhtml(source: str, name: str) -> Element:
    """Parse a page as XML. Many are not well-formed, and those are parsed as HTML."""
    try:
        return parse_xml(source, name)
    except NotWellFormed as error:
        return parse_stamped(stamped(source, entities=error.entities))


def _about(page: Element) -> dict[str, str]:
    """Return what a page says of its own title, author and language."""
    found = {}
    if html := page.find("html"):
        found["language"] = html.get("lang") or html.get("xml:lang")
    if (head := page.find("head")) and (title := head.find("title")):
        found["title"] = title.text()
    for meta in page.find_all("meta"):
        if name := _META_NAMES.get(meta.get("name").lower()):
            found[name] = " ".join(meta.get("content").split())
    return {name: value for name, value in found.items() if value}


def stamp(source: int, length: int | None = None) -> str:
    """Return a stamp. `length` is that of the text in the file, if it is not as it was written."""
    return f"\ufdd0{source},{'' if length is None else length}\ufdd1"


def stamped(source: str, offset: int = 0, entities: Mapping[str, str] | None = None) -> str:
    """Stamp HTML that stands at `offset` in its file. Give `entities` if it is meant as XHTML.

    A stamp only goes next to other text, and so changes nothing in the tree's shape. One that
    lands in a comment or an attribute does no harm.
    """
    pieces: list[str] = []
    done, after_reference = 0, False
    has_title = bool(re.search("(?i)</title", source))

    def copy_text(end: int) -> None:
        blanks = _BEFORE_TEXT.match(source, done, end)
        if after_reference or blanks:
            start = blanks.end() if blanks and not after_reference else done
            # The empty comment stops the parser from joining a long text anew for each stray tag.
            comment = "<!>" if pieces and pieces[-1].startswith("</") else ""
            pieces.extend((comment, source[done:start], stamp(offset + start), source[start:end]))
        else:
            pieces.append(source[done:end])

    for match in re.finditer(_HTML if entities is None else _XHTML, source):
        # A lone ">" may be text, and so is copied with the text before it.
        copy_text(match.end() if match[0] == ">" else match.start())
        here, done, after_reference = offset + match.start(), match.end(), bool(match["reference"])
        if match["name"]:
            pieces.append(_tag(match, here, has_title))
        elif reference := match["reference"]:
            value = (entities or {}).get(reference.strip("&;"), reference)
            value = value if len(value) <= _LONGEST_ENTITY else reference
            pieces.append(stamp(here, len(reference)) + value)
        elif match[0] == "<![CDATA[":  # in HTML, it is text only inside SVG or MathML
            pieces.append(match[0])
        elif match.lastgroup == "cdata":
            pieces.append(stamp(offset + match.start("cdata")) + escape(match["cdata"]))
    copy_text(len(source))
    return "".join(pieces)


def _tag(match: re.Match[str], source: int, has_title: bool) -> str:
    name, attributes = match["name"].lower(), match["attributes"]
    if match["end"]:
        return match[0]
    if plain_name(name) in ("img", "math"):  # what is said for these has no other place
        attributes = f" {stamp(source)} {attributes}"
    if name == "font" and not re.search(r"(?i)hidden|none|\b(?:id|class)\b", attributes):
        return "<font>"  # old pages never close it, and the parser copies only three that are alike
    # HTML leaves <script/> open, and an open script or title swallows the rest of the page.
    is_closed = _CLOSES_ITSELF.search(attributes) or (name == "title" and not has_title)
    if is_closed and name not in tags.EMPTY:
        return f"<{name}{attributes.removesuffix('/')}></{name}>"
    return f"<{name}{attributes}>"


def parse_stamped(html: str) -> Element:
    from justhtml import JustHTML  # slow to import, and a well-formed EPUB does not need it

    _require_closed(html)
    root = Element("")
    waiting: list[tuple[Any, Element]] = [(JustHTML(html, sanitize=False).root, root)]
    while waiting:
        parsed, element = waiting.pop()
        for child in parsed.children or ():
            if child.name == "#text":
                element.children += _unstamped(child.data, element.source)
            elif child.name[0] not in "#!":  # as a comment's or a doctype's does
                element.children.append(inner := _element(child.name, child.attrs, element.source))
                waiting.append((child, inner))
    return root


def _require_closed(html: str) -> None:
    """Refuse a page whose tree would grow with the square of its length."""
    unclosed: defaultdict[str, list[str]] = defaultdict(list)
    for end, name, attributes in re.findall(rf"(?i)<(/?)({tags.FORMATTING})(\s[^<>]*+|)>", html):
        alike = unclosed[name.lower()]
        if end:
            del alike[-1:]
        elif alike.count(attributes) < 3:  # HTML5 forgets any more
            alike.append(attributes)
            if sum(map(len, unclosed.values())) > MOST_UNCLOSED:
                raise UniselError(
                    f"the document leaves more than {MOST_UNCLOSED} elements such as <{name}> open:"
                    " close them, or save it as plain text"
                )


def _element(tag: str, given: Mapping[str, str | None], source: int) -> Element:
    element = Element(plain_name(tag), source=source)
    for name, value in given.items():
        if own := _STAMP.fullmatch(name):
            element.source = int(own[1])
        else:
            element.attributes[name] = _STAMP.sub("", value or "")
    return element


def _unstamped(data: str, source: int) -> list[Text]:
    blanks, *parts = _STAMP.split(data)
    texts = [Text(blanks, source, 0)] if blanks else []
    for place, length, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        texts += standing_for(text, int(place), int(length or len(text)))
    return [text for text in texts if text.text]
