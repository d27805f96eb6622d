"""What the page asks for: speech with its units, and a unit in its source recording."""

import base64
import io
from typing import Any

import numpy as np
from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from costs.audio import to_float
from costs.errors import UniselError
from costs.kernel import Array
from synth.export import plots
from synth.export.audio import Encoding, encode
from synth.rendering.waveform import fade_ends
from synth.selection.bans import banned_units
from synth.server.engines import Engines
from synth.server.queueing import Queue
from synth.speech import Speech
from synth.synthesizer import Synthesizer

LONGEST_TEXT = 1000  # characters
LONGEST_SPEECH = 60  # seconds
_MOST_BANS = 5000
_AROUND_SECONDS = 0.4  # of the recording, on each side of a unit
_FADE_SECONDS = 0.02


class TakeRequest(BaseModel):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT)
    voice: str | None = None
    join_cost: str | None = None
    convert: str | None = None
    bans: list[tuple[str, float]] = Field([], max_length=_MOST_BANS)


class SourceRequest(BaseModel):
    voice: str | None = None
    recording: str
    time: float


def page_routes(engines: Engines, queue: Queue) -> APIRouter:
    routes = APIRouter(prefix="/inspect")

    @routes.post("/speech")
    async def speech(asked: TakeRequest) -> JSONResponse:
        def load() -> Synthesizer:
            choice = engines.choose(asked.voice, asked.join_cost, asked.convert)
            return engines.make(choice, asked.bans) if asked.bans else engines.get(choice)

        return await queue.run(load, lambda tts: JSONResponse(_take(tts, asked.text)))

    @routes.post("/source")
    async def source(asked: SourceRequest) -> dict[str, str]:
        return await queue.run(
            lambda: engines.get(engines.choose(asked.voice, None, None)),
            lambda tts: _source(tts, asked.recording, asked.time),
        )

    return routes


def _take(tts: Synthesizer, text: str) -> dict[str, Any]:
    from matplotlib.image import imsave

    parts = []
    for part in tts.stream(text):
        parts.append(part)
        if sum(len(part.audio) for part in parts) > LONGEST_SPEECH * tts.sample_rate:
            raise UniselError(f"the page shows at most {LONGEST_SPEECH} s: shorten the text")
    speech, picture = Speech.concatenate(parts), io.BytesIO()
    shades = plots.spectrogram(speech.audio, speech.sample_rate)
    imsave(picture, shades, 0, 1, "Greys", "png", "lower", pil_kwargs={"compress_level": 1})
    return {
        "duration": speech.timeline.seconds,
        "costly_join": plots.COSTLY_JOIN,
        "audio": _wav_address(speech.audio, speech.sample_rate),
        "spectrogram": _address("image/png", picture),
        "words": [word._asdict() for word in speech.words],
        "units": [unit._asdict() for unit in speech.units],
    }


def _source(tts: Synthesizer, recording: str, time: float) -> dict[str, str]:
    voice, (unit,) = tts.voice, banned_units(tts.voice, [(recording, time)])
    first, last = voice.spans[recording]
    around, fade = (round(s * voice.sample_rate) for s in (_AROUND_SECONDS, _FADE_SECONDS))
    start, end = np.clip(
        voice.unit_starts[unit : unit + 2] + np.array([-around, around]), first, last
    )
    audio = to_float(voice.audio[start:end])
    fade_ends(audio, *[min(fade, len(audio) // 2)] * 2)
    return {"audio": _wav_address(audio, voice.sample_rate)}


def _wav_address(audio: Array, sample_rate: int) -> str:
    encode(file := io.BytesIO(), [audio], sample_rate, Encoding("wav", sample_rate))
    return _address("audio/wav", file)


def _address(media_type: str, file: io.BytesIO) -> str:
    return f"data:{media_type};base64,{base64.b64encode(file.getvalue()).decode()}"
