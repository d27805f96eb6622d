"""What the page asks for: its settings, speech with or without its units, and a unit's source."""

import base64
import io
import shlex
from collections.abc import Callable
from typing import Any

import numpy as np
from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from costs.audio.samples import to_float
from costs.common.arrays import Array
from synth.apps.server.engines import Engine, Engines
from synth.apps.server.errors import RequestError, blamed_on_client, collect_warnings
from synth.apps.server.guard import is_from_this_machine
from synth.apps.server.queueing import Queue, watch_for_hang_up
from synth.apps.speakers import Speakers
from synth.export import plots
from synth.export.audio import encode
from synth.export.encoding import Encoding
from synth.rendering.waveform import fade_ends
from synth.selection.bans import banned_units
from synth.speech import Speech
from synth.synthesizer import Synthesizer
from voices.catalogue import VOICES
from voices.store.voice import Voice

LONGEST_TEXT = 1000  # characters
LONGEST_SPEECH = 60  # seconds
_MOST_BANS = 5000
_AROUND_SECONDS = 0.4  # of the recording, on each side of a unit
_FADE_SECONDS = 0.02
Json = dict[str, Any]


class Setting(BaseModel):
    voice: str | None = None
    join_cost: str | None = None
    convert: str | None = None


class TakeRequest(Setting):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT)
    bans: list[tuple[str, float]] = Field([], max_length=_MOST_BANS)


class SourceRequest(Setting):
    recording: str
    time: float  # seconds


def page_routes(engines: Engines, queue: Queue) -> APIRouter:
    routes = APIRouter(prefix="/inspect")

    async def take(
        asked: TakeRequest, request: Request, describe: Callable[[Speech], Json]
    ) -> JSONResponse:
        def speak(engine: Engine) -> JSONResponse:
            with collect_warnings(engine.warnings) as warnings:
                speech = speak_for_page(engine.tts, asked.text, require_client)
            return JSONResponse({**describe(speech), "warnings": warnings, "code": engine.code})

        with watch_for_hang_up(request) as require_client:
            return await queue.run(
                lambda: engines.get(asked.voice, asked.join_cost, asked.convert, asked.bans), speak
            )

    @routes.get("/settings")
    def settings(request: Request) -> Json:
        return {
            **engines.choices.listing(),
            "conversion_voices": engines.choices.conversion_voices(),
            "longest_text": LONGEST_TEXT,
            "voice_arguments": _voice_arguments(engines.choices.speakers, request),
        }

    @routes.post("/speech")
    async def speech(asked: TakeRequest, request: Request) -> JSONResponse:
        return await take(asked, request, _with_units)

    @routes.post("/audio")
    async def audio(asked: TakeRequest, request: Request) -> JSONResponse:
        return await take(asked, request, _audio_only)

    @routes.post("/source")
    async def source(asked: SourceRequest) -> Json:
        return await queue.run(
            lambda: engines.get(asked.voice, asked.join_cost, asked.convert),
            lambda engine: _source(engine.tts.voice, asked.recording, asked.time),
        )

    return routes


def _voice_arguments(speakers: Speakers, request: Request) -> dict[str, str | None]:
    """Return what to type after `--voice` for each voice. Other machines are not told a path."""
    arguments: dict[str, str | None] = {name: shlex.quote(name) for name in VOICES.names()}
    name, folder = speakers.default_voice_name, speakers.default.voice
    if name not in arguments or VOICES.path_of(name) != folder:
        path = shlex.quote(str(folder.absolute()))
        arguments[name] = path if is_from_this_machine(request) else None
    return arguments


def speak_for_page(tts: Synthesizer, text: str, require_client: Callable[[], None]) -> Speech:
    with blamed_on_client():
        sentences = list(tts.read(text))
    parts = []
    for sentence in sentences:
        require_client()
        parts.append(tts.speak(sentence))
        if sum(len(part.audio) for part in parts) > LONGEST_SPEECH * tts.sample_rate:
            raise RequestError(f"the page takes at most {LONGEST_SPEECH} s: shorten the text")
    return Speech.concatenate(parts)


def _audio_only(speech: Speech) -> Json:
    return {"audio": wav_url(speech.audio, speech.sample_rate)}


def _with_units(speech: Speech) -> Json:
    return {
        **_audio_only(speech),
        "duration": speech.timeline.seconds,
        "costly_join": plots.COSTLY_JOIN,
        "spectrogram": _spectrogram_url(speech),
        "words": [word._asdict() for word in speech.words],
        "units": [unit._asdict() for unit in speech.units],
    }


def _source(voice: Voice, recording: str, time: float) -> Json:
    """Return the unit at `time`, with some of its recording on each side."""
    with blamed_on_client():
        (unit,) = banned_units(voice, [(recording, time)])
    around = round(_AROUND_SECONDS * voice.sample_rate)
    wanted = [voice.unit_starts[unit] - around, voice.unit_starts[unit + 1] + around]
    start, end = np.clip(wanted, *voice.spans[recording])
    audio = to_float(voice.audio[start:end])
    fade = min(round(_FADE_SECONDS * voice.sample_rate), len(audio) // 2)
    fade_ends(audio, fade, fade)
    return {"audio": wav_url(audio, voice.sample_rate)}


def _spectrogram_url(speech: Speech) -> str:
    from matplotlib.image import imsave  # slow to import

    shades, file = plots.spectrogram(speech.audio, speech.sample_rate), io.BytesIO()
    quickly = {"compress_level": 1}
    imsave(
        file, shades, vmin=0, vmax=1, cmap="Greys", format="png", origin="lower", pil_kwargs=quickly
    )
    return _data_url("image/png", file)


def wav_url(audio: Array, sample_rate: int) -> str:
    encode(file := io.BytesIO(), [audio], sample_rate, Encoding("wav", sample_rate))
    return _data_url("audio/wav", file)


def _data_url(media_type: str, file: io.BytesIO) -> str:
    return f"data:{media_type};base64,{base64.b64encode(file.getvalue()).decode()}"
