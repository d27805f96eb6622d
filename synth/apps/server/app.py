"""The application: its routes, its errors and its guards."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from synth.apps.server.answers import WARNINGS_HEADER
from synth.apps.server.engines import Engines
from synth.apps.server.errors import LONGEST_QUOTE, RequestError, as_refusal
from synth.apps.server.guard import Access, Body, HostGuard, RequestGuard
from synth.apps.server.page_api import page_routes
from synth.apps.server.queueing import Queue
from synth.apps.server.speech_api import speech_routes

_PAGE = Path(__file__).parent / "page"
# Named here, since Windows may have another type on record for .js.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PAGE_FILES = {path.name for path in _PAGE.iterdir() if path.suffix in _MEDIA_TYPES}


def make_app(engines: Engines, access: Access, queue: Queue | None = None) -> FastAPI:
    queue = queue or Queue()
    routers = [speech_routes(engines, queue), page_routes(engines, queue)]
    return guarded_app(routers, "index.html", access)


def guarded_app(
    routers: Sequence[APIRouter], home: str, access: Access, uploads: Mapping[str, Body] = {}
) -> FastAPI:
    """Serve the routes, and the page's file `home` at /. Only `uploads` take more than JSON."""
    app = FastAPI(openapi_url=None)  # FastAPI's docs load from other hosts
    for router in routers:
        app.include_router(router)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/")
    async def page() -> Response:
        return await page_file(home)

    @app.get("/page/{name}")
    async def page_file(name: str) -> Response:
        if name not in _PAGE_FILES:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        # Without no-cache, a browser may mix old scripts with new ones after an upgrade.
        path, headers = _PAGE / name, {"cache-control": "no-cache"}
        return FileResponse(path, headers=headers, media_type=_MEDIA_TYPES[path.suffix])

    for kind in (RequestError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _error_response)
    app.add_middleware(RequestGuard, access=access, uploads=uploads)
    if access.origins:
        origins = [origin.rstrip("/") for origin in access.origins]
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[WARNINGS_HEADER],
        )
    app.add_middleware(HostGuard, access=access)
    return app


async def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        _, *place = first["loc"]  # "body", and then a field's name or a character's number
        param = place[0] if place and isinstance(place[0], str) else None
        error = RequestError(f"{param or 'the body'}: {first['msg']}", param=param)
    elif isinstance(error, HTTPException):
        cause = f"{request.method} {request.scope['path'][:LONGEST_QUOTE]}: {error.detail}"
        error = RequestError(cause, status=error.status_code)
    return as_refusal(error).response()
