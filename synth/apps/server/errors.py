"""What a client is told: the warnings of its request, and errors in OpenAI's shape."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from http import HTTPStatus

from fastapi.responses import JSONResponse

from costs.common.errors import SystemFault, UniselError

server_log = logging.getLogger("uvicorn.error")

LONGEST_QUOTE = 70  # characters of an unknown name or path that a message repeats
# Each request has its own value, which follows it to the threads that work for it.
_collected: ContextVar[list[str]] = ContextVar("warnings")


@dataclass(eq=False)
class RequestError(Exception):
    """A failure whose message the client may read. `param` names the field that caused it."""

    message: str
    status: int = HTTPStatus.BAD_REQUEST
    param: str | None = None
    code: str | None = None

    def details(self) -> dict[str, str | None]:
        ours = self.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        kind = "server_error" if ours else "invalid_request_error"
        message = self.message.encode(errors="replace").decode()  # JSON can hold lone surrogates
        return {"message": message, "type": kind, "param": self.param, "code": self.code}

    def response(self) -> JSONResponse:
        return JSONResponse({"error": self.details()}, self.status)


def as_refusal(fault: Exception) -> RequestError:
    """Return what a client may be told of any exception."""
    if isinstance(fault, RequestError):
        return fault
    cause = "the server failed; its log has the cause"
    return RequestError(cause, status=HTTPStatus.INTERNAL_SERVER_ERROR)


@contextmanager
def blamed_on_client(param: str | None = None) -> Iterator[None]:
    """Answer 400 if the engine refuses. Put this only around the use of what the client sent."""
    try:
        yield
    except SystemFault:
        raise
    except UniselError as error:
        raise RequestError(str(error), param=param) from None


@contextmanager
def blamed_on_server(action: str) -> Iterator[None]:
    """Answer 5xx if the engine fails. The cause may name paths, so it goes only to the log."""
    try:
        yield
    except (UniselError, OSError, MemoryError) as error:
        server_log.error("cannot %s: %s", action, str(error) or "out of memory")
        may_pass = isinstance(error, SystemFault | OSError | MemoryError)
        raise RequestError(
            f"the server cannot {action}{' just now' if may_pass else ''}; its log has the cause",
            status=HTTPStatus.SERVICE_UNAVAILABLE if may_pass else HTTPStatus.INTERNAL_SERVER_ERROR,
        ) from None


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
