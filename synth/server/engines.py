"""The synthesizers that requests may choose: by installed name, never by path or by code."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from costs.progress import Progress, silent
from costs.registry import join_cost_names
from synth import conversions
from synth.server.errors import RequestError
from synth.synthesizer import Synthesizer
from voices import catalogue
from voices.language.user_lexicon import UserLexicon

NO_CONVERSION = "none"
_OPENAI_VOICES = (
    "alloy ash ballad cedar coral echo fable marin nova onyx sage shimmer verse".split()
)
_KEPT = 16  # synthesizers; they share their memory-mapped arrays
Place = str | os.PathLike[str]


class Choice(NamedTuple):
    voice: Place
    join_cost: str
    convert: Place | None


class Engines:
    """Whoever starts the server sets the defaults, and those may be paths."""

    def __init__(
        self, voice: Place, join_cost: str, convert: Place | None, lexicon: UserLexicon
    ) -> None:
        self._default, self._lexicon = Choice(voice, join_cost, convert), lexicon
        self._names = {
            "voice": catalogue.name_of(voice),
            "join_cost": join_cost if join_cost in join_cost_names() else "default",
            "convert": NO_CONVERSION if convert is None else Path(convert).name,
        }
        self._costs = list(dict.fromkeys([*join_cost_names(), self._names["join_cost"]]))
        self._kept: Callable[..., Synthesizer] = lru_cache(_KEPT)(lambda c, _: self.make(c))

    def warm_up(self, progress: Progress) -> None:
        """Do the slow work of a first use, and let a bad default fail now."""
        self.make(self._default, progress=progress).synthesize("Is it ready?", speed=1.1)

    def listing(self) -> dict[str, Any]:
        return {
            "voices": self._voices(),
            "join_costs": self._costs,
            "conversions": self._conversions(),
            "defaults": self._names,
        }

    def choose(self, voice: str | None, join_cost: str | None, convert: str | None) -> Choice:
        chosen, names = self._default, self._names
        if voice not in (None, names["voice"]):
            if voice in catalogue.installed_names():
                # The default conversion was trained from the default voice.
                chosen = Choice(catalogue.installed_path(voice), chosen.join_cost, None)
            elif voice.lower() not in ("default", *_OPENAI_VOICES):
                raise _unknown("voice", voice, self._voices())
        if join_cost not in (None, names["join_cost"]):
            if join_cost not in self._costs:
                raise _unknown("join_cost", join_cost, self._costs)
            chosen = chosen._replace(join_cost=join_cost)
        if convert in ("", NO_CONVERSION):
            return chosen._replace(convert=None)
        if convert == names["convert"]:
            return chosen._replace(convert=self._default.convert)
        if convert is not None:
            if convert not in conversions.installed_names():
                raise _unknown("convert", convert, self._conversions())
            return chosen._replace(convert=conversions.installed_path(convert))
        return chosen

    def get(self, choice: Choice) -> Synthesizer:
        """Return a shared synthesizer; a new one if its voice or conversion was installed again."""
        places = (place for place in (choice.voice, choice.convert) if isinstance(place, Path))
        return self._kept(choice, tuple(place.stat().st_mtime_ns for place in places))

    def make(
        self, choice: Choice, bans: Iterable[tuple[str, float]] = (), progress: Progress = silent
    ) -> Synthesizer:
        return Synthesizer(*choice, lexicon=self._lexicon, bans=bans, progress=progress)

    def _voices(self) -> list[str]:
        return list(dict.fromkeys([*catalogue.installed_names(), self._names["voice"]]))

    def _conversions(self) -> list[str]:
        names = dict.fromkeys([*conversions.installed_names(), self._names["convert"]])
        return [name for name in names if name != NO_CONVERSION]


def _unknown(param: str, name: str, names: list[str]) -> RequestError:
    cause = f"there is no {param} {name[:70]!r}; choose from {', '.join(names)}"
    return RequestError(cause, param=param, code="invalid_value")
