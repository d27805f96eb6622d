"""How the user wants to be spoken to."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from voices.language.text.cues import SPEEDS
from voices.language.text.naming import PUNCTUATION_LEVELS

_SLOWEST = 0.5
_MOST_SEMITONES = 8


class Settings(NamedTuple):
    speed: float
    pitch: float  # semitones
    gain: float
    punctuation: str  # one of `PUNCTUATION_LEVELS`
    spelling: bool
    capitals: str  # how a capital letter is shown: "none", "spell" or "icon"
    voice: str
    language: str

    @classmethod
    def of(cls, given: Mapping[str, str]) -> Self:
        """Read speech-dispatcher's settings, whose numbers run from -100 to 100.

        >>> Settings.of({"rate": "50", "pitch": "-100", "volume": "0"})[:3]
        (2.0, -8.0, 0.5)
        """
        rate = _share(given, "rate", 0)
        punctuation = given.get("punctuation_mode", "none")
        return cls(
            speed=SPEEDS[1] ** rate if rate > 0 else _SLOWEST**-rate,
            pitch=_MOST_SEMITONES * _share(given, "pitch", 0),
            gain=(_share(given, "volume", 1) + 1) / 2,
            punctuation=punctuation if punctuation in PUNCTUATION_LEVELS else "none",
            spelling=given.get("spelling_mode") == "on",
            capitals=given.get("cap_let_recogn", "none"),
            voice=given.get("synthesis_voice", ""),
            language=given.get("language", ""),
        )


def _share(given: Mapping[str, str], name: str, default: float) -> float:
    try:
        return min(max(int(given[name]), -100), 100) / 100
    except (KeyError, ValueError):
        return default
