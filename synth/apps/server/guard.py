"""What every request passes first: its Host, its key, and the size and type of its body."""

import hmac
import ipaddress
import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from synth.apps.server.errors import RequestError

_OPEN_PATH = re.compile(r"/|/health|/page/[\w.]+")  # the page must load to ask for the key
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d*)?")
_SECURITY_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; media-src data:; frame-ancestors 'none'",
    ),
]


class Access(NamedTuple):
    """Who may use the server."""

    key: str = ""  # none is asked for if this is empty
    hosts: Sequence[str] = ()  # names besides localhost; * is any
    origins: Sequence[str] = ()  # pages that get CORS headers
    local: bool = True  # the server listens only on loopback
    own_page_only: bool = False  # refuse whatever a browser says that another page has sent


class Body(NamedTuple):
    """What a request may bring.

    The type must not be a form's or plain text. A browser lets any web site post those types here.
    For other types it first asks whether we allow that site.
    """

    media_type: str = "application/json"
    megabytes: int = 1

    def require_room_for(self, size: int) -> None:
        if size > self.megabytes * 1_000_000:
            raise RequestError(
                f"the body is larger than {self.megabytes} MB",
                status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                code="request_too_large",
            )


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def is_from_this_machine(request: Request) -> bool:
    """The Host is checked too, since a proxy on this machine may pass on another's request."""
    host = _host_name(request.headers.get("host", ""))
    client = request.client.host if request.client else ""
    try:
        return is_loopback(client) and (host == "localhost" or is_loopback(host))
    except ValueError:
        return False


class HostGuard:
    """Refuses a request for a host name that is not ours.

    Otherwise a web site could point its own name at this machine ("DNS rebinding"), and its pages
    could then use the server.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._local = app, access.local
        self._names = {"localhost", *(_host_name(host) or host for host in access.hosts)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        app = self._app
        if scope["type"] == "http" and not self._accepts(Headers(scope=scope).get("host", "")):
            cause = "this server does not answer to that Host; `--allow-host NAME` adds one"
            app = RequestError(cause, code="invalid_host").response()
        await app(scope, receive, send_with_headers)

    def _accepts(self, host: str) -> bool:
        name = _host_name(host)
        if name in self._names or "*" in self._names:
            return True
        try:
            return is_loopback(name) or not self._local  # an address cannot be rebound
        except ValueError:
            return False


class RequestGuard:
    """Refuses a request with the wrong key, or with a body of the wrong size or type."""

    def __init__(self, app: ASGIApp, access: Access, uploads: Mapping[str, Body]) -> None:
        self._app, self._key, self._uploads = app, access.key.encode(), uploads
        self._own_page_only = access.own_page_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        allowed = self._uploads.get(scope["path"], Body())
        try:
            self._check(scope, Headers(scope=scope), allowed)
            unread = [await _whole_body(receive, allowed)]
        except RequestError as error:
            return await error.response()(scope, receive, send)

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    def _check(self, scope: Scope, headers: Headers, allowed: Body) -> None:
        allowed.require_room_for(int(headers.get("content-length", 0)))
        if self._own_page_only and scope["path"] != "/" and _is_from_another_page(headers):
            cause = "only this server's own page may use it"
            raise RequestError(cause, status=HTTPStatus.FORBIDDEN, code="cross_site_request")
        if self._key and not _OPEN_PATH.fullmatch(scope["path"]):
            scheme, _, key = headers.get("authorization", "").partition(" ")
            right = hmac.compare_digest(key.encode("latin-1").strip(), self._key)
            if scheme.lower() != "bearer" or not right:
                cause = "the API key is missing or wrong: send Authorization: Bearer KEY"
                raise RequestError(cause, status=HTTPStatus.UNAUTHORIZED, code="invalid_api_key")
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and kind != allowed.media_type:
            raise RequestError(f"send the body as Content-Type: {allowed.media_type}")


async def _whole_body(receive: Receive, allowed: Body) -> Message:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        allowed.require_room_for(len(body))
        if not message.get("more_body"):
            return {"type": "http.request", "body": bytes(body)}
    return message


def _is_from_another_page(headers: Headers) -> bool:
    own = f"http://{headers.get('host')}"
    site = headers.get("sec-fetch-site", "none")  # "none" is the address bar
    return headers.get("origin", own) != own or site not in ("same-origin", "none")


def _host_name(host: str) -> str:
    match = _HOST.fullmatch(host.lower())
    return match[1] or match[2] if match else ""
