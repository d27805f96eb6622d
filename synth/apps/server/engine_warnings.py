"""The engine's warnings, collected for the request that caused them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Each request has its own value, which follows it to the threads that work for it.
_collected: ContextVar[list[str]] = ContextVar("warnings")


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _collected.get([]).append(record.getMessage())


logging.getLogger("unisel").addHandler(_Collector(logging.WARNING))


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Yield a list that gains each warning that this request logs inside the block."""
    warnings: list[str] = []
    token = _collected.set(warnings)
    try:
        yield warnings
    finally:
        _collected.reset(token)
