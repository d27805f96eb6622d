"""What a request may choose: installed names, and never a path or code."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from costs.plugins.registry import JOIN_COSTS
from synth import conversions
from synth.apps.server import traits
from synth.apps.server.errors import RequestError
from voices import catalogue
from voices.store.manifest import MANIFEST

NO_CONVERSION = "none"
_OPENAI_MALE_VOICES = "ash ballad cedar echo fable onyx verse".split()
_OPENAI_OTHER_VOICES = "alloy coral marin nova sage shimmer".split()
_LONGEST_QUOTE = 70  # characters of an unknown name that a message repeats
_FOLDERS = re.compile(r"[^,=]*[/\\]")  # of a path in a join cost's file or settings


class Choice(NamedTuple):
    """The arguments of a synthesizer."""

    voice: Path
    join_cost: str
    convert: Path | None


class Choices:
    """Turns a request's names into a `Choice`.

    The defaults come from whoever starts the server, so they may be paths. Requests know a
    default path by its last part, as in "mine.py:Mine,weight=2".
    """

    def __init__(self, voice: str, join_cost: str, convert: str | None) -> None:
        self.default = Choice(
            _located(voice, Path(voice, MANIFEST), catalogue.VOICES.path_of),
            join_cost,
            None
            if convert is None
            else _located(convert, Path(convert), conversions.CONVERSIONS.path_of),
        )
        self._default_names = {
            "voice": catalogue.name_of(voice),
            "join_cost": _FOLDERS.sub("", join_cost),
            "convert": NO_CONVERSION if convert is None else Path(convert).name,
        }
        self._costs = list(dict.fromkeys([*JOIN_COSTS.names(), self._default_names["join_cost"]]))

    def listing(self) -> dict[str, Any]:
        return {
            "voices": self._voices(),
            "join_costs": self._costs,
            "conversions": self._conversions(),
            "defaults": self._default_names,
        }

    def voice_folders(self) -> dict[str, Path | None]:
        """Return each voice's name, with its folder if `say --voice` does not know that name."""
        folders: dict[str, Path | None] = dict.fromkeys(catalogue.VOICES.names())
        name = self._default_names["voice"]
        if name not in folders or catalogue.VOICES.path_of(name) != self.default.voice:
            folders[name] = self.default.voice.absolute()
        return folders

    def speakers(self) -> dict[str, str]:
        """Return each voice's and conversion's name, with its language. The default comes first."""
        names = dict.fromkeys([self._default_names["voice"], *self._voices(), *self._conversions()])
        languages = {name: traits.language_of(self._speaker(name)[0]) for name in names}
        return {name: language for name, language in languages.items() if language}

    def speaker_for(self, language: str) -> str:
        """Return the first that speaks a language such as de-CH, or else any kind of de."""
        tag = language.lower().replace("_", "-")
        spoken = {name: theirs.lower() for name, theirs in self.speakers().items()}
        alike = [name for name in spoken if spoken[name].split("-")[0] == tag.split("-")[0]]
        if not alike:
            raise _unknown("language", language, sorted(set(self.speakers().values())))
        return min(alike, key=lambda name: spoken[name] != tag)

    def choose(self, voice: str | None, join_cost: str | None, convert: str | None) -> Choice:
        """A name of None stands for the default. `voice` may be a conversion's name."""
        if voice and convert is not None and voice not in (*self._voices(), *self._conversions()):
            voice = None if voice.lower() in _OPENAI_MALE_VOICES else voice  # `convert` says who
        folder, conversion = self._speaker(voice)
        if convert is not None:
            conversion = self._conversion(convert)
        return Choice(folder, self._join_cost(join_cost), conversion)

    def _speaker(self, name: str | None) -> tuple[Path, Path | None]:
        """Return the voice that a name stands for, and its conversion if it has one."""
        default = self.default.voice, self.default.convert
        if name is None or name == self._default_names["voice"]:
            return default
        if name in catalogue.VOICES.names():
            # The default conversion was trained from the default voice.
            folder = catalogue.VOICES.path_of(name)
            return default if folder == self.default.voice else (folder, None)
        if name in self._conversions() and (conversion := self._conversion(name)):
            return self._source_of(conversion), conversion
        if name.lower() in _OPENAI_MALE_VOICES:
            return self._male_speaker() or default
        if name.lower() in ("default", *_OPENAI_OTHER_VOICES):
            return default
        raise _unknown("voice", name, [*self._voices(), *self._conversions()])

    def _source_of(self, conversion: Path) -> Path:
        """Return the voice that a conversion was trained from, if it is here, or the default."""
        known = traits.conversion_traits(conversion)
        if conversion != self.default.convert and known and known.voice in self._voices():
            return self._speaker(known.voice)[0]
        return self.default.voice

    def _male_speaker(self) -> tuple[Path, Path | None] | None:
        """Return the first in the default's language. A real voice is clearer than a conversion."""
        speakers, language = self.speakers(), traits.language_of(self.default.voice)
        for voice, conversion in (self._speaker(n) for n in speakers if speakers[n] == language):
            known = traits.conversion_traits(conversion) if conversion else None
            if (known and known.male) if conversion else traits.is_male(voice):
                return voice, conversion
        return None

    def _join_cost(self, name: str | None) -> str:
        if name in (None, "default", self._default_names["join_cost"]):
            return self.default.join_cost
        if name in self._costs:
            return name
        raise _unknown("join_cost", name, self._costs)

    def _conversion(self, name: str | None) -> Path | None:
        if name in ("", NO_CONVERSION):
            return None
        if name is None or name == self._default_names["convert"]:
            return self.default.convert
        if name in conversions.CONVERSIONS.names():
            return conversions.CONVERSIONS.path_of(name)
        raise _unknown("convert", name, self._conversions())

    def _voices(self) -> list[str]:
        return list(dict.fromkeys([*catalogue.VOICES.names(), self._default_names["voice"]]))

    def _conversions(self) -> list[str]:
        names = dict.fromkeys([*conversions.CONVERSIONS.names(), self._default_names["convert"]])
        return [name for name in names if name != NO_CONVERSION]


def _located(given: str, sign: Path, installed_path: Callable[[str], Path]) -> Path:
    """As for `say`, `given` is a path if the file `sign` is there, and otherwise a name."""
    is_path = sign.is_file() or os.sep in str(Path(given))
    return Path(given) if is_path else installed_path(given)


def _unknown(param: str, name: str, names: list[str]) -> RequestError:
    cause = f"there is no {param} {name[:_LONGEST_QUOTE]!r}; choose from {', '.join(names)}"
    return RequestError(cause, param=param, code="invalid_value")
