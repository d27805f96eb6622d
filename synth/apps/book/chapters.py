"""Where a book's chapters start."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from voices.language.documents.document import Document, Kind
from voices.language.documents.plain import GUESSED_LEVEL, PART_LEVEL, division_level

_LONGEST_TITLE = 200  # characters
_LEVELS = 2  # that always give chapters: parts and their chapters, or chapters and their sections
_LONG_CHAPTER = 40_000  # characters, or some three quarters of an hour
_SHORT_CHAPTER = 200  # characters; what is shorter is only a heading, or a line of contents
_ONLY_A_NUMBER = re.compile(r"(?:\w+ )?(?:\d+|[IVXLC]+)\.?")  # such as "Chapter 4"
_BARE_NUMBER = re.compile(r"(?:\d+|[IVXLC]+)\.?")
_WORD = re.compile(r"[^\W_]")


class Chapter(NamedTuple):
    start: int  # in the book's text
    title: str


class Listed(NamedTuple):
    """An entry of a table of contents."""

    depth: int
    start: int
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


def from_contents(text: Document, entries: list[Listed], book_title: str) -> list[Chapter]:
    """Make chapters of a table of contents. A part that is only a heading opens its first one."""
    chosen = list(_deep_enough(entries, len(text)))
    prose = [block.start for block in text.blocks if block.kind is not Kind.HEADING]
    counts = Counter(entry.title for entry, _ in chosen)
    chapters: list[Chapter] = []
    opening: list[Listed] = []
    for number, (entry, part) in enumerate(chosen):
        below = [e for e, _ in chosen[number + 1 : number + 2] if e.depth > entry.depth]
        if below and _is_only_headings(prose, entry.start, below[0].start):
            opening.append(entry)
            continue
        titles = [e.title for e in opening if e.title != book_title and not _is_bare_part(e.title)]
        # "Chapter 1" may be in every part, and "II" says little alone.
        is_vague = counts[entry.title] > 1 or _BARE_NUMBER.fullmatch(entry.title)
        if is_vague and part not in ("", book_title, *titles):
            titles.append(part)
        chapters.append(Chapter([*opening, entry][0].start, ": ".join([*titles, entry.title])))
        opening = []
    return chapters


def _deep_enough(entries: list[Listed], length: int) -> Iterator[tuple[Listed, str]]:
    """Yield the entries that give chapters, each with the title of the one above it.

    They are the top two levels, and those below any entry that is a whole part or is long.
    """
    above: list[tuple[Listed, int]] = []  # each with the number of levels that it may have below
    for entry, end in zip(entries, _ends(entries, length), strict=True):
        while above and above[-1][0].depth >= entry.depth:
            above.pop()
        levels = above[-1][1] if above else _LEVELS
        if levels > 0:
            yield entry, above[-1][0].title if above else ""
            if end - entry.start <= length / 2:  # what holds most of the book is no level
                levels -= 1
            if end - entry.start > _LONG_CHAPTER or division_level(entry.title) == PART_LEVEL:
                levels = max(levels, 1)
        above.append((entry, levels))


def _is_bare_part(title: str) -> bool:
    """Is it such as "Part One", with no name?"""
    return division_level(title) == PART_LEVEL and title.count(" ") == 1


def _ends(entries: list[Listed], length: int) -> list[int]:
    """Return where each entry ends, with all the entries below it."""
    ends, unfinished = [length] * len(entries), list[int]()
    for number, entry in enumerate(entries):
        while unfinished and entries[unfinished[-1]].depth >= entry.depth:
            ends[unfinished.pop()] = entry.start
        unfinished.append(number)
    return ends


def _is_only_headings(prose: list[int], start: int, end: int) -> bool:
    """`prose` has the starts of all the blocks that are not headings."""
    return start <= end and bisect_left(prose, start) == bisect_left(prose, end)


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


def with_long_ones_divided(text: Document, chapters: list[Chapter]) -> list[Chapter]:
    """Divide each long chapter at its lines such as "Chapter 4", or else at its headings."""
    divided = []
    for chapter, end in zip(chapters, [*(c.start for c in chapters[1:]), len(text)], strict=True):
        divided.append(chapter)
        if end - chapter.start <= _LONG_CHAPTER:
            continue
        last = chapter.start
        for heading in _dividers(text, chapter.start, end):
            if heading.start - last > _SHORT_CHAPTER:
                divided.append(Chapter(heading.start, heading.title))
            elif divided[-1] != chapter:  # a part's heading opens its first chapter
                divided[-1] = divided[-1]._replace(title=heading.title)
            last = heading.start
    return divided


def _dividers(text: Document, start: int, end: int) -> list[_Heading]:
    inside = [block for block in text.blocks if start <= block.start < end]
    named, marked = [], []
    for block, stop in zip(inside, [*(b.start for b in inside[1:]), end], strict=False):
        whole = text[block.start : stop]
        line = whole.partition("\n")[0] if block.kind is Kind.HEADING else whole
        heading = _Heading(block.start, stop, block.level, tidy(line).lstrip("# "))
        if block.start - start <= _SHORT_CHAPTER and block.kind is Kind.HEADING:
            continue  # the chapter's own
        if block.kind is not Kind.ITEM and division_level(heading.title):
            named.append(heading)
        elif block.kind is Kind.HEADING and block.level < GUESSED_LEVEL:
            marked.append(heading)
    level = _chapter_level(marked)
    return named or [heading for heading in marked if heading.level <= level]


def tidy(title: str) -> str:
    """Make a title one line of printable text."""
    line = " ".join(title[: 10 * _LONGEST_TITLE].split())
    return "".join(filter(str.isprintable, line))[:_LONGEST_TITLE]


def _headings(text: Document) -> Iterator[_Heading]:
    for block, end in text.headings():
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
