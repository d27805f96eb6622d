"""CommonMark, with GitHub's tables, footnotes and task lists, and front matter."""

import re
import tomllib
from contextlib import suppress
from functools import cache, partial

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from costs.common.errors import UniselError
from voices.language.documents.document import Document
from voices.language.documents.elements import Builder
from voices.language.documents.html import parse_html

_DEEPEST = 100  # the parser silently drops whatever is deeper
# YAML or TOML. Its first line must be a field, since a text may open with a rule too.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=(?:#.*\n|\n)*[\w\"' -]+[:=])((?s:.*?))\n(?:\1|\.\.\.) *(?:\n|\Z)"
)
_FIELDS = {
    "title": ("title",),
    "author": ("author", "authors", "creator"),
    "language": ("lang", "language"),
    "cover": ("cover", "cover-image", "cover_image"),
}
_LONGEST_FRONT_MATTER = 20_000  # characters that are parsed
_TASK_BOX = re.compile(r"\[(?:[ xX]|![A-Z]+)\](?: |$)")  # or the label of one of GitHub's alerts
_HEADING_ID = re.compile(r" \{[#.-][^{}]*\}$")
_LINK_TARGET = re.compile(r"[*_~`]*\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]\n]*\])?")


def from_markdown(source: str) -> Document:
    """Return the text of a Markdown file.

    >>> page = from_markdown("---\\ntitle: Tea\\n---\\nSome **milk**.[^1]")
    >>> page, page.about, page.source_span(5, 9)
    ('Some milk.', {'title': 'Tea'}, (26, 30))
    """
    front = _FRONT_MATTER.match(source)
    walker = _Walker(source, front.end() if front else 0)
    return walker.walk().document(_fields(front[1], front[2]) if front else {})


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


class _Walker:
    """Passes the parser's tokens to a `Builder`.

    The parser tells only which lines a block is on, so each piece of text is searched for there.
    """

    def __init__(self, source: str, start: int) -> None:
        self._source, self._builder = source, Builder()
        ends = (start + match.end() for match in re.finditer("\n", source[start:]))
        self._line_starts = [start, *ends, len(source)]
        self._position, self._limit = start, len(source)

    def walk(self) -> Builder:
        for token in _parser().parse(self._source[self._position :]):
            if token.level >= _DEEPEST - 1:
                raise UniselError(f"the document's lists are nested more than {_DEEPEST // 2} deep")
            if token.map:
                first, self._limit = (self._line_starts[line] for line in token.map)
                self._position = max(self._position, first)
            self._visit(token)
        return self._builder

    def _visit(self, token: Token) -> None:
        builder = self._builder
        if token.children:  # a block's text, or an image's description
            self._visit_children(token.children)
        elif token.type in ("text", "code_inline"):
            builder.text(token.content, self._find(token.content))
        elif token.type == "text_special":  # an escape or an entity
            builder.text(token.content, self._find(token.markup), len(token.markup))
        elif token.type == "softbreak":
            builder.text(" ", self._position, 0)
        elif token.type in ("html_block", "html_inline"):
            parse_html(token.content, builder, self._find(token.content))
        elif token.type == "fence":
            parse_html("<pre><code></code></pre>", builder)  # to be counted as left out
        elif token.type == "code_block":  # indented text, which is as often prose as code
            builder.start("pre", {}, self._position)
            for line in re.findall(r".+|\n+", token.content):
                builder.text(line, self._find(line) if line.strip() else self._position)
            builder.end("pre")
        elif token.tag and not token.hidden:
            if token.nesting >= 0:
                attributes = {name: str(value) for name, value in token.attrs.items()}
                builder.start(token.tag, attributes, self._position)
            else:
                builder.end(token.tag)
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
        for child in children:
            self._visit(child)

    def _find(self, written: str) -> int:
        """Return where some text next stands. If the parser has changed it, here is near enough."""
        reach = min(self._position + len(written) + 2000, self._limit)
        if (found := self._source.find(written, self._position, reach)) < 0:
            return self._position
        self._position = found + len(written)
        return found
