"""What a request may choose: installed names and OpenAI's, but never a path or code."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from costs.plugins.registry import JOIN_COSTS
from synth.apps.server.errors import LONGEST_QUOTE, RequestError, blamed_on_client
from synth.apps.speakers import (
    Speaker,
    Speakers,
    is_male,
    language_of,
    names_for_language,
)
from synth.voice_choice import Bans
from voices.language import codes
from voices.language.languages import how_to_get_a_voice

NO_CONVERSION = "none"
_OPENAI_MALE_VOICES = "ash ballad cedar echo fable onyx verse".split()
_OPENAI_OTHER_VOICES = "alloy coral marin nova sage shimmer".split()
_FOLDERS = re.compile(r"[^,=]*[/\\]")  # of a path in a join cost's file or settings


class Choice(NamedTuple):
    """The arguments of a synthesizer."""

    voice: Path
    join_cost: str
    convert: Path | None


class Choices:
    """Turns a request's names into a `Choice`. The arguments are the server's defaults."""

    def __init__(self, voice: str | None, join_cost: str, convert: str | None) -> None:
        self.speakers = Speakers(voice, convert)
        self._default_cost = join_cost
        self._default_cost_name = _FOLDERS.sub("", join_cost)  # such as mine.py:Mine,weight=2
        self._costs = list(dict.fromkeys([*JOIN_COSTS.names(), self._default_cost_name]))

    def listing(self) -> dict[str, Any]:
        return {
            "voices": self.speakers.voice_names(),
            "join_costs": self._costs,
            "conversions": self._conversion_names(),
            "defaults": {
                "voice": self.speakers.default_voice_name,
                "join_cost": self._default_cost_name,
                "convert": self.speakers.default_conversion_name or NO_CONVERSION,
            },
        }

    def languages(self) -> dict[str, str]:
        """Return each voice's and conversion's name, with its language. The default comes first."""
        names = dict.fromkeys([self.speakers.default_voice_name, *self._names()])
        return {name: tag for name in names if (tag := language_of(self._speaker(name)))}

    def speaker_for(self, language: str) -> str:
        """Return the first name that speaks a language such as de-CH, or else any kind of de."""
        languages = self.languages()
        if not (names := names_for_language(language, languages)):
            spoken = sorted(set(languages.values()))
            raise _unknown("language", language, spoken, f". {how_to_get_a_voice(language)}")
        exact = [name for name in names if languages[name] == codes.tag(language)]
        return (exact or names)[0]

    def choose(
        self, voice: str | None, join_cost: str | None, convert: str | None, bans: Bans = ()
    ) -> Choice:
        """A name of None stands for the default. `voice` may be a conversion's name."""
        folder, file = self._speaker(voice, will_convert=convert is not None)
        if convert is not None:
            file = self._conversion(convert)
        if self._is_left_open(voice) and (convert is not None or bans):
            with blamed_on_client("bans"):
                folder = self.speakers.voice_for(file, bans)
        return Choice(folder, self._join_cost(join_cost), file)

    def conversion_voices(self) -> dict[str, str]:
        """Return the name of the voice that each conversion gets if a request names none."""
        names = {self.speakers.find_voice(name): name for name in self.speakers.voice_names()}
        chosen = {name: self.choose(None, None, name).voice for name in self._conversion_names()}
        return {name: names[folder] for name, folder in chosen.items()}

    def _is_left_open(self, voice: str | None) -> bool:
        """Has neither the server nor the request named a voice? OpenAI's names are not ours."""
        return not self.speakers.is_voice_named and not (voice and self.speakers.find(voice))

    def _speaker(self, name: str | None, *, will_convert: bool = False) -> Speaker:
        default = self.speakers.default
        if name is None:
            return default
        if speaker := self.speakers.find(name):
            # The server's --convert applies to its default voice, by whichever name.
            return default if speaker == Speaker(default.voice) else speaker
        if name.lower() in _OPENAI_MALE_VOICES and not will_convert:
            return self._male_speaker() or default
        if name.lower() in ("default", *_OPENAI_MALE_VOICES, *_OPENAI_OTHER_VOICES):
            return default
        raise _unknown("voice", name, self._names())

    def _male_speaker(self) -> Speaker | None:
        """Return the first in the default's language. Voices come before conversions."""
        language = language_of(self.speakers.default)
        names = [name for name, tag in self.languages().items() if tag == language]
        return next(filter(is_male, map(self._speaker, names)), None)

    def _join_cost(self, name: str | None) -> str:
        if name in (None, "default", self._default_cost_name):
            return self._default_cost
        if name in self._costs:
            return name
        raise _unknown("join_cost", name, self._costs)

    def _conversion(self, name: str) -> Path | None:
        if name in ("", NO_CONVERSION):
            return None
        if file := self.speakers.find_conversion(name):
            return file
        raise _unknown("convert", name, self._conversion_names())

    def _names(self) -> list[str]:
        return [*self.speakers.voice_names(), *self._conversion_names()]

    def _conversion_names(self) -> list[str]:
        return [name for name in self.speakers.conversion_names() if name != NO_CONVERSION]


def _unknown(param: str, name: str, names: list[str], cure: str = "") -> RequestError:
    cause = f"there is no {param} {name[:LONGEST_QUOTE]!r}; choose from {', '.join(names)}{cure}"
    return RequestError(cause, param=param, code="invalid_value")
