"""OpenAI's speech API."""

import os
import tempfile
from collections.abc import Iterator
from http import HTTPStatus
from typing import IO, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from costs.kernel import Array
from synth.export.audio import Encoding, encode
from synth.server.engines import Engine, Engines
from synth.server.errors import RequestError, blamed_on_client
from synth.server.queueing import Queue, watch_for_hang_up
from synth.synthesizer import Synthesizer
from voices.language.cues import MOST_SEMITONES, SPEEDS

LONGEST_INPUT = 4096  # characters
_MODELS = ("unisel", "tts-1", "tts-1-hd", "gpt-4o-mini-tts")  # one engine; any name will do
_MEDIA_TYPES = {
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "pcm": "audio/pcm",
}
_PCM_RATE = 24_000  # raw samples have no header, and OpenAI's are at this rate
_LONGEST_QUOTE = 20  # characters of an unknown format that a message repeats
_CHUNK_BYTES = 2**20


class VoiceId(BaseModel):
    id: str


class SpeechRequest(BaseModel):
    """Fields that this engine has no use for, such as `instructions`, are ignored."""

    input: str = Field(min_length=1, max_length=LONGEST_INPUT)
    model: str | None = None
    voice: str | VoiceId | None = None
    speed: float | None = Field(None, ge=SPEEDS[0], le=SPEEDS[1])
    response_format: str | None = None
    stream_format: Literal["audio"] | None = None
    pitch: float = Field(0, ge=-MOST_SEMITONES, le=MOST_SEMITONES)
    join_cost: str | None = None
    convert: str | None = None


def speech_routes(engines: Engines, queue: Queue) -> APIRouter:
    routes = APIRouter(prefix="/v1")

    @routes.post("/audio/speech")
    async def speech(asked: SpeechRequest, request: Request) -> Response:
        if (kind := (asked.response_format or "mp3").lower()) not in _MEDIA_TYPES:
            quoted, known = repr(kind[:_LONGEST_QUOTE]), ", ".join(_MEDIA_TYPES)
            cause = f"response_format {quoted} is not supported; use {known}"
            raise RequestError(cause, param="response_format", code="unsupported_value")
        voice = asked.voice.id if isinstance(asked.voice, VoiceId) else asked.voice

        def pieces(tts: Synthesizer) -> Iterator[Array]:
            with blamed_on_client():
                sentences = list(tts.read(asked.input, speed=asked.speed or 1, pitch=asked.pitch))
            for sentence in sentences:
                require_client()
                yield tts.speak(sentence).audio

        def speak(engine: Engine) -> Response:
            tts = engine.tts
            encoding = Encoding.choose(kind, tts.sample_rate, _PCM_RATE if kind == "pcm" else None)
            file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
            try:
                encode(file, pieces(tts), tts.sample_rate, encoding)
            except BaseException:
                file.close()
                raise
            return _file_response(file, _MEDIA_TYPES[kind])

        with watch_for_hang_up(request) as require_client:
            return await queue.run(
                lambda: engines.get(voice, asked.join_cost, asked.convert), speak
            )

    @routes.get("/models")
    async def models() -> dict[str, Any]:
        return {"object": "list", "data": [_model(name) for name in _MODELS]}

    @routes.get("/models/{name}")
    async def model(name: str) -> dict[str, Any]:
        if name not in _MODELS:
            cause = f"there is no model {name!r}"
            raise RequestError(cause, status=HTTPStatus.NOT_FOUND, code="model_not_found")
        return _model(name)

    @routes.get("/voices")
    @routes.get("/audio/voices")
    def voices() -> dict[str, Any]:
        return engines.choices.listing()

    return routes


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "unisel"}


def _file_response(file: IO[bytes], media_type: str) -> Response:
    """Send a file and close it. Slow speech can be hours long, and so is not held in memory."""

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(_CHUNK_BYTES), b"")

    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size <= _CHUNK_BYTES:
        return Response(b"".join(chunks()), media_type=media_type)
    return StreamingResponse(chunks(), headers={"content-length": str(size)}, media_type=media_type)
