"""Text from standard input as it arrives, and audio to a player."""

import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import IO

from costs.errors import UniselError
from synth.synthesizer import LONG_TEXT
from voices.text_files import decode_pieces

_LULL_SECONDS = 0.15
_PLAYERS = (  # each reads a WAV stream from its standard input
    "paplay",
    "aplay -q",
    "play -q -t wav -",
    "ffplay -nodisp -autoexit -loglevel error -i -",
    "mpv --really-quiet --no-terminal -",
)


def arriving_text(encoding: str | None) -> str | Iterator[str]:
    """Return standard input: whole if it is short and ends at once, or else piece by piece."""
    pieces, start, deadline = _pieces(encoding), "", None
    for piece in pieces:
        start += piece
        deadline = deadline or time.monotonic() + _LULL_SECONDS
        if len(start) > LONG_TEXT or time.monotonic() >= deadline:
            return chain([start, ""] if not piece else [start], pieces)
    return start


@contextmanager
def player() -> Iterator[IO[bytes]]:
    """Yield the input of an audio player, and then wait until it has played."""
    command = next((p.split() for p in _PLAYERS if shutil.which(p.split()[0])), None)
    if not command:
        names = ", ".join(p.split()[0] for p in _PLAYERS)
        raise UniselError(f"to hear the speech, install one of {names}; or save it: -o speech.wav")
    process = subprocess.Popen(command, stdin=subprocess.PIPE)
    assert process.stdin
    try:
        with suppress(BrokenPipeError), process.stdin:
            yield process.stdin
        if process.wait():
            raise UniselError(f"{command[0]} could not play the speech; save it: -o speech.wav")
    finally:
        process.kill()


def _pieces(encoding: str | None) -> Iterator[str]:
    """Yield text as it comes, and "" once whenever it has stopped coming."""
    waiting: queue.Queue[str | Exception | None] = queue.Queue(2)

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
    piece: str | Exception | None = ""
    while True:
        try:
            piece = waiting.get(timeout=_LULL_SECONDS if piece else None)
        except queue.Empty:
            piece = ""
        if isinstance(piece, Exception):
            raise piece
        if piece is None:
            return
        yield piece
