"""The application: its routes, its errors and its guards."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from synth.server.engines import Engines
from synth.server.errors import RequestError
from synth.server.guard import Access, HostGuard, RequestGuard
from synth.server.page_api import page_routes
from synth.server.queueing import Queue
from synth.server.speech_api import speech_routes

_PAGE = Path(__file__).parent / "page"
# Named here, since Windows may have another type on record for .js.
_FILES = {"page.css": "text/css", "page.js": "text/javascript", "take.js": "text/javascript"}


def make_app(engines: Engines, access: Access) -> FastAPI:
    app, queue = FastAPI(openapi_url=None), Queue()  # FastAPI's docs load from other hosts
    app.include_router(speech_routes(engines, queue))
    app.include_router(page_routes(engines, queue))

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/")
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", media_type="text/html")

    @app.get("/page/{name}")
    async def page_file(name: str) -> Response:
        if name not in _FILES:
            raise HTTPException(404)
        return FileResponse(_PAGE / name, media_type=_FILES[name])

    for kind in (RequestError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(RequestGuard, access=access)
    if access.origins:
        origins = [origin.rstrip("/") for origin in access.origins]
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]
        )
    app.add_middleware(HostGuard, access=access)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        param = next((part for part in first["loc"][1:2] if isinstance(part, str)), None)
        error = RequestError(f"{param or 'the body'}: {first['msg']}", param=param)
    elif isinstance(error, HTTPException):
        cause = f"{request.method} {request.scope['path'][:100]}: {error.detail}"
        error = RequestError(cause, status=error.status_code)
    if not isinstance(error, RequestError):
        error = RequestError("the server failed; its log has the cause", status=500)
    return error.response()
