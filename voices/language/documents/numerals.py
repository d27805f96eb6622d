"""Roman numerals in headings, and in elements that a book marks as such.

"C" may head a glossary's third part, and "CLI" a manual's. So most numerals need other headings
that count along with them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from voices.language.documents.document import Document, Reading

_NUMERAL = re.compile(r"M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_VALUES = dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))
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
    if not _NUMERAL.fullmatch(numeral.upper()):
        return 0
    values = [_VALUES[letter] for letter in numeral.upper()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=False))


def with_numerals(document: Document) -> Document:
    """Add readings for the numerals of a document's headings."""
    readings = sorted([*document.readings, *_in_headings(document)], key=lambda one: one.start)
    return Document(document, document.blocks, document.source_map, document.about, readings)


def _in_headings(document: Document) -> Iterator[Reading]:
    # Headings are of one series if they have the same word before the label, and mark after it.
    series: defaultdict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
    for block, end in document.headings():
        line_end = document.find("\n", block.start, end)
        if match := _LABEL.match(document, block.start, end if line_end < 0 else line_end):
            after = match["after"] if match.end() < match.endpos else ""
            series[(match["word"] or "").lower(), after].append(match)
    for (word, after), matches in series.items():
        labels = {match["label"] for match in matches}
        numerals = _numerals_among(labels, word, after)
        for match in matches:
            if match["label"] in numerals:
                yield Reading(*match.span("label"), "numeral", str(value_of(match["label"])))


def _numerals_among(labels: set[str], word: str, after: str) -> set[str]:
    values = {label: value for label in labels if (value := value_of(label))}
    counted = set(values.values())
    found = {label for label, value in values.items() if counted & {value - 1, value + 1}}
    if after == " " or (word and word not in _DIVISION_WORDS.split()):
        return found  # "IV Fluids" and "Malcolm X" are not numbered
    small = {label for label, value in values.items() if value < 100 and label.isupper()}
    found |= {label for label in small if len(label) > 1 and label not in _ALSO_WORDS}
    if not (found or word):
        small &= set() if after else {"I", "V"}
    lettered = {chr(ord(one) + step) for one in labels if len(one) == 1 for step in (-1, 1)}
    return found | (small - lettered)
