"""Roman numerals in headings, and in elements that a book marks as such.

"C" may head a glossary's third part, and "CLI" a manual's. So most numerals need other headings
that count along with them.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from voices.language.documents.document import Document, Reading
from voices.language.text.roman_numerals import ROMAN_NUMERAL, from_roman

_REMEMBERED = 30  # labels of one series, in text that is still arriving
_ALSO_WORDS = ("LI", "XC", "XL", "XX", "XXX")
_DIVISION_WORDS = "chapter part book volume act scene canto kapitel teil chapitre capítulo глава"
# The second word of a heading, or else its first, if it could be a numeral or a letter.
_LABEL = re.compile(
    r"(?:#+ |[(\[—–-] ?)?(?:(?P<word>(?![IVXLCDM]+\b)[^\W\d_]{2,20}) )?"
    r"(?P<label>[IVXLCDM]{1,15}|[ivxlc]{1,9}|[A-Z])(?P<after>[.)\]]?\s*$|[.,:)](?=\s)| ?[—–]| -| )"
)


def value_of(numeral: str) -> int:
    """Return a numeral's value, or 0 if it is none.

    >>> value_of("liv"), value_of("MILD")
    (54, 0)
    """
    capitals = numeral.upper()
    return int(from_roman(capitals)) if ROMAN_NUMERAL.fullmatch(capitals) else 0


def with_numerals(document: Document) -> Document:
    """Add readings for the numerals of a document's headings."""
    readings = sorted([*document.readings, *_in_headings(document)], key=lambda one: one.start)
    return Document(document, document.blocks, document.source_map, document.about, readings)


def _in_headings(document: Document) -> Iterator[Reading]:
    series: defaultdict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
    for block, end in document.headings():
        line_end = document.find("\n", block.start, end)
        if match := _LABEL.match(document, block.start, end if line_end < 0 else line_end):
            series[_series_of(match)].append(match)
    for (word, after), matches in series.items():
        labels = {match["label"] for match in matches}
        numerals = _numerals_among(labels, word, after)
        for match, following in zip(matches, [*matches[1:], None], strict=True):
            if _may_be_pronoun(match) and not _starts_a_count(match, following, labels):
                continue
            if match["label"] in numerals:
                yield Reading(*match.span("label"), "numeral", str(value_of(match["label"])))


def _may_be_pronoun(heading: re.Match[str]) -> bool:
    return heading["label"] == "I" and _series_of(heading) == ("", " ")


def _starts_a_count(first: re.Match[str], second: re.Match[str] | None, labels: set[str]) -> bool:
    """Tell "I Kings" from "I Am Sam": II comes next, and has the same word or is not the last."""
    if not second or second["label"] != "II":
        return False
    words = [one.string[one.end() : one.endpos].split()[:1] for one in (first, second)]
    return "III" in labels or words[0] == words[1]


def _series_of(heading: re.Match[str]) -> tuple[str, str]:
    """Headings are of one series if they have the same word before the label, and mark after it."""
    after = heading["after"] if heading.end() < heading.endpos else ""
    return (heading["word"] or "").lower(), after


class ArrivingNumerals:
    """Finds the numerals of text that is still arriving, where only earlier headings are known."""

    def __init__(self) -> None:
        self.found: deque[tuple[Reading, str]] = deque()  # each with the numeral as it is written
        self._series: dict[tuple[str, str], deque[str]] = {}

    def add_heading(self, start: int, line: str) -> None:
        if not (match := _LABEL.match(line)) or _may_be_pronoun(match):
            return
        (word, after), label = _series_of(match), match["label"]
        if word and word not in _DIVISION_WORDS.split():  # it may be a name, as in "Henry VIII"
            return
        labels = self._series.setdefault((word, after), deque(maxlen=_REMEMBERED))
        labels.append(label)
        if label in _numerals_among(set(labels), word, after):
            first, last = (start + place for place in match.span("label"))
            self.found.append((Reading(first, last, "numeral", str(value_of(label))), label))


def _numerals_among(labels: set[str], word: str, after: str) -> set[str]:
    values = {label: value for label in labels if (value := value_of(label))}
    counted = set(values.values())
    found = {label for label, value in values.items() if counted & {value - 1, value + 1}}
    if after == " " or (word and word not in _DIVISION_WORDS.split()):
        return found  # "IV Fluids" and "Malcolm X" are not numbered
    if not found and any(len(label) == 1 and label.upper() not in "IVXL" for label in labels):
        return set()  # the series is lettered, though it may skip some letters
    small = {label for label, value in values.items() if value < 100 and label.isupper()}
    found |= {label for label in small if len(label) > 1 and label not in _ALSO_WORDS}
    if not (found or word):
        small &= set() if after else {"I", "V"}
    lettered = {chr(ord(one) + step) for one in labels if len(one) == 1 for step in (-1, 1)}
    return found | (small - lettered)
