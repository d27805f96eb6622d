"""Who speaks, when a client of the server or of speech-dispatcher gives a name or a language."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from costs.common.errors import SystemFault, UniselError
from costs.common.files import os_errors_as
from synth.conversions import CONVERSIONS, open_model
from synth.conversions.models import voice_label
from synth.versions import version_of
from voices import catalogue
from voices.catalogue import VOICES
from voices.store.built_in import BUILT_IN_FOLDER

Fact = TypeVar("Fact")
_HIGHEST_MALE_HERTZ = 160  # men's usual pitch is about 85 to 155 Hz, and women's 165 to 255
_MOST_REMEMBERED = 1024


class Speaker(NamedTuple):
    voice: Path
    convert: Path | None = None


class _Conversion(NamedTuple):
    """What is remembered of a model, without its arrays."""

    source: str
    source_id: str
    is_male: bool


class Speakers:
    """Finds voices and conversions by name. It looks each time, since they come and go.

    Whoever starts the program gives the default, as names or as paths. A client can give only a
    name, and so knows a default path by its last part.
    """

    def __init__(self, voice: str, convert: str | None) -> None:
        file = None
        if convert is not None:
            with os_errors_as(f"cannot read the conversion {convert}"):
                file = Path(convert) if Path(convert).is_file() else CONVERSIONS.path_of(convert)
        self.default = Speaker(catalogue.folder_of(voice), file)
        self.default_voice_name = catalogue.name_of(voice)
        self.default_conversion_name = convert and Path(convert).name

    def voice_names(self) -> list[str]:
        return list(dict.fromkeys([*VOICES.names(), self.default_voice_name]))

    def conversion_names(self) -> list[str]:
        names = dict.fromkeys([*CONVERSIONS.names(), self.default_conversion_name])
        return list(filter(None, names))

    def find_voice(self, name: str) -> Path | None:
        if name == self.default_voice_name:
            return self.default.voice
        return VOICES.path_of(name) if name in VOICES.names() else None

    def find_conversion(self, name: str) -> Path | None:
        if name == self.default_conversion_name:
            return self.default.convert
        return CONVERSIONS.path_of(name) if name in CONVERSIONS.names() else None

    def find(self, name: str) -> Speaker | None:
        """Return a voice as it is, or a conversion with the voice that it was trained from.

        The default voice takes that voice's place if it is not here.
        """
        if voice := self.find_voice(name):
            return Speaker(voice)
        if not (file := self.find_conversion(name)):
            return None
        if file == self.default.convert:
            return self.default
        return Speaker(self._source_of(file) or self.default.voice, file)

    def _source_of(self, conversion: Path) -> Path | None:
        """Find the very voice under any name, or else one that was built again under its name."""
        if not (model := _conversion_in(conversion)) or not model.source_id:
            return None
        voices = {voice_label(name): self.find_voice(name) for name in self.voice_names()}
        namesake = voices.get(model.source)
        candidates = filter(None, [namesake, *voices.values()])
        return next((v for v in candidates if _voice_identity(v) == model.source_id), namesake)


def language_of(speaker: Speaker) -> str | None:
    """Return a tag such as en-US, or None if the voice or the conversion is damaged."""
    if speaker.convert and not _conversion_in(speaker.convert):
        return None
    return _voice_language(speaker.voice)


def is_male(speaker: Speaker) -> bool:
    """Judge by pitch, since neither a voice nor a conversion says."""
    if speaker.convert:
        model = _conversion_in(speaker.convert)
        return bool(model and model.is_male)
    return bool(_is_male_voice(speaker.voice))


def names_for_language(language: str, languages: Mapping[str, str]) -> list[str]:
    """Return the names whose speakers have any variety of a language, in their order.

    >>> names_for_language("de_CH", {"lj": "en-US", "anna": "de", "max": "de-AT"})
    ['anna', 'max']
    """
    wanted = standard_tag(language).split("-")[0]
    return [name for name, tag in languages.items() if standard_tag(tag).split("-")[0] == wanted]


def standard_tag(language: str) -> str:
    return language.lower().replace("_", "-")


def _remembered(read: Callable[[Path], Fact]) -> Callable[[Path], Fact | None]:
    """Read each version of a file once. A damaged one gives None, so that others can be listed."""

    @lru_cache(_MOST_REMEMBERED)
    def read_version(path: Path, _version: Hashable) -> Fact | None:
        try:
            return read(path)
        except SystemFault:  # which may pass, and so is not remembered
            raise
        except UniselError:
            return None

    return lambda path: read_version(path, version_of(path))


_voice_identity = _remembered(catalogue.identity_of)


@_remembered
def _conversion_in(file: Path) -> _Conversion:
    model = open_model(file)
    hertz = float(np.exp(model.target_pitch.mean))
    return _Conversion(model.source, model.source_id, hertz < _HIGHEST_MALE_HERTZ)


@_remembered
def _voice_language(voice: Path) -> str:
    return catalogue.language_of(voice).tag


@_remembered
def _is_male_voice(voice: Path) -> bool:
    if voice == BUILT_IN_FOLDER:  # a woman's, and slow to unpack
        return False
    f0 = catalogue.open_voice(voice).f0
    return bool(f0.any() and np.median(f0[f0 > 0]) < _HIGHEST_MALE_HERTZ)
