"""The engine's warnings, collected for the request that caused them."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Each request has its own value, which follows it to the threads that work for it.
_collected: ContextVar[list[str]] = ContextVar("warnings")


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warnings = _collected.get([])
        if (message := record.getMessage()) not in warnings:
            warnings.append(message)


logging.getLogger("unisel").addHandler(_Collector(logging.WARNING))


@contextmanager
def collect_warnings(earlier: Iterable[str] = ()) -> Iterator[list[str]]:
    """Yield a list of the `earlier` warnings, which gains each new one that this request logs."""
    warnings = list(earlier)
    token = _collected.set(warnings)
    try:
        yield warnings
    finally:
        _collected.reset(token)
