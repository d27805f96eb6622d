"""Text that another thread brings, as the pieces that `Synthesizer.stream` takes."""

from collections.abc import Iterator
from queue import Empty, Queue

LULL_SECONDS = 0.15
Inbox = Queue[str | Exception | None]  # None ends the text


def with_lulls(inbox: Inbox) -> Iterator[str]:
    """Yield text as it comes. After a lull with no text, yield "" so that it is spoken now."""
    piece: str | Exception | None = ""
    while True:
        try:
            piece = inbox.get(timeout=LULL_SECONDS if piece else None)
        except Empty:
            piece = ""
        if isinstance(piece, Exception):
            raise piece
        if piece is None:
            return
        yield piece
