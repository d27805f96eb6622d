"""Where a book's chapters start."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from voices.language.documents.document import Document, Kind
from voices.language.documents.plain import GUESSED_LEVEL, division_level

_LONGEST_TITLE = 200  # characters
_ONLY_A_NUMBER = re.compile(r"(?:\w+ )?(?:\d+|[IVXLC]+)\.?")  # such as "Chapter 4"
_WORD = re.compile(r"[^\W_]")


class Chapter(NamedTuple):
    start: int  # in the book's text
    title: str


class _Heading(NamedTuple):
    start: int
    end: int  # where the next block starts
    level: int
    title: str


def own_title(text: Document) -> str:
    """Return the opening heading if it stands above all the others, and so names the book."""
    if not text.blocks or text.blocks[0].kind is not Kind.HEADING:
        return ""
    first, *others = _headings(text)
    if division_level(first.title):
        return ""
    above = all(first.level < other.level for other in others)
    guessed = first.level == GUESSED_LEVEL and any(h.level < GUESSED_LEVEL for h in others)
    return first.title if above or guessed else ""


def from_headings(text: Document) -> list[Chapter]:
    headings = list(_headings(text))[bool(own_title(text)) :]
    following = {heading.start: heading for heading in headings}
    level = _chapter_level(headings)
    chapters = []
    for heading in headings:
        if heading.level <= level or division_level(heading.title):
            title, below = heading.title, following.get(heading.end)
            is_subtitle = below and below.level > level and not division_level(below.title)
            if below and is_subtitle and _ONLY_A_NUMBER.fullmatch(title):
                title = f"{title.rstrip('.')}: {below.title}"
            chapters.append(Chapter(heading.start, title))
    return chapters


def tidy_chapters(text: Document, chapters: Iterable[Chapter], title: str) -> list[Chapter]:
    """Put chapters in order, drop the empty ones, and give the text before the first its own.

    If that text is only headings, such as the book's title, it opens the first chapter instead.
    """
    titles = {start: tidy(name) or title for start, name in chapters}  # the last at each place
    spans = pairwise([*sorted(titles), len(text)])
    kept = [Chapter(start, titles[start]) for start, end in spans if _WORD.search(text, start, end)]
    if kept and all(b.kind is Kind.HEADING for b in text.blocks if b.start < kept[0].start):
        return [Chapter(0, kept[0].title), *kept[1:]]
    return [Chapter(0, title), *kept]


def tidy(title: str) -> str:
    """Make a title one line of printable text."""
    line = " ".join(title[: 10 * _LONGEST_TITLE].split())
    return "".join(filter(str.isprintable, line))[:_LONGEST_TITLE]


def _headings(text: Document) -> Iterator[_Heading]:
    ends = [*(block.start for block in text.blocks[1:]), len(text)]
    for block, end in zip(text.blocks, ends, strict=False):
        if block.kind is Kind.HEADING:
            line = text[block.start : end].partition("\n")[0]
            yield _Heading(block.start, end, block.level, re.sub(r"^#+ +", "", tidy(line)))


def _chapter_level(headings: list[_Heading]) -> int:
    """Return the highest level that divides the book, unless those are parts that hold chapters."""
    counts = Counter(heading.level for heading in headings)
    dividing = sorted(level for level, count in counts.items() if count > 1)
    if not dividing:
        return min(counts, default=0)
    if len(dividing) > 1 and dividing[1] < GUESSED_LEVEL:
        high, low = dividing[:2]
        lower_starts = {heading.start for heading in headings if heading.level == low}
        no_text_of_their_own = all(h.end in lower_starts for h in headings if h.level == high)
        if no_text_of_their_own and counts[low] > counts[high]:
            return low
    return dividing[0]
