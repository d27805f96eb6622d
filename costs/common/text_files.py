"""Turning users' files into text.

As in a browser, a byte-order mark decides the encoding: UTF-8, or the UTF-16 that Notepad writes.
Text without a mark is UTF-8, unless the user names another encoding. Every line end becomes "\\n".
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import webencodings

from costs.common.errors import UniselError
from costs.common.files import os_errors_as

_SAVE_IT = "save it as UTF-8"
_SAVE_OR_NAME_IT = f"{_SAVE_IT}, or name its encoding, such as --encoding cp1252 or utf-16-le"


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a file to which --encoding applies: text to speak, or a corpus's transcripts."""
    return decode(_read_bytes(path), str(path), encoding)


def read_unicode(path: Path) -> str:
    """Read a file to which --encoding does not apply, such as a lexicon."""
    return "".join(decode_pieces([_read_bytes(path)], str(path), cure=_SAVE_IT))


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
    except (LookupError, UnicodeError):
        raise UniselError(f"there is no encoding {name!r}; try cp1252 or utf-16") from None
    return webencodings.Encoding(name, codecs.lookup(name))


def _read_bytes(path: Path) -> bytes:
    with os_errors_as(f"cannot read {path}"):
        return path.read_bytes()
