"""The other voices that SSML's <voice> calls on, each for whole sentences."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock

import numpy as np

from costs.audio import resample
from synth.speech import Speech
from synth.timeline import Timeline
from voices.catalogue import VOICES, language_of
from voices.language.reading import Sentence
from voices.store.voice import Voice

log = logging.getLogger("unisel")

Speak = Callable[[Sentence], Speech]
_MOST_REFUSED = 20  # names that are warned of


class Guests:
    """Opens installed voices on demand. A document names them, and so is given no paths.

    `host_folder` is the host's as the catalogue gives it. `start` makes a guest from its folder.
    """

    def __init__(self, host: Voice, host_folder: Path, start: Callable[[Path], Speak]) -> None:
        self._host, self._host_folder, self._start = host, host_folder.resolve(), start
        self._opened: dict[str, Speak] = {}
        self._refused: set[str] = set()
        self._lock = Lock()

    def speaker_of(self, sentence: Sentence) -> Speak | None:
        """Return what gives a guest's speech at the host's sample rate; None, for the host's."""
        name = sentence.cues[0].voice
        speak = self._find(name) if name else None
        return speak and partial(self._at_hosts_rate, name, speak)

    def _at_hosts_rate(self, name: str, speak: Speak, sentence: Sentence) -> Speech:
        speech = speak(sentence._replace(cues=[cue._replace(voice="") for cue in sentence.cues]))
        audio = resample(speech.audio, speech.sample_rate, self._host.sample_rate).clip(-1, 1)
        (utterance,) = speech.timeline.sentences
        stretch = len(audio) / len(speech.audio)
        utterance.offsets = np.round(utterance.offsets * stretch).astype(utterance.offsets.dtype)
        utterance.guest = name
        return Speech(audio, Timeline(self._host, [utterance]))

    def _find(self, name: str) -> Speak | None:
        with self._lock:
            if name in self._opened or name in self._refused:
                return self._opened.get(name)
            if name not in VOICES.names():
                self._refuse(name, "is not installed")
            elif language_of(folder := VOICES.path_of(name)).request != self._host.language.request:
                self._refuse(name, f"does not speak {self._host.language.name}")
            elif folder.resolve() != self._host_folder:
                self._opened[name] = self._start(folder)
            return self._opened.get(name)

    def _refuse(self, name: str, reason: str) -> None:
        if len(self._refused) < _MOST_REFUSED:
            self._refused.add(name)
            log.warning("SSML: the voice %r %s, so the usual one speaks for it", name[:60], reason)
