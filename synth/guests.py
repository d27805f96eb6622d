"""The other voices that SSML's <voice> calls on, each for whole sentences."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from costs.audio.samples import resample
from costs.common.errors import log
from synth.speech import Speech
from synth.timeline import Timeline
from synth.versions import version_of
from voices.catalogue import VOICES, language_of
from voices.language.text.reading import Sentence
from voices.store.voice import Voice

Speak = Callable[[Sentence], Speech]
_MOST_WARNINGS = 20  # for one text


class _Guest(NamedTuple):
    folder: Path
    version: Hashable
    speak: Speak


class Guests:
    """Opens other voices for the host, which is the voice that speaks the rest of the text.

    A document may come from anyone, so it can name only installed voices, and never a path.
    `start` opens the voice in a folder, and returns a function that speaks with it.
    """

    def __init__(self, host: Voice, host_folder: Path, start: Callable[[Path], Speak]) -> None:
        self._host, self._host_folder, self._start = host, host_folder.resolve(), start
        self._opened: dict[str, _Guest] = {}
        self._lock = Lock()

    def warning_of_refusals(self, text: Iterable[Sentence]) -> Iterator[Sentence]:
        """Pass a text's sentences on, and warn once of each voice in it that cannot be a guest."""
        checked, warnings = {""}, 0
        for sentence in text:
            if (name := sentence.cues[0].voice) not in checked and warnings < _MOST_WARNINGS:
                checked.add(name)
                if reason := self._refusal(name):
                    warnings += 1
                    log.warning(
                        "SSML: the voice %r %s, so the usual one speaks for it", name[:60], reason
                    )
            yield sentence

    def speaker_of(self, sentence: Sentence) -> Speak | None:
        """Return a function that speaks a guest's sentence, or None if the host speaks it."""
        name = sentence.cues[0].voice
        speak = self._find(name) if name else None
        return speak and partial(self._at_hosts_rate, speak)

    def _at_hosts_rate(self, speak: Speak, sentence: Sentence) -> Speech:
        speech = speak(sentence._replace(cues=[cue._replace(voice="") for cue in sentence.cues]))
        audio = resample(speech.audio, speech.sample_rate, self._host.sample_rate).clip(-1, 1)
        (utterance,) = speech.timeline.sentences
        stretch = len(audio) / len(speech.audio)
        utterance.offsets = np.round(utterance.offsets * stretch).astype(utterance.offsets.dtype)
        return Speech(audio, Timeline(self._host.sample_rate, [utterance]))

    def _find(self, name: str) -> Speak | None:
        """Look each time, since voices come, go and are rebuilt while a server runs."""
        with self._lock:
            guest = self._opened.get(name)
            if guest and guest.version == version_of(guest.folder):
                return guest.speak
            self._opened.pop(name, None)
            if self._refusal(name):
                return None
            folder = VOICES.path_of(name)
            if folder.resolve() == self._host_folder:
                return None
            guest = self._opened[name] = _Guest(folder, version_of(folder), self._start(folder))
            return guest.speak

    def _refusal(self, name: str) -> str:
        """Return why the voice cannot be a guest, or nothing if it can."""
        if name not in VOICES.names():
            return "is not installed"
        if language_of(VOICES.path_of(name)).request != self._host.language.request:
            return f"does not speak {self._host.language.name}"
        return ""
