"""Pictures whose descriptions are not said where they stand: drop capitals, and captioned ones."""

import re
from collections import Counter
from collections.abc import Iterator

from voices.language.documents import roles, tags
from voices.language.documents.tree import Element, Text

_INITIAL = re.compile(r"[\"'“‘„«]?([^\W\d_])")
_WORD = re.compile(r"[^\W_]+")
_ONE_LETTER_WORDS = "AIO"


class Pictures:
    """Has a page's `silent` pictures, and the texts that are said in place of some others."""

    def __init__(self, page: Element) -> None:
        self.silent: set[Element] = set()
        self.with_initial: dict[Text, list[Text]] = {}
        if not page.find("img"):
            return
        parts = list(_parts(page))
        words = [_words_of(part) if isinstance(part, list) else [] for part in parts]
        self._counts = Counter(word for line in words for word in line)
        for at, picture in enumerate(parts):
            if isinstance(picture, list) or picture.tag != "img":
                continue
            description = _WORD.findall(picture.get("alt").lower())
            if description and description in words[max(at - 1, 0) : at + 2]:
                self.silent.add(picture)
            elif at + 1 < len(parts) and isinstance(line := parts[at + 1], list):
                self._note_initial(picture, next(text for text in line if text.text.strip()))

    def _note_initial(self, picture: Element, following: Text) -> None:
        initial = _INITIAL.fullmatch(picture.get("alt"))
        rest = _WORD.match(following.text.lstrip())
        if not (initial and initial[1].isupper() and rest and rest[0].isupper()):
            return
        # The page's other words tell "A LARGE tree" from "A LICE was".
        is_whole = self._counts[rest[0].lower()] > 1
        is_apart = is_whole and not self._counts[(initial[1] + rest[0]).lower()]
        if not is_apart or initial[1] in _ONE_LETTER_WORDS:
            self.silent.add(picture)
            text = following.text.lstrip()
            source = following.source + (len(following.text) - len(text)) * following.width
            if not is_apart and len(rest[0]) == 1:  # or "IT was" would be spelled out
                text = text[0].lower()[0] + text[1:]
            self.with_initial[following] = [
                Text(initial[0] + " " * is_apart, picture.source, 0),
                Text(text, source, following.width),
            ]


def _words_of(line: list[Text]) -> list[str]:
    return _WORD.findall("".join(text.text for text in line).lower())


def _parts(page: Element) -> Iterator[Element | list[Text]]:
    """Yield the pictures, the starts of headings, and the spoken texts of each block."""
    line: list[Text] = []
    waiting: list[Element | Text | None] = [None, page]  # None ends a block
    while waiting:
        node = waiting.pop()
        if isinstance(node, Text):
            line.append(node)
            continue
        if node and (roles.is_silent(node) or roles.unreadable(node) or roles.apparatus(node)):
            continue
        if not node or node.tag == "img" or node.tag in tags.CELLS or roles.is_block(node):
            if any(text.text.strip() for text in line):
                yield line
            line = []
            waiting += [None] if node else []
        if node:
            if node.tag == "img" or node.tag in tags.HEADINGS:
                yield node
            waiting += [Text(" ", node.source)] if node.tag == "br" else node.children[::-1]
