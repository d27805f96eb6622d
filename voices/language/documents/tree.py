"""The tree that HTML, XML and Markdown are all parsed into. Its text knows where it stood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

_MOST_NODES_IN_A_MARK = 30
# Word's own elements keep their prefixes, or else its <o:p> would be taken for a paragraph.
_PREFIX = re.compile(r"^(?!(?:[ovw]|st\d):).*:")


class Text(NamedTuple):
    text: str
    source: int  # where it starts in the file
    width: int = 1  # of each of its characters there


@dataclass(eq=False, slots=True)
class Element:
    tag: str  # as `plain_name` gives it
    attributes: dict[str, str] = field(default_factory=dict)
    source: int = 0
    children: list[Element | Text] = field(default_factory=list)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def elements(self) -> list[Element]:
        return [child for child in self.children if isinstance(child, Element)]

    def descendants(self) -> Iterator[Element | Text]:
        """Yield all that is inside, in order. A loop is used, since a tree may be of any depth."""
        stack = [iter(self.children)]
        while stack:
            if (node := next(stack[-1], None)) is None:
                stack.pop()
                continue
            yield node
            if isinstance(node, Element):
                stack.append(iter(node.children))

    def find_all(self, *tags: str) -> Iterator[Element]:
        """Yield the elements inside that have one of these tags, or all if none is given."""
        elements = (node for node in self.descendants() if isinstance(node, Element))
        return (element for element in elements if not tags or element.tag in tags)

    def find(self, tag: str) -> Element | None:
        return next(self.find_all(tag), None)

    def text(self) -> str:
        """Return all the text inside, with single blanks."""
        pieces = (
            node.text if isinstance(node, Text) else " " * (node.tag == "br")
            for node in self.descendants()
        )
        return " ".join("".join(pieces).split())

    def short_text(self) -> str | None:
        """Return the text if there is little inside, as in a mark. This takes constant time."""
        is_large = any(islice(self.descendants(), _MOST_NODES_IN_A_MARK, _MOST_NODES_IN_A_MARK + 1))
        return None if is_large else self.text()


def plain_name(tag: str) -> str:
    """Return a tag in lower case and with no prefix, so that <m:math> is <math>."""
    return (_PREFIX.sub("", tag) if ":" in tag else tag).lower()


def standing_for(text: str, source: int, length: int) -> list[Text]:
    """Return text that stands for `length` characters of the file, as "&" does for "&amp;"."""
    if len(text) == length:
        return [Text(text, source)]
    pieces = Text(text[:-1], source, 0), Text(text[-1:], source, length)
    return [piece for piece in pieces if piece.text]
