"""Text from standard input as it arrives."""

import io
import os
import stat
import sys
import threading
import time
from collections.abc import Iterator
from itertools import chain
from typing import IO

from costs.common.errors import UniselError
from costs.common.text_files import decode_pieces
from synth.apps.lulls import LULL_SECONDS, Inbox, with_lulls
from synth.reading import LONG_TEXT


def arriving_text(encoding: str | None) -> str | Iterator[str]:
    """Return standard input: whole if it is short and ends at once, or else piece by piece."""
    pieces, start, deadline = _pieces(encoding), "", None
    for piece in pieces:
        start += piece
        deadline = deadline or time.monotonic() + LULL_SECONDS
        if len(start) > LONG_TEXT or time.monotonic() >= deadline:
            return chain([start, ""] if not piece else [start], pieces)
    return start


def is_file(stream: IO[str]) -> bool:
    """Is it a file on disk? `seekable` cannot tell, since on Windows pipes claim to seek."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:  # it is in memory
        return True


def _pieces(encoding: str | None) -> Iterator[str]:
    waiting = Inbox(2)

    def read() -> None:
        # Not sys.stdin, whose lock this thread would hold while Python exits.
        chunks = iter(lambda: os.read(sys.stdin.fileno(), 4096), b"")
        try:
            for text in filter(None, decode_pieces(chunks, "standard input", encoding)):
                waiting.put(text)
        except (UniselError, OSError) as error:
            waiting.put(error)
        waiting.put(None)

    threading.Thread(target=read, daemon=True).start()
    return with_lulls(waiting)
