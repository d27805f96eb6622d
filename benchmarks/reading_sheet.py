"""A sheet of passages, as written and as read, on which a judge marks the misread words.

The judge fills the last column with each written word that is misread, parted by spaces, or with
"-" if there is none. A mark belongs to the reading beside it, and is void once that has changed.
"""

import csv
import math
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from voices.language import words_of

ALL_RIGHT = "-"
_LINE_END = "⏎"  # so that a passage takes one line of the sheet
_PASSAGE_WORDS = 30  # a paragraph is cut at the first line after so many that ends a sentence
_Z = 1.96  # standard errors in a 95% margin


class Row(NamedTuple):
    kind: str
    written: str
    read: str
    misread: str = ""


class Rate(NamedTuple):
    kind: str
    words: int
    per_thousand: float
    margin: float


def write(texts: Path, sheet: Path, words: int) -> int:
    """Sample so many words from each folder in `texts`. Return how many rows need a mark.

    If the sheet is there already, the marks of readings that have not changed are kept.
    """
    marks = {row[:3]: row.misread for row in _rows(sheet)} if sheet.exists() else {}
    folders = sorted(path for path in texts.iterdir() if any(path.glob("*.txt")))
    if not folders:
        raise SystemExit(f"{texts} needs a folder of .txt files for each kind of text")
    cases = [(f.name, text, _reading(text)) for f in folders for text in _sample(f, words)]
    rows = [Row(*case, marks.get(case, "")) for case in cases]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None).writerows(
            [Row._fields, *rows]
        )
    return sum(not row.misread for row in rows)


def rates(sheet: Path) -> list[Rate]:
    """Return the misread words per 1,000 of each kind, and then of all kinds together."""
    rows = _rows(sheet)
    for line, row in enumerate(rows, start=2):
        if fault := _fault(row):
            raise SystemExit(f"{sheet}, line {line}: {fault}")
    kinds = dict.fromkeys(row.kind for row in rows)
    by_kind = [_rate(kind, [row for row in rows if row.kind == kind]) for kind in kinds]
    return [*by_kind, _rate("all", rows)]


def _rows(sheet: Path) -> list[Row]:
    lines = sheet.read_text("utf-8").split("\n")[1:]
    return [Row(*map(str.strip, line.split("\t"))) for line in lines if line]


def _sample(folder: Path, words: int) -> Iterator[str]:
    """Choose passages at random. The choice depends on the texts, and not on their reading."""
    files = sorted(folder.glob("*.txt"))
    passages = [passage for file in files for passage in _passages(file.read_text("utf-8"))]
    random.Random(0).shuffle(passages)
    for passage in passages:
        if words <= 0:
            return
        words -= _word_count(passage)
        yield passage


def _passages(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in [*(" ".join(line.split()) for line in text.splitlines()), ""]:
        lines += [line] if line else []
        passage = _LINE_END.join(lines)
        if not line or (_word_count(passage) >= _PASSAGE_WORDS and re.search(r"[.?!]\W?$", line)):
            yield from [passage] if _word_count(passage) else []
            lines = []


def _word_count(passage: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in passage.replace(_LINE_END, " ").split())


def _reading(passage: str) -> str:
    words = words_of(passage.replace(_LINE_END, "\n"))
    return " ".join(f"{word.text}[{' '.join(word.phones)}]{word.punctuation}" for word in words)


def _marked(row: Row) -> list[str]:
    return [] if row.misread == ALL_RIGHT else row.misread.split()


def _fault(row: Row) -> str | None:
    if row.read != _reading(row.written):
        return "this is read differently now; write the sheet again, and mark the rows it clears"
    if not row.misread:
        return f"there is no mark; give the misread words, or {ALL_RIGHT} for none"
    strays = [word for word in _marked(row) if word not in row.written]
    return (
        f"{strays[0]!r} is not in the passage; give words as they are written" if strays else None
    )


def _rate(kind: str, rows: Sequence[Row]) -> Rate:
    counts = [(len(_marked(row)), _word_count(row.written)) for row in rows]
    misread, words = map(sum, zip(*counts, strict=True))
    share = misread / words
    # Faults come in clusters, as when a name is repeated, so the spread is that between passages.
    # It is at least that of independent faults, and finding none still allows for three.
    spread = math.sqrt(sum((wrong - share * length) ** 2 for wrong, length in counts))
    margin = max(_Z * spread, _Z * math.sqrt(misread), 3)
    return Rate(kind, words, 1000 * share, 1000 * margin / words)
