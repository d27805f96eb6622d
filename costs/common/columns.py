"""Lists of pairs, such as lexicons and bans, as a spreadsheet may have saved them."""

import csv
import re
from contextlib import suppress

_MOST_TITLE_LINES = 10  # down to the header


def as_pairs(lines: list[str], key_title: str, value_title: str) -> list[str]:
    """Put two titled columns first and in order, and drop the rest. Other lines stay as they are.

    The titles are patterns. Every line keeps its number.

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
