"""Matching the words heard in a long recording with its text, and parting them into sentences."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from voices.language import Word
from voices.language.text.token import SENTENCE_ENDS

_ANCHOR = 3  # words in a row, by which a place in the text is looked up
_SURE_RUN = 4  # words in a row that show that the reader has jumped there
# These two limits keep the time linear, even in a text that repeats itself.
_LONGEST_RUN = 30  # words that are compared at one place
_NEAREST_PLACES = 20  # places that are tried on each side of the expected one
_MOST_SLIP = 3  # words that may be misheard before the place is looked up afresh
_EDGE_SLIP = 3  # words that may be misheard at either end of a passage
_MOST_MISCOUNT = 0.2  # the share by which a passage may have more or fewer words than its text
_LEAST_MATCHED = 0.6  # of a passage's words; the aligner judges the rest
_MARGIN = 0.4  # seconds of a pause that are kept on each side of a passage
_CLEAR_PAUSE = 0.2  # seconds
_LONG_PHRASE = 5  # seconds, after which a clear pause at a comma ends a passage
_LONG_PASSAGE = 15  # seconds, after which any clear pause does


class Heard(NamedTuple):
    text: str
    start: float  # seconds
    end: float


class Passage(NamedTuple):
    start: float  # seconds
    end: float
    words: range | None  # the text's words that it says, if it follows the text


def find_passages(heard: list[Heard], words: list[Word], seconds: float) -> list[Passage]:
    """Part a recording at its pauses into sentences, or into the phrases of a long one."""
    if not heard:
        return []
    places = _places([word.text for word in heard], [word.text for word in words])
    middles = [0, *((before.end + after.start) / 2 for before, after in pairwise(heard)), seconds]
    return [
        Passage(
            max(heard[first].start - _MARGIN, middles[first]),
            min(heard[last - 1].end + _MARGIN, middles[last]),
            _words_said(places, first, last, words),
        )
        for first, last in pairwise([0, *_cuts(heard, places, words), len(heard)])
    ]


def _places(heard: list[str], text: list[str]) -> list[int | None]:
    """Follow the reader through the text. Give each heard word its index there, or None."""
    anchors = defaultdict(list)
    for place in range(len(text)):
        anchors[tuple(text[place : place + _ANCHOR])].append(place)

    def run(i: int, place: int) -> int:
        pairs = list(zip(heard[i : i + _LONGEST_RUN], text[place : place + _LONGEST_RUN]))  # noqa: B905
        return next((n for n, (said, written) in enumerate(pairs) if said != written), len(pairs))

    places: list[int | None] = []
    expected = misheard = 0
    for i in range(len(heard)):
        # Try the next few places, and any where the text has the next three heard words. The place
        # where most words in a row match wins, and the nearest wins a tie.
        runs = {}
        if misheard <= _MOST_SLIP:
            nearby = {place: run(i, place) for place in range(expected, expected + _MOST_SLIP + 1)}
            runs = {p: n for p, n in nearby.items() if n > 1 or (n and p == expected + misheard)}
        anchored = anchors.get(tuple(heard[i : i + _ANCHOR]), [])
        middle = bisect_left(anchored, expected)
        for place in anchored[max(middle - _NEAREST_PLACES, 0) : middle + _NEAREST_PLACES]:
            # A run that is under way is left only for one that is clearly longer.
            if (length := run(i, place)) >= _SURE_RUN + runs.get(expected, 0):
                runs[place] = length
        if not runs:
            places.append(None)
            misheard += 1
            continue
        following = not misheard and runs.get(expected, 0) >= _ANCHOR
        best = max(runs, key=lambda place: (runs[place], place >= expected, -abs(place - expected)))
        best = expected if following else best
        places.append(best)
        expected, misheard = best + 1, 0
    return places


def _cuts(heard: list[Heard], places: list[int | None], words: list[Word]) -> Iterator[int]:
    """Yield the first heard word of each passage but the first."""
    start = heard[0].start
    for i in range(1, len(heard)):
        before, after = places[i - 1], places[i]
        marks = [] if before is None else [words[before].punctuation]
        marks += [] if after is None else [words[after - 1].punctuation]
        pause, length = heard[i].start - heard[i - 1].end, heard[i - 1].end - start
        at_sentence = pause > 0.01 and any(mark in SENTENCE_ENDS for mark in marks)
        at_phrase = any(marks) and (length > _LONG_PHRASE or not _runs_on(places, i))
        if at_sentence or (pause >= _CLEAR_PAUSE and (at_phrase or length > _LONG_PASSAGE)):
            yield i
            start = heard[i].start


def _runs_on(places: list[int | None], i: int) -> bool:
    """Does heard word `i` follow the one before it in the text too?"""
    return 0 < i < len(places) and (before := places[i - 1]) is not None and places[i] == before + 1


def _words_said(places: list[int | None], first: int, last: int, words: list[Word]) -> range | None:
    """Return the words of the text that the heard words from `first` up to `last` seem to be."""
    matched = [place for place in places[first:last] if place is not None]
    if len(matched) < _LEAST_MATCHED * (last - first) or matched != sorted(set(matched)):
        return None
    # A passage starts and ends at punctuation, unless the reading plainly goes on across the cut.
    starts = range(matched[0], max(matched[0] - _EDGE_SLIP, 0) - 1, -1)
    ends = range(matched[-1] + 1, min(matched[-1] + 1 + _EDGE_SLIP, len(words)) + 1)
    start = next((p for p in starts if _runs_on(places, first) or words[p - 1].punctuation), None)
    end = next((p for p in ends if _runs_on(places, last) or words[p - 1].punctuation), None)
    if start is None or end is None:
        return None
    allowed = max(_MOST_SLIP, _MOST_MISCOUNT * (end - start))
    return range(start, end) if abs(end - start - (last - first)) <= allowed else None
