"""Reading users' text files, as an editor or a spreadsheet has saved them.

As in a browser, a byte-order mark decides the encoding: UTF-8, or the UTF-16 that Notepad writes.
Text without a mark is UTF-8, unless the user names another encoding. Every line end becomes "\\n".
"""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import webencodings

from costs.common.errors import UniselError
from costs.common.files import os_errors_as

_SAVE_IT = "save it as UTF-8"
_SAVE_OR_NAME_IT = f"{_SAVE_IT}, or name its encoding, such as --encoding cp1252 or utf-16-le"
_MOST_TITLE_LINES = 10  # the header must be among this many first lines


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a file to which --encoding applies: text to speak, or a corpus's transcripts."""
    return decode(read_bytes(path), str(path), encoding)


def read_unicode(path: Path) -> str:
    """Read a file to which --encoding does not apply, such as a lexicon."""
    return "".join(decode_pieces([read_bytes(path)], str(path), cure=_SAVE_IT))


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """Decode a whole text. `source` names it in a message.

    >>> decode("Café\\r\\n".encode("utf-16"), "the text")
    'Café\\n'
    """
    return "".join(decode_pieces([data], source, encoding))


def decode_pieces(
    pieces: Iterable[bytes], source: str, encoding: str | None = None, cure: str = _SAVE_OR_NAME_IT
) -> Iterator[str]:
    """Decode text as it arrives. Yield a string, perhaps empty, for each piece and for the end."""
    letters = webencodings.IncrementalDecoder(_encoding(encoding or "UTF-8"), errors="strict")
    decoder = io.IncrementalNewlineDecoder(letters, translate=True)
    line = 1
    for piece in chain(pieces, [None]):
        try:
            text = decoder.decode(piece or b"", final=piece is None)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            fault = f"line {line}"
        else:
            fault = "it has zero bytes" if "\0" in text else ""
        if fault:
            raise UniselError(f"{source} is not {letters.encoding.name} text ({fault}): {cure}")
        yield text
        line += text.count("\n")


def _encoding(name: str) -> webencodings.Encoding:
    """Look up one of Python's encodings, of which there are more than the web has."""
    try:
        "".encode(name)  # refuses codecs that are not for text, too
    except LookupError, UnicodeError:
        raise UniselError(f"there is no encoding {name!r}; try cp1252 or utf-16") from None
    return webencodings.Encoding(name, codecs.lookup(name))


def read_bytes(path: Path) -> bytes:
    with os_errors_as(f"cannot read {path}"):
        return path.read_bytes()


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
