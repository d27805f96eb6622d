"""Reading listeners' answer sheets, which may have been through a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from costs.common.errors import UniselError
from costs.common.text_files import read_unicode

Columns = tuple[str, ...]  # their titles, in lower case
_DELIMITERS = ",;\t"  # a spreadsheet chooses by its country


class Row(NamedTuple):
    place: str  # such as "row 7 of ann.csv", for messages
    cells: dict[str, str]  # by the column's title; the required columns are always there

    def answer[Meaning](self, column: str, meanings: Mapping[str, Meaning], hint: str) -> Meaning:
        """Return what the cell in `column` means. `hint` lists the usual answers."""
        written = self.cells[column]
        if written.lower() not in meanings:
            raise UniselError(f"{self.place}: answer {hint}, not {written!r}")
        return meanings[written.lower()]


def read_sheet(path: Path, kinds: Sequence[Columns]) -> tuple[Columns, list[Row]]:
    """Find the first header with all the columns of one of `kinds`. Return those, and its rows.

    Titles above the header, repeated headers, further columns and their order do not matter.
    """
    text = read_unicode(path)
    for delimiter in _DELIMITERS:
        table = _table(text, delimiter, path)
        for number, cells in enumerate(table, start=1):
            for columns in kinds:
                if _is_header(cells, columns):
                    return columns, list(_rows(table, number, columns, path))
    wanted = ", nor with ".join(" + ".join(map(repr, columns)) for columns in kinds)
    raise UniselError(f"{path} has no header with the columns {wanted}")


def _table(text: str, delimiter: str, path: Path) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [[" ".join(cell.split()) for cell in cells] for cells in reader]
    except csv.Error as error:
        raise UniselError(f"{path} cannot be read as CSV: {error}") from None


def _is_header(cells: list[str], columns: Columns) -> bool:
    return set(columns) <= {cell.lower() for cell in cells}


def _rows(table: list[list[str]], first: int, columns: Columns, path: Path) -> Iterator[Row]:
    """Yield the rows after the header in row `first`, counting from 1 as a spreadsheet does."""
    titles: list[str] = []
    for number, cells in enumerate(table[first - 1 :], start=first):
        if _is_header(cells, columns):  # sheets that were pasted together have several
            titles = [cell.lower() for cell in cells]
            continue
        if repeated := [column for column in columns if titles.count(column) > 1]:
            raise UniselError(f"{path} has two columns {repeated[0]!r}: keep one listener a sheet")
        named = dict(zip(titles, cells, strict=False))
        yield Row(f"row {number} of {path}", dict.fromkeys(columns, "") | named)
