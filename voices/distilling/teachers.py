"""Teachers by name."""

from typing import NamedTuple

from costs.common.errors import UniselError
from voices.distilling import kokoro, piper
from voices.distilling.speech_api import SpeechApi
from voices.distilling.teacher import Teacher


class Listed(NamedTuple):
    name: str
    language: str
    megabytes: float  # to download


def open_teacher(request: str, voice: str | None = None, model: str | None = None) -> Teacher:
    """Open "piper:NAME", "kokoro:NAME", either with a file for the name, or a server's URL.

    `voice` is one of a server's voices, or a speaker of a Piper voice. `model` is a server's.
    """
    kind, _, name = request.partition(":")
    kind = kind.lower()
    if kind in ("http", "https"):
        return SpeechApi(request, voice, model)
    if kind not in ("piper", "kokoro") or not name:
        raise UniselError(
            "a teacher is piper:NAME, piper:FILE.onnx, kokoro:NAME, kokoro:FILE.bin or a URL that"
            " starts with http:// or https://; `unisel voice distill --list` has the names"
        )
    if model or (voice and kind == "kokoro"):
        option = "--teacher-model" if model else "--teacher-voice"
        raise UniselError(f"{option} is for a server, and means nothing to {request}")
    return piper.Piper(name, voice) if kind == "piper" else kokoro.Kokoro(name)


def list_teachers(language: str = "") -> list[Listed]:
    """Return the hub's teachers. The language "pt" also finds those of "pt-br"."""
    found = [
        Listed(f"{kind}:{name}", code.lower().replace("_", "-"), size / 1e6)
        for kind, module in (("kokoro", kokoro), ("piper", piper))
        for name, code, size in module.listed()
    ]
    wanted = language.lower().replace("_", "-")
    chosen = (each for each in found if not wanted or f"{each.language}-".startswith(f"{wanted}-"))
    return sorted(chosen, key=lambda each: (each.language, each.name))
