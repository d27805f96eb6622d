"""`unisel voice record`: the page on which a person records a corpus, and builds their voice."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

import anyio
import numpy as np
from fastapi import APIRouter, FastAPI, Query, Request, Response
from pydantic import BaseModel, Field

from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError
from synth.apps.server.app import guarded_app
from synth.apps.server.errors import RequestError, collect_warnings
from synth.apps.server.guard import Access, Body
from synth.apps.server.page_api import LONGEST_TEXT, Json, speak_for_page, wav_url
from synth.apps.server.recorder.building import Building
from voices.catalogue import VOICES
from voices.recorder.session import Session
from voices.recorder.takes import open_takes
from voices.script.script import Script

LONGEST_TAKE = 30  # seconds
_SHORTEST_TAKE = 0.1
_SAMPLE = np.dtype("<f4")
#: A take comes as bare mono samples, so no decoder ever reads it. 24 MB is enough at 192 kHz.
UPLOADS = {"/record/take": Body("audio/pcm", megabytes=24)}
SampleRate = Annotated[int, Query(ge=8000, le=192_000)]


@contextmanager
def recorder_app(folder: Path, script: Script | None = None) -> Iterator[FastAPI]:
    """Yield the application, which is only for loopback: it has no key, and it names paths."""
    with open_takes(folder) as takes:
        session = Session(takes, script or Script.of())
        session.standing()  # a folder that cannot be read as a corpus fails now
        with closing(Building(session)) as building:
            routes = _routes(session, building)
            app = guarded_app([routes], "record.html", Access(own_page_only=True), UPLOADS)
            for kind in (UniselError, OSError):
                app.add_exception_handler(kind, _shown)
            yield app


class Text(BaseModel):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT)


class Named(BaseModel):
    name: str = Field(max_length=100)


class BuildRequest(Named):
    replace: bool = False


def _routes(session: Session, building: Building) -> APIRouter:
    """What the page asks for. These requests are not a stable API."""
    routes = APIRouter(prefix="/record")

    @routes.get("/settings")
    def settings() -> Json:
        name = re.sub(r"[^\w.-]+", "-", session.folder.name).lstrip(".-")[:64]
        return {
            "folder": str(session.folder).encode(errors="replace").decode(),
            "name": name if name not in ("", *VOICES.built_in_paths()) else "mine",
            "longest_take": LONGEST_TAKE,
        }

    @routes.get("/standing")
    def standing() -> Json:
        return session.standing()._asdict()

    @routes.post("/take")
    async def take(text: str, rate: SampleRate, request: Request) -> Json:
        audio = _samples(await request.body(), rate)
        name, verdict = await anyio.to_thread.run_sync(session.add_take, text, audio, rate)
        return {"name": name, **verdict._asdict(), "audio": wav_url(audio, rate)}

    @routes.post("/keep")
    def keep(asked: Named) -> Json:
        session.keep(asked.name)
        return {}

    @routes.post("/skip")
    def skip(asked: Text) -> Json:
        session.skip(asked.text)
        return {}

    @routes.get("/build")
    async def build_status() -> Json:
        return building.status._asdict()

    @routes.post("/build")
    def build(asked: BuildRequest) -> Json:
        building.start(asked.name, replace=asked.replace)
        return building.status._asdict()

    @routes.post("/speech")
    def speech(asked: Text) -> Json:
        if not (tts := building.tts):
            raise RequestError("build the voice first", status=HTTPStatus.CONFLICT)
        with collect_warnings() as warnings:
            spoken = speak_for_page(tts, asked.text, require_client=lambda: None)
        return {"audio": wav_url(spoken.audio, spoken.sample_rate), "warnings": warnings}

    return routes


def _samples(body: bytes, sample_rate: int) -> Array:
    count, rest = divmod(len(body), _SAMPLE.itemsize)
    audio = np.frombuffer(body, _SAMPLE, count)
    if rest or not np.isfinite(audio).all():
        raise RequestError("a take must be 32-bit floating-point samples")
    if not _SHORTEST_TAKE <= count / sample_rate <= LONGEST_TAKE:
        raise RequestError(f"a take must last from {_SHORTEST_TAKE} to {LONGEST_TAKE} s")
    return audio.clip(-1, 1)


async def _shown(_: Request, error: Exception) -> Response:
    """Tell the page even of a full disk. Its reader is the person who started the server."""
    ours = isinstance(error, SystemFault | OSError)
    status = HTTPStatus.SERVICE_UNAVAILABLE if ours else HTTPStatus.BAD_REQUEST
    return RequestError(str(error), status).response()
