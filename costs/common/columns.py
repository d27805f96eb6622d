"""Lists of pairs, such as lexicons and bans, as a spreadsheet may have saved them."""

import csv
import re
from contextlib import suppress

_MOST_TITLE_LINES = 10  # the header must be among this many first lines


def as_pairs(lines: list[str], key_title: str, value_title: str) -> list[str]:
    """Rewrite a table's rows as a key, a tab and a value. Other columns are dropped.

    The two columns are found by their titles, which are patterns. A list with no such header is
    returned unchanged. Every line keeps its number, so that messages can point to it.

    >>> as_pairs(["note;time;recording", "a click;1,5;take 1"], "recording", "time")
    ['recording\\ttime', 'take 1\\t1,5']
    """
    for at, line in enumerate(lines[:_MOST_TITLE_LINES]):
        separator = max("\t;,", key=line.count)
        titles = _cells(line, separator)
        key, value = (
            next((i for i, cell in enumerate(titles) if re.fullmatch(title, cell, re.I)), None)
            for title in (key_title, value_title)
        )
        if key is None or value is None:
            continue
        if (key, value) == (0, 1) and not any(titles[2:]):
            break
        rows = ([*_cells(row, separator), *[""] * len(titles)] for row in lines[at:])
        pairs = ("" if row[0].startswith("#") else f"{row[key]}\t{row[value]}" for row in rows)
        return [*lines[:at], *pairs]
    return lines


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    return [line]
