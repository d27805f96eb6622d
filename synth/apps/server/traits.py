"""What the server must know of a voice or a conversion in order to list it, or to pick it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from costs.common.errors import SystemFault, UniselError
from synth import conversions
from synth.versions import version_of
from voices import catalogue
from voices.store.built_in import BUILT_IN_FOLDER

Traits = TypeVar("Traits")
_HIGHEST_MALE_HERTZ = 160  # men's usual pitch is about 85 to 155 Hz, and women's 165 to 255
_MOST_REMEMBERED = 1024


class ConversionTraits(NamedTuple):
    voice: str  # the name of the one that it was trained from, if it was from a voice
    male: bool


def _remembered(find: Callable[[Path], Traits]) -> Callable[[Path], Traits | None]:
    """Read each version of a file once. A damaged one gives None, and so hides no others."""

    @lru_cache(_MOST_REMEMBERED)
    def find_version(path: Path, _version: object) -> Traits | None:
        try:
            return find(path)
        except SystemFault:
            raise
        except UniselError:
            return None

    return wraps(find)(lambda path: find_version(path, version_of(path)))


@_remembered
def language_of(voice: Path) -> str:
    """Return a tag such as en-US."""
    return catalogue.language_of(voice).tag


@_remembered
def is_male(voice: Path) -> bool:
    """Judge by pitch, since a voice does not say."""
    if voice == BUILT_IN_FOLDER:  # a woman's, and slow to unpack
        return False
    f0 = catalogue.open_voice(voice).f0
    return bool(f0.any() and np.median(f0[f0 > 0]) < _HIGHEST_MALE_HERTZ)


@_remembered
def conversion_traits(file: Path) -> ConversionTraits:
    model = conversions.open_model(file)
    male = bool(np.exp(model.target_pitch.mean) < _HIGHEST_MALE_HERTZ)
    return ConversionTraits(model.source.removeprefix("the voice "), male)
