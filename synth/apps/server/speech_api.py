"""OpenAI's speech API."""

import re
from http import HTTPStatus
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from synth.apps.server import speaking
from synth.apps.server.answers import Audio, SpokenAnswer
from synth.apps.server.engines import Engine, Engines
from synth.apps.server.errors import LONGEST_QUOTE, RequestError, blamed_on_client
from synth.apps.server.queueing import Queue
from synth.export.encoding import Encoding
from voices.language.text.cues import MOST_SEMITONES, SPEEDS

_MODELS = ("unisel", "tts-1", "tts-1-hd", "gpt-4o-mini-tts")  # one engine; any name will do
_MEDIA_TYPES = {
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "aac": "audio/aac",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "pcm": "audio/pcm",
    "mulaw": "audio/PCMU",
    "ulaw": "audio/PCMU",
    "alaw": "audio/PCMA",
}
_PCM_RATE = 24_000  # raw samples have no header, and OpenAI's are at this rate
_SSML = re.compile(r"[\s\ufeff]*(<\?xml[^>]*>\s*)?<speak[\s>/]")


class VoiceId(BaseModel):
    id: str


class SpeechRequest(BaseModel):
    """Fields that this engine has no use for, such as `instructions`, are ignored."""

    input: str = Field(min_length=1, max_length=speaking.LONGEST_INPUT)
    model: str | None = None
    voice: str | VoiceId | None = None
    speed: float | None = Field(None, ge=SPEEDS[0], le=SPEEDS[1])
    response_format: str | None = None
    stream_format: Literal["audio", "sse"] | None = None
    # The rest are unisel's own.
    pitch: float = Field(0, ge=-MOST_SEMITONES, le=MOST_SEMITONES)
    join_cost: str | None = None
    convert: str | None = None
    ssml: bool | None = None
    sample_rate: int | None = None
    bit_rate: int | None = None
    stream: bool | None = None


def speech_routes(engines: Engines, queue: Queue) -> APIRouter:
    routes = APIRouter(prefix="/v1")

    @routes.post("/audio/speech")
    async def speech(asked: SpeechRequest, request: Request) -> Response:
        if (kind := (asked.response_format or "mp3").lower()) not in _MEDIA_TYPES:
            quoted, known = repr(kind[:LONGEST_QUOTE]), ", ".join(_MEDIA_TYPES)
            cause = f"response_format {quoted} is not supported; use {known}"
            raise RequestError(cause, param="response_format", code="unsupported_value")
        voice = asked.voice.id if isinstance(asked.voice, VoiceId) else asked.voice
        events = asked.stream_format == "sse"
        # HTTP/1.0 has no chunks, and so only a length can show that an answer was cut short.
        whole = asked.stream is False or (request.scope["http_version"] == "1.0" and not events)
        return SpokenAnswer(
            queue,
            lambda: engines.get(voice, asked.join_cost, asked.convert),
            lambda engine: _audio(engine, asked, kind, whole),
            _MEDIA_TYPES[kind],
            events=events,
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
    def names() -> dict[str, Any]:
        return engines.choices.listing()

    # These two are not OpenAI's, but Open WebUI asks any other server for them.
    @routes.get("/audio/models")
    async def audio_models() -> dict[str, Any]:
        return {"models": [{"id": name, "name": name} for name in _MODELS]}

    @routes.get("/audio/voices")
    def audio_voices() -> dict[str, Any]:
        speakers = engines.choices.languages().items()
        return {"voices": [{"id": name, "name": name, "language": tag} for name, tag in speakers]}

    return routes


def _audio(engine: Engine, asked: SpeechRequest, kind: str, whole: bool) -> Audio:
    tts = engine.tts
    usual_rate = _PCM_RATE if kind == "pcm" else tts.sample_rate
    with blamed_on_client("sample_rate"):
        Encoding.choose(kind, usual_rate, asked.sample_rate)
    with blamed_on_client("bit_rate"):
        encoding = Encoding.choose(kind, usual_rate, asked.sample_rate, asked.bit_rate)
    ssml = bool(_SSML.match(asked.input)) if asked.ssml is None else asked.ssml
    sentences = speaking.read_with_warnings(
        tts, asked.input, speed=asked.speed or 1, pitch=asked.pitch, ssml=ssml
    )
    brief, sentences = speaking.look_ahead(tts, sentences, encoding)
    return Audio(speaking.speak(tts, sentences), tts.sample_rate, encoding, whole or brief)


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "unisel"}
