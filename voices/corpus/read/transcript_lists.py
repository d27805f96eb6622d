"""Files that list a corpus's transcripts: Festvox's txt.done.data and LJSpeech's metadata.csv."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from costs.audio.reading import AUDIO_SUFFIXES
from costs.common.errors import UniselError
from costs.common.text_files import read_text

_PROMPT = re.compile(r'\(\s*([^"“]*[^"“\s])\s*["“](.*)["”]\s*\)')
# Column titles, the most wanted first.
_NAME_TITLES = "id filename file audiofile audio wav wavfilename path name".split()
_TEXT_TITLES = (
    "normalizedtranscription normalizedtext normalized transcription transcript text sentence"
).split()
_MOST_TITLE_ROWS = 10  # the row of titles must be among this many at the top


class _Columns(NamedTuple):
    name: int  # which column has the recording's name
    texts: list[int]  # which may have its text, the most wanted first
    width: int  # how many columns there are
    header_line: int = 0


@dataclass
class Transcripts:
    texts: dict[str, str] = field(default_factory=dict)  # by the recording's name
    faults: dict[str, str] = field(default_factory=dict)  # by the recording's name, or by the line

    def add(self, name: str, text: str, line: int) -> None:
        name = name.replace("\\", "/").removeprefix("./")
        if name.lower().endswith(AUDIO_SUFFIXES):
            name = name.rpartition(".")[0]
        if self.texts.setdefault(name, text) != text:
            self.faults[name] = f"it has different transcripts; one is on line {line}"


def read_prompts(path: Path, encoding: str | None, into: Transcripts) -> None:
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        if match := _PROMPT.fullmatch(line.strip()):
            into.add(match[1], re.sub(r"\\(.)", r"\1", match[2]).strip(), number)
        elif line.strip():
            into.faults[f"{path.name}, line {number}"] = 'it is not of the form ( name "text" )'


def read_metadata(path: Path, encoding: str | None, into: Transcripts) -> None:
    """Read name|text, perhaps with a normalised text or a speaker; or columns with titles."""
    content = re.sub(r"\Asep=.$", "", read_text(path, encoding), flags=re.M)  # Excel's hint
    lines = content.split("\n")
    # A name holds no separator, so the separator is whichever most lines have first.
    firsts = [match[0] for line in lines if (match := re.search(r"[|\t;,]", line))]
    separator = max("|\t;,", key=firsts.count)
    rows = {n: _cells(line, separator) for n, line in _whole_rows(content, separator)}
    rows = {number: cells for number, cells in rows.items() if any(cells)}
    columns = _titled_columns(rows, path) or _untitled_columns(list(rows.values()), separator, path)

    for number, cells in rows.items():
        if number <= columns.header_line:
            continue
        where = f"{path.name}, line {number}"
        if len(cells) > columns.width == 2 and columns.name == 0 and separator in ",;":
            cells = [cells[0], f"{separator} ".join(cells[1:])]  # the text's own commas, unquoted
        text = next((cells[i] for i in columns.texts if i < len(cells) and cells[i]), None)
        if any(cells[columns.width :]):
            into.faults[where] = f"it has more than {columns.width} columns: give them titles"
        elif text is None or columns.name >= len(cells) or not cells[columns.name]:
            into.faults[where] = f"it is not of the form name{separator}text"
        else:
            into.add(cells[columns.name], text, number)


def _whole_rows(content: str, separator: str) -> Iterator[tuple[int, str]]:
    """Yield each row with its line's number. A quoted cell may hold line ends.

    A quotation mark may also be unpaired text, so a cell never runs on into what looks like a row.
    """
    inside = '(?:[^"\\n]|"")*'
    new_row = r'[^"\n]*\|' if separator == "|" else rf'[^"\n{separator}]*{separator}\S'
    broken_cell = rf'(?<=[{separator}])"{inside}(?:\n(?!{new_row}){inside})+"(?![^\n{separator}])'
    number = 1
    for row in re.finditer(rf"((?:{broken_cell}|.)*)\n", content + "\n"):
        yield number, row[1].replace("\n", " ")
        number += row[0].count("\n")


def _titled_columns(rows: dict[int, list[str]], path: Path) -> _Columns | None:
    for number, cells in islice(rows.items(), _MOST_TITLE_ROWS):
        titles = [re.sub(r"[^a-z]", "", cell.lower()) for cell in cells]
        if texts := [titles.index(title) for title in _TEXT_TITLES if title in titles]:
            name = next((titles.index(title) for title in _NAME_TITLES if title in titles), 0)
            return _Columns(name, texts, len(cells), number)
        if len(titles) == 2 and titles[0] in _NAME_TITLES and titles[1].startswith("speaker"):
            raise UniselError(f"{path} has speakers but no column of text")
    return None


def _untitled_columns(rows: list[list[str]], separator: str, path: Path) -> _Columns:
    """Guess which column after the name is the text. Another may normalise it or name a speaker."""
    # Texts have commas and semicolons too, so three such cells may be only a name and a text.
    in_texts = separator in ",;"
    if in_texts and (len(rows) < 2 or any(len(cells) != 3 for cells in rows[1:])):
        return _Columns(0, [1], 2)
    pairs = [(cells[1], cells[2]) for cells in rows if len(cells) > 2 and cells[1] and cells[2]]
    if sum(_says_the_same(*pair) for pair in pairs) * 2 >= len(pairs):
        return _Columns(0, [2, 1], 3)

    def names_speakers(cells: Sequence[str], beside: Sequence[str]) -> bool:
        repeats = 2 * len(set(cells)) <= len(set(beside))
        short = 2 * sum(map(len, cells)) <= sum(map(len, beside))
        return repeats or (short and not in_texts)

    second, third = zip(*pairs, strict=True)
    if names_speakers(third, second) != names_speakers(second, third):
        if names_speakers(third, second):
            return _Columns(0, [1], 3)
        return _Columns(0, [2] if len(set(second)) < len(second) else [2, 1], 3)
    raise UniselError(
        f"cannot tell which column of {path} is the text: start it with a line of titles, such as"
        f" {separator.join(['name', 'text', 'speaker'])}"
    )


def _says_the_same(written: str, normalised: str) -> bool:
    """A normalised text keeps at least half of the words, and spells out the numbers."""
    words, kept = (set(re.findall(r"[^\W\d_]+", text.lower())) for text in (written, normalised))
    return 2 * len(words & kept) >= len(words)


def _cells(line: str, separator: str) -> list[str]:
    # In LJSpeech's own form, quotation marks are only text, and often unpaired.
    quoted = separator != "|" or line.startswith('"') or '""' in line
    try:
        cells = next(csv.reader([line], delimiter=separator), []) if quoted else line.split("|")
    except csv.Error as error:
        raise UniselError(f"metadata.csv cannot be read as CSV: {error}") from None
    return [cell.strip() for cell in cells]
