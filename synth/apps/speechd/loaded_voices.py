"""The voices that a screen reader can choose from, each loaded when it is first chosen."""

import gc
from contextlib import suppress
from pathlib import Path

from costs.common.errors import UniselError, log
from costs.common.progress import Progress, silent
from synth.apps.speakers import Speaker, Speakers, language_of, names_for_language
from synth.apps.speechd.cast import Cast, WrittenWord, alphabet_of
from synth.apps.speechd.messages import read_message
from synth.apps.speechd.protocol import Settings
from synth.apps.speechd.sounds import sounds
from synth.conversions import CONVERSIONS
from synth.synthesizer import Synthesizer
from voices.catalogue import VOICES, default_voice
from voices.language.languages import ENGLISH

# Each voice speaks these when it is loaded, so that no key press waits for an import or a compiler.
_WARM_UP = (
    ("SPEAK", "Is it 3:30? Dr. Zorblat read the GPU's record, & paid $5 for what he had not seen."),
    ("SPEAK", "<speak><s>1</s></speak>"),
    ("KEY", "."),
)


class LoadedVoices:
    """`languages` lists the default first, then every installed voice, and then the conversions."""

    def __init__(
        self,
        voice: str | None,
        convert: str | None,
        lexicon: Path | None,
        progress: Progress = silent,
    ) -> None:
        speakers = Speakers(voice, convert)
        default = self._default = speakers.default
        self._lexicon, self._progress = lexicon, progress
        self._default_tts = self._load(default)
        self._loaded: dict[Speaker, Synthesizer | None] = {default: self._default_tts}
        self._alphabets = {default: alphabet_of(default.voice)}
        name = default.convert.stem if default.convert else speakers.default_voice_name
        self._named, self.languages = {name: default}, {name: self._default_tts.language.tag}
        for name in [*VOICES.names(), *CONVERSIONS.names()]:
            with suppress(UniselError):  # one that cannot be read must not stop the module
                speaker = speakers.find(name)
                if name not in self._named and speaker and (language := language_of(speaker)):
                    self._named[name], self.languages[name] = speaker, language
                    self._alphabets[speaker] = alphabet_of(speaker.voice)

    def cast_for(self, settings: Settings) -> Cast:
        """Choose the voice that is named, or else the first in the language, or the default."""
        names = [settings.voice, *names_for_language(settings.language, self.languages)]
        speaker = next((self._named[name] for name in names if name in self._named), self._default)
        if speaker not in self._alphabets or not (tts := self._opened(speaker)):
            speaker, tts = self._default, self._default_tts
        english = (lambda: tts) if tts.language.request == ENGLISH else self._english
        return Cast(tts, self._alphabets[speaker].scripts, self._reader_of, english)

    def _reader_of(self, words: list[WrittenWord]) -> Synthesizer | None:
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
        return self._opened(Speaker(default_voice())) or self._default_tts

    def _opened(self, speaker: Speaker) -> Synthesizer | None:
        """Return None for one that cannot be loaded, and do not try it again."""
        if speaker not in self._loaded:
            try:
                self._loaded[speaker] = self._load(speaker)
            except UniselError as error:  # to its user, a silent screen reader is a dead computer
                log.error("%s", error)
                self._loaded[speaker] = None
        return self._loaded[speaker]

    def _load(self, speaker: Speaker) -> Synthesizer:
        lexicon = self._lexicon if language_of(speaker) == language_of(self._default) else None
        tts = Synthesizer(
            speaker.voice, convert=speaker.convert, lexicon=lexicon, progress=self._progress
        )
        settings = Settings.of({"rate": "20", "pitch": "10"})
        for command, body in _WARM_UP:
            list(sounds(read_message(command, body, Cast.alone(tts), settings), tts.sample_rate, 1))
        gc.freeze()  # or a full collection would pause the speech now and then
        return tts
