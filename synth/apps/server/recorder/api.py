"""What the recorder's page asks for. These requests are not a stable API."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Annotated

import anyio
import numpy as np
from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from costs.common.arrays import Array
from costs.common.errors import SystemFault
from synth.apps.server.engine_warnings import collect_warnings
from synth.apps.server.errors import RequestError, blamed_on_client
from synth.apps.server.guard import Body
from synth.apps.server.page_api import LONGEST_TEXT, Json, speak_for_page, wav_url
from synth.apps.server.recorder.building import Building
from voices.recorder.session import Session
from voices.store.built_in import BUILT_IN

LONGEST_TAKE = 30  # seconds
_SHORTEST_TAKE = 0.1
_SAMPLE = np.dtype("<f4")
#: A take comes as bare mono samples, so no decoder ever reads it. 24 MB is enough at 192 kHz.
UPLOADS = {"/record/take": Body("audio/pcm", megabytes=24)}
SampleRate = Annotated[int, Query(ge=8000, le=192_000)]


class Text(BaseModel):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT)


class Named(BaseModel):
    name: str = Field(max_length=100)


class BuildRequest(Named):
    replace: bool = False


def recorder_routes(session: Session, building: Building) -> APIRouter:
    routes = APIRouter(prefix="/record")

    @routes.get("/settings")
    def settings() -> Json:
        name = re.sub(r"[^\w.-]+", "-", session.folder.name).lstrip(".-")[:64]
        return {
            "folder": str(session.folder).encode(errors="replace").decode(),
            "name": name if name not in ("", BUILT_IN) else "mine",
            "longest_take": LONGEST_TAKE,
        }

    @routes.get("/standing")
    def standing() -> Json:
        with _errors_shown():
            return session.standing()._asdict()

    @routes.post("/take")
    async def take(text: str, rate: SampleRate, request: Request) -> Json:
        audio = _samples(await request.body(), rate)
        with _errors_shown():
            name, verdict = await anyio.to_thread.run_sync(session.add_take, text, audio, rate)
        return {"name": name, **verdict._asdict(), "audio": wav_url(audio, rate)}

    @routes.post("/keep")
    def keep(asked: Named) -> Json:
        with _errors_shown():
            session.keep(asked.name)
        return {}

    @routes.post("/skip")
    def skip(asked: Text) -> Json:
        with _errors_shown():
            session.skip(asked.text)
        return {}

    @routes.get("/build")
    async def build_status() -> Json:
        return building.status._asdict()

    @routes.post("/build")
    def build(asked: BuildRequest) -> Json:
        with _errors_shown():
            building.start(asked.name, replace=asked.replace)
        return building.status._asdict()

    @routes.post("/speech")
    def speech(asked: Text) -> Json:
        if not (tts := building.tts):
            raise RequestError("build the voice first", status=HTTPStatus.CONFLICT)
        with _errors_shown(), collect_warnings() as warnings:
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


@contextmanager
def _errors_shown() -> Iterator[None]:
    """Tell the page even of a full disk. Its reader is the person who started the server."""
    try:
        with blamed_on_client():
            yield
    except (SystemFault, OSError) as error:
        raise RequestError(str(error), status=HTTPStatus.SERVICE_UNAVAILABLE) from None
