"""Where each character of a text stood before its markup was taken out.

Timings give each word's place in what the user wrote. So every reader of markup builds its plain
text in a `SourceMap`, which leads back from there.
"""

from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple


class Run(NamedTuple):
    """Characters that stand together both in the text and in the source."""

    text: str
    start: int  # in the text
    source: int  # where it starts in the source
    width: int  # of each character in the source: 5 for &amp;, and 0 for one that was added


class SourceMap:
    """A text that is built run by run.

    >>> plain = SourceMap()  # of "<b>Tea</b>&amp;"
    >>> plain.add("Tea", source=3)
    >>> plain.add("&", source=10, width=5)
    >>> plain.text(), plain.source_span(0, 3), plain.source_span(3, 4)
    ('Tea&', (3, 6), (10, 15))
    """

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.length = 0  # of the text
        self._starts: list[int] = []  # of the runs; a plain list is quicker to search

    def add(self, text: str, source: int, width: int = 1) -> None:
        if text:
            self.runs.append(Run(text, self.length, source, width))
            self._starts.append(self.length)
            self.length += len(text)

    def drop_from(self, first_run: int) -> None:
        self.length = self.runs[first_run].start
        del self.runs[first_run:], self._starts[first_run:]

    def text(self, first_run: int = 0) -> str:
        return "".join([run.text for run in self.runs[first_run:]])

    def run_at(self, position: int) -> int:
        """Return the index of the run that holds a character of the text."""
        return bisect_right(self._starts, position) - 1

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the part of the source that the text from `start` to `end` was read from."""
        end = max(end, start + 1)
        first, last = self.runs[self.run_at(start)], self.runs[self.run_at(end - 1)]
        source_start = first.source + (start - first.start) * first.width
        source_end = last.source + (end - last.start) * last.width
        return source_start, max(source_start, source_end)

    def position_of(self, source: int) -> int:
        """Go the other way: return where a place in the source has come to be in the text."""
        index = bisect_right(self.runs, source, key=attrgetter("source")) - 1
        if index < 0:
            return 0
        run = self.runs[index]
        return run.start + min(source - run.source, len(run.text))
