"""Who speaks, when a client of the server or of speech-dispatcher gives a name or a language."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.common.files import os_errors_as
from synth.conversions import CONVERSIONS, open_model
from synth.conversions.models import source_voice
from synth.versions import remembered
from synth.voice_choice import Bans, choose_voice, voice_of_bans
from voices import catalogue
from voices.catalogue import VOICES
from voices.language.codes import base_code
from voices.store.built_in import BUILT_IN_FOLDERS

_HIGHEST_MALE_HERTZ = 160  # men's usual pitch is about 85 to 155 Hz, and women's 165 to 255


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

    def __init__(self, voice: str | None, convert: str | None) -> None:
        file = None
        if convert is not None:
            with os_errors_as(f"cannot read the conversion {convert}"):
                file = Path(convert) if Path(convert).is_file() else CONVERSIONS.path_of(convert)
        self.default = Speaker(choose_voice(voice, file), file)
        self.is_voice_named = voice is not None
        self.default_voice_name = catalogue.name_of(self.default.voice)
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
        return Speaker(self.voice_for(file), file)

    def voice_for(self, conversion: Path | None, bans: Bans = ()) -> Path:
        """Return the voice that these were made for, or the default voice if that is not here."""
        voices = catalogue.all_voices() | {self.default_voice_name: self.default.voice}
        model = _conversion_in(conversion) if conversion else None
        source = source_voice(model.source, model.source_id, voices) if model else None
        return voice_of_bans(bans, voices, likeliest=source or self.default.voice)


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
    return [name for name, tag in languages.items() if base_code(tag) == base_code(language)]


@remembered
def _conversion_in(file: Path) -> _Conversion:
    model = open_model(file)
    hertz = float(np.exp(model.target_pitch.mean))
    return _Conversion(model.source, model.source_id, hertz < _HIGHEST_MALE_HERTZ)


@remembered
def _voice_language(voice: Path) -> str:
    return catalogue.language_of(voice).tag


@remembered
def _is_male_voice(voice: Path) -> bool:
    if voice in BUILT_IN_FOLDERS:  # women's, and slow to unpack
        return False
    f0 = catalogue.open_voice(voice).f0
    return bool(f0.any() and np.median(f0[f0 > 0]) < _HIGHEST_MALE_HERTZ)
