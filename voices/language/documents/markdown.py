"""CommonMark, with GitHub's tables, footnotes and task lists, and front matter.

It is turned into HTML, with stamps that lead back to the Markdown, and then read as a page.
"""

import re
import tomllib
from collections.abc import Set
from contextlib import suppress
from functools import cache, partial
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from costs.common.errors import UniselError
from voices.language.documents import tags
from voices.language.documents.document import Document, Scope
from voices.language.documents.elements import PageReader
from voices.language.documents.html import parse_stamped, stamp, stamped

_DEEPEST = 100  # the parser silently drops whatever is deeper
_FENCED = re.compile(r"\s*(---|\+\+\+) *\n((?s:.*?))\n(?:\1|\.\.\.) *(?:\n|\Z)")  # YAML or TOML
_YAML_LINE = re.compile(r"[\"']?(?P<key>[\w$@][\w .:/-]*?)[\"']? ?:(?:\s.*)?|[\s#\]}-].*|")
_USUAL_KEY = re.compile(r"[a-z_][\w.:-]*|(?i:title|authors?|date|tags|lang|language|description)")
_FIELDS = {
    "title": ("title",),
    "author": ("author", "authors", "creator"),
    "language": ("lang", "language"),
    "cover": ("cover", "cover-image", "cover_image"),
}
_LONGEST_FRONT_MATTER = 20_000  # characters that are parsed
_TASK_BOX = re.compile(r"\[(?:[ xX]|![A-Z]+)\](?: |$)")  # or the label of one of GitHub's alerts
_HEADING_ID = re.compile(r" \{[#.-][^{}]*\}$")
# It may be a tag with no attributes, or else words, as in "press <select>" and "<your name>".
_BARE_TAG = re.compile(r"<([A-Za-z][\w-]*+)(?:\s[^<>=]*+)?(?<!/)>")
_END_TAG = re.compile(r"</([A-Za-z][\w-]*)")
_NEED_NO_END = {"br", "hr", "wbr", "p", *tags.ITEMS, *tags.CELLS}
_MAY_END_LATER = {*tags.BLOCKS, "b", "i", "em", "strong", "small", "sub", "sup"}
_LINK_TARGET = re.compile(r"[*_~`]*\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]\n]*\])?")


def from_markdown(source: str, scope: Scope = Scope.PAGE) -> Document:
    """Return the text of a Markdown file.

    >>> page = from_markdown("---\\ntitle: Tea\\n---\\nSome **milk**.[^1]")
    >>> page, page.about, page.source_span(5, 9)
    ('Some milk.', {'title': 'Tea'}, (26, 30))
    """
    front = _front_matter(source)
    reader = PageReader(scope)
    reader.read(parse_stamped(_Walker(source, front.end() if front else 0).html()))
    return reader.document(_fields(front[1], front[2]) if front else {})


def _front_matter(source: str) -> re.Match[str] | None:
    """A text may open with a rule too. Front matter has only fields, and some are not prose."""
    if not (fenced := _FENCED.match(source)):
        return None
    if fenced[1] == "+++":
        return fenced if "=" in fenced[2] else None
    lines = [_YAML_LINE.fullmatch(line) for line in fenced[2].split("\n")]
    keys = [line["key"] for line in lines if line and line["key"]]
    return fenced if all(lines) and any(map(_USUAL_KEY.fullmatch, keys)) else None


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    return parser.disable("text_join")  # so that every piece of text is just as it was written


def _fields(fence: str, front_matter: str) -> dict[str, str]:
    load = tomllib.loads if fence == "+++" else partial(yaml.load, Loader=yaml.BaseLoader)
    given = None
    with suppress(ValueError, yaml.YAMLError, RecursionError):  # the text can do without them
        given = load(front_matter[:_LONGEST_FRONT_MATTER])
    fields: dict[str, str] = {}
    for key, value in given.items() if isinstance(given, dict) else ():
        items = value if isinstance(value, list) else [value]
        text = ", ".join(item for item in items[:20] if isinstance(item, str))
        fields |= {name: text for name, keys in _FIELDS.items() if text and key.lower() in keys}
    return fields


def _end_tags(html: str) -> set[str]:
    return {name.lower() for name in _END_TAG.findall(html)}


class _Walker:
    """Writes the parser's tokens as stamped HTML.

    The parser tells only which lines a block is on, so each piece of text is searched for there.
    """

    def __init__(self, source: str, start: int) -> None:
        self._source = source
        self._html = ["<!DOCTYPE html><body>"]
        self._ended = _end_tags(source)
        ends = (start + match.end() for match in re.finditer("\n", source[start:]))
        self._line_starts = [start, *ends, len(source)]
        self._position, self._limit = start, len(source)

    def html(self) -> str:
        for token in _parser().parse(self._source[self._position :]):
            if token.level >= _DEEPEST - 1:
                raise UniselError(f"the document's lists are nested more than {_DEEPEST // 2} deep")
            if token.map:
                first, self._limit = (self._line_starts[line] for line in token.map)
                self._position = max(self._position, first)
            self._visit(token)
        return "".join(self._html)

    def _visit(self, token: Token, ended_nearby: Set[str] = frozenset()) -> None:
        write = self._html.append
        if token.children:  # a block's text, or an image's description
            self._visit_children(token.children)
        elif token.type == "text":
            self._write_text(token.content)
        elif token.type == "code_inline":  # its line ends have become blanks
            for word in re.findall(r"\S+|\s+", token.content):
                self._write_text(word)
        elif token.type == "text_special":  # an escape or an entity
            write(stamp(self._find(token.markup), len(token.markup)) + escape(token.content))
        elif token.type == "softbreak":
            write(stamp(self._position) + " ")
        elif token.type == "html_inline":
            self._write_html(token.content, ended_nearby)
        elif token.type == "html_block":
            self._write_html(token.content, self._ended)
        elif token.type == "fence":
            write("<pre><code>code</code></pre>")  # to be counted as left out
        elif token.type == "code_block":  # indented text, which is as often prose as code
            write("<pre>")
            for line in re.findall(r".+|\n+", token.content):
                self._write_text(line)
            write("</pre>")
        elif token.type.startswith("footnote_reference"):
            write("<aside role=doc-footnote>" if token.nesting > 0 else "</aside>")
        elif token.tag and not token.hidden:
            given = "".join(
                f' {name}="{escape(str(value))}"' for name, value in token.attrs.items()
            )
            write(f"<{token.tag}{given}>" if token.nesting >= 0 else f"</{token.tag}>")
        if token.type in ("link_close", "image") and (
            target := _LINK_TARGET.match(self._source, self._position, self._limit)
        ):
            self._position = target.end()

    def _visit_children(self, children: list[Token]) -> None:
        first, last = children[0], children[-1]
        if first.type == "text" and (box := _TASK_BOX.match(first.content)):
            self._find(box[0])
            first.content = first.content[box.end() :]
        if last.type == "text":
            last.content = _HEADING_ID.sub("", last.content)
        tags_here = "".join(child.content for child in children if child.type == "html_inline")
        ended = _end_tags(tags_here) | (self._ended & _MAY_END_LATER)
        for child in children:
            self._visit(child, ended)

    def _write_text(self, text: str) -> None:
        source = self._find(text) if text.strip() else self._position
        self._html.append(stamp(source) + escape(text) if text else "")

    def _write_html(self, html: str, ended: Set[str]) -> None:
        """What looks like a tag is taken for words if it has no attributes and no end tag."""

        def as_words(tag: re.Match[str]) -> str:
            name = tag[1].lower()
            return tag[0] if name in ended or name in _NEED_NO_END else f"‹{tag[0][1:-1]}›"

        self._html.append(stamped(_BARE_TAG.sub(as_words, html), self._find(html)))

    def _find(self, written: str) -> int:
        """Return where some text next stands. If the parser has changed it, here is near enough."""
        reach = min(self._position + len(written) + 2000, self._limit)
        if (found := self._source.find(written, self._position, reach)) < 0:
            return self._position
        self._position = found + len(written)
        return found
