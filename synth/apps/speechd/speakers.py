"""The voices that a screen reader can choose from, each loaded when it is first chosen."""

import gc
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from synth import conversions
from synth.apps.speechd.cast import Cast
from synth.apps.speechd.messages import read_message
from synth.apps.speechd.scripts import Written, alphabet_of
from synth.apps.speechd.settings import Settings
from synth.apps.speechd.sounds import sounds
from synth.synthesizer import Synthesizer
from voices import catalogue
from voices.language.languages import ENGLISH
from voices.store.built_in import BUILT_IN, BUILT_IN_FOLDER

log = logging.getLogger("unisel")

# Whatever is imported, compiled or loaded on first use must not hold up a key.
_WARM_UP = (
    ("SPEAK", "Is it 3:30? Dr. Zorblat read the GPU's record, & paid $5 for what he had not seen."),
    ("SPEAK", "<speak><s>1</s></speak>"),
    ("KEY", "."),
)


class Speaker(NamedTuple):
    voice: str
    convert: str | None
    language: str  # such as en-US


class Speakers:
    """`listed` has the default first, then every installed voice, and then the conversions."""

    def __init__(
        self, voice: str, convert: str | None, lexicon: Path | None, progress: Progress = silent
    ) -> None:
        self._default = Speaker(voice, convert, catalogue.language_of(voice).tag)
        self._built_in = Speaker(str(BUILT_IN_FOLDER), None, "en-US")
        self._lexicon, self._progress = lexicon, progress
        name = Path(convert).stem if convert else catalogue.name_of(voice)
        self.listed = {name: self._default}
        for name, speaker in _installed():
            self.listed.setdefault(name, speaker)
        self._loaded: dict[Speaker, Synthesizer | None] = {}  # None, if it cannot be loaded
        self._default_tts = self._loaded[self._default] = self._load(self._default)
        self._alphabets = {self._default: alphabet_of(voice)}
        for speaker in self.listed.values():
            with suppress(UniselError):  # a damaged voice reads nothing
                self._alphabets[speaker] = alphabet_of(speaker.voice)

    def cast_for(self, settings: Settings) -> Cast:
        """Choose the voice that is named, or else the first in the language, or the default."""
        language = _base(settings.language)
        native = (s for s in self.listed.values() if _base(s.language) == language)
        speaker = self.listed.get(settings.voice) or next(native, self._default)
        if speaker not in self._alphabets or not (tts := self._opened(speaker)):
            speaker, tts = self._default, self._default_tts
        english = (lambda: tts) if tts.language.request == ENGLISH else self._english
        return Cast(tts, self._alphabets[speaker].scripts, self._reader_of, english)

    def _reader_of(self, words: list[Written]) -> Synthesizer | None:
        """Of the voices that read the words' scripts, take the one that knows the most letters."""
        scripts = {word.script for word in words}
        letters = {letter for word in words for letter in word.text.lower()}
        able = {
            s: known.letters for s, known in self._alphabets.items() if scripts <= known.scripts
        }
        ranked = sorted(able, key=lambda speaker: len(letters - able[speaker]))
        return next(filter(None, map(self._opened, ranked)), None)

    def _english(self) -> Synthesizer:
        if self._default_tts.language.request == ENGLISH:
            return self._default_tts
        return self._opened(self._built_in) or self._default_tts

    def _opened(self, speaker: Speaker) -> Synthesizer | None:
        if speaker not in self._loaded:
            try:
                self._loaded[speaker] = self._load(speaker)
            except UniselError as error:  # to its user, a silent screen reader is a dead computer
                log.error("%s", error)
                self._loaded[speaker] = None
        return self._loaded[speaker]

    def _load(self, speaker: Speaker) -> Synthesizer:
        lexicon = self._lexicon if speaker.language == self._default.language else None
        tts = Synthesizer(
            speaker.voice, convert=speaker.convert, lexicon=lexicon, progress=self._progress
        )
        settings = Settings.of({"rate": "20", "pitch": "10"})
        for command, body in _WARM_UP:
            list(sounds(read_message(command, body, Cast.alone(tts), settings), tts.sample_rate, 1))
        gc.freeze()  # or a full collection would pause the speech now and then
        return tts


def _installed() -> Iterator[tuple[str, Speaker]]:
    """A damaged voice or conversion is left out, and hides no others."""
    voices = {}
    for name in catalogue.VOICES.names():
        with suppress(UniselError):
            folder = catalogue.VOICES.path_of(name)
            voices[name] = Speaker(str(folder), None, catalogue.language_of(folder).tag)
    yield from voices.items()
    for name in conversions.CONVERSIONS.names():
        with suppress(UniselError):
            file = conversions.CONVERSIONS.path_of(name)
            source = conversions.open_model(file).source.removeprefix("the voice ")
            yield name, voices.get(source, voices[BUILT_IN])._replace(convert=str(file))


def _base(language: str) -> str:
    return language.lower().replace("_", "-").partition("-")[0]
