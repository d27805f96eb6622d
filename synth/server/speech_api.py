"""OpenAI's speech API."""

import tempfile
from collections.abc import Iterator
from typing import IO, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from costs.kernel import Array
from synth.export.audio import Encoding, encode
from synth.server.engines import Engines
from synth.server.errors import RequestError
from synth.server.queueing import Queue, watching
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
_PCM_RATE = 24_000
_CHUNK = 2**20  # bytes


class VoiceId(BaseModel):
    id: str


class SpeechRequest(BaseModel):
    """Fields that this engine has no use for, such as `instructions`, are passed over."""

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
            cause = f"response_format {kind[:20]!r} is not supported; use {', '.join(_MEDIA_TYPES)}"
            raise RequestError(cause, param="response_format", code="unsupported_value")
        voice = asked.voice.id if isinstance(asked.voice, VoiceId) else asked.voice

        def pieces(tts: Synthesizer) -> Iterator[Array]:
            for sentence in tts.read(asked.input, speed=asked.speed or 1, pitch=asked.pitch):
                require_client()
                yield tts.speak(sentence).audio

        def speak(tts: Synthesizer) -> Response:
            encoding = Encoding.choose(kind, tts.sample_rate, _PCM_RATE if kind == "pcm" else None)
            file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
            try:
                encode(file, pieces(tts), tts.sample_rate, encoding)
            except BaseException:
                file.close()
                raise
            return _file_response(file, _MEDIA_TYPES[kind])

        with watching(request) as require_client:
            return await queue.run(
                lambda: engines.get(engines.choose(voice, asked.join_cost, asked.convert)), speak
            )

    @routes.get("/models")
    async def models() -> dict[str, Any]:
        return {"object": "list", "data": [_model(name) for name in _MODELS]}

    @routes.get("/models/{name}")
    async def model(name: str) -> dict[str, Any]:
        if name not in _MODELS:
            raise RequestError(f"there is no model {name!r}", status=404, code="model_not_found")
        return _model(name)

    @routes.get("/voices")
    @routes.get("/audio/voices")
    def voices() -> dict[str, Any]:
        return engines.listing()

    return routes


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "unisel"}


def _file_response(file: IO[bytes], media_type: str) -> Response:
    """Send a file and close it. Slow speech can be hours long, and so is not held in memory."""

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(_CHUNK), b"")

    size = file.seek(0, 2)
    file.seek(0)
    if size <= _CHUNK:
        return Response(b"".join(chunks()), media_type=media_type)
    return StreamingResponse(chunks(), 200, {"content-length": str(size)}, media_type)
