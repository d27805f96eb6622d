"""Files that list a corpus's transcripts: Festvox's txt.done.data and LJSpeech's metadata.csv."""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path

from costs.audio_files import AUDIO_SUFFIXES
from costs.errors import UniselError
from voices.text_files import read_text

_PROMPT = re.compile(r'\(\s*([^"“]*[^"“\s])\s*["“](.*)["”]\s*\)')
# Column titles, the most wanted first.
_NAME_TITLES = "id filename file audiofile audio wav wavfilename path name".split()
_TEXT_TITLES = (
    "normalizedtranscription normalizedtext normalized transcription transcript text sentence"
).split()


@dataclass
class Transcripts:
    texts: dict[str, str] = field(default_factory=dict)  # by the recording's name
    faults: dict[str, str] = field(default_factory=dict)  # by that, or by the line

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
    """Read name|text or name|text|normalised text, or any columns that a header names."""
    lines = read_text(path, encoding).split("\n")
    # A name holds no separator, so the separator is whichever most lines have first.
    firsts = [match[0] for line in lines if (match := re.search(r"[|\t;,]", line))]
    separator = max("|\t;,", key=firsts.count)
    rows = [(n, _cells(line, separator)) for n, line in enumerate(lines, start=1)]
    rows = [(number, cells) for number, cells in rows if any(cells)]
    name_column, text_columns, width = 0, [2, 1], 3 if separator in "|\t" else 2
    for at, (_, cells) in enumerate(rows[:10]):
        titles = [re.sub(r"[^a-z]", "", cell.lower()) for cell in cells]
        if texts := [titles.index(title) for title in _TEXT_TITLES if title in titles]:
            name_column = next((titles.index(t) for t in _NAME_TITLES if t in titles), 0)
            text_columns, width, rows = texts, len(cells), rows[at + 1 :]
            break
    else:
        width = 3 if all(len(cells) == 3 for _, cells in rows[1:]) and len(rows) > 1 else width

    for number, cells in rows:
        where = f"{path.name}, line {number}"
        if len(cells) > width == 2 and not name_column and separator in ",;":  # unquoted commas
            cells = [cells[0], f"{separator} ".join(cells[1:])]
        text = next((cells[i] for i in text_columns if i < len(cells) and cells[i]), None)
        if any(cells[width:]):
            into.faults[where] = f"it has more than {width} columns"
        elif text is None or name_column >= len(cells) or not cells[name_column]:
            into.faults[where] = f"it is not of the form name{separator}text"
        else:
            into.add(cells[name_column], text, number)


def _cells(line: str, separator: str) -> list[str]:
    # In LJSpeech's own form, quotation marks are only text, and often unpaired.
    quoted = separator != "|" or line.startswith('"') or '""' in line
    try:
        cells = next(csv.reader([line], delimiter=separator), []) if quoted else line.split("|")
    except csv.Error as error:
        raise UniselError(f"metadata.csv cannot be read as CSV: {error}") from None
    return [cell.strip() for cell in cells]
