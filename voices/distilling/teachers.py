"""Teachers by name."""

from typing import NamedTuple

from costs.common.errors import UniselError
from voices.distilling import kokoro, piper
from voices.distilling.speech_api import SpeechApi
from voices.distilling.teacher import Teacher
from voices.language import codes
from voices.language.espeak.limits import shortcoming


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
    """Return the hub's teachers whose languages can be read. "pt" also finds those of "pt-br"."""
    if cause := shortcoming(language):
        raise UniselError(cause)
    found = [
        Listed(f"{kind}:{name}", codes.standard(code), size / 1e6)
        for kind, module in (("kokoro", kokoro), ("piper", piper))
        for name, code, size in module.listed()
        if not shortcoming(code)
    ]
    chosen = (each for each in found if not language or _is_kind_of(each.language, language))
    return sorted(chosen, key=lambda each: (each.language, each.name))


def _is_kind_of(code: str, wanted: str) -> bool:
    region = codes.tag(wanted).split("-")[1:2]
    same_region = not region or region == codes.tag(code).split("-")[1:2]
    return same_region and codes.base_code(code) == codes.base_code(wanted)
