"""The module's conversation with speech-dispatcher.

The module makes samples and speech-dispatcher plays them, so it needs no audio library. One thread
does all: between two chunks of audio, it looks for a command such as STOP.
"""

import logging
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError, log
from synth.apps.speechd.cast import Cast
from synth.apps.speechd.loaded_voices import LoadedVoices
from synth.apps.speechd.messages import IndexMark, read_message
from synth.apps.speechd.protocol import Settings, Wire
from synth.apps.speechd.sounds import sounds

ICONS = Path("/usr/share/sounds/sound-icons")
_MESSAGES = ("SPEAK", "CHAR", "KEY", "SOUND_ICON")
_RESUMABLE = "__spd_"  # speech-dispatcher's own marks, from which it can go on after a pause
# speech-dispatcher 0.11 falls silent for good if it hears of a stop while it is still handling the
# last one. So a stop is not reported until the message has lasted this long.
_SHORTEST_MESSAGE = 0.02  # seconds


class Module:
    def __init__(self, wire: Wire, load: Callable[[], LoadedVoices]) -> None:
        self._wire, self._load = wire, load
        self._given: dict[str, str] = {}
        self._speaking: Iterator[None] | None = None  # each step sends a little of the message
        self._pausing = False
        self._begun = 0.0

    def run(self) -> None:
        """Serve until told to quit, or until speech-dispatcher has gone."""
        try:
            self._start()
            while True:
                if self._speaking and not self._wire.has_command():
                    self._step(self._speaking)
                elif (command := self._wire.read_line().strip()) == "QUIT":
                    self._wire.send(210, "OK QUIT")
                    return
                else:
                    self._obey(command)
        except EOFError, BrokenPipeError:
            return

    def _start(self) -> None:
        if self._wire.read_line().strip() != "INIT":
            raise UniselError("only speech-dispatcher runs this: see `unisel speechd install`")
        try:
            self._voices = self._load()
        except UniselError as error:
            self._wire.send(399, "ERR CANT INIT MODULE", str(error))
            raise
        self._wire.send(299, "OK LOADED SUCCESSFULLY", "unisel is ready.")
        # Warnings quote the text, and the log is kept. It must not hold what the user types.
        log.setLevel(logging.ERROR)

    def _obey(self, command: str) -> None:
        wire = self._wire
        if command in _MESSAGES:
            wire.send(202, "OK RECEIVING MESSAGE")
            body = wire.read_data()
            wire.send(200, "OK SPEAKING")
            wire.send(701, "BEGIN")
            self._begun = time.monotonic()
            self._speaking, self._pausing = self._speak(command, body), False
        elif command == "STOP":
            time.sleep(max(self._begun + _SHORTEST_MESSAGE - time.monotonic(), 0))
            self._finish(703, "STOP")
        elif command == "PAUSE":
            self._pausing = True
        elif command in ("SET", "LOGLEVEL"):
            self._given |= self._receive_settings(203)
            wire.send(203, "OK SETTINGS RECEIVED")
        elif command == "AUDIO":
            if self._receive_settings(207).get("audio_output_method") == "server":
                wire.send(203, "OK AUDIO INITIALIZED")
            else:
                wire.send(300, "MODULE ERROR", "unisel needs speech-dispatcher 0.11 or newer")
        elif command.startswith("LIST VOICES"):
            listed = self._voices.languages.items()
            wire.send(200, "OK VOICE LIST SENT", *(f"{name}\t{tag}\tnone" for name, tag in listed))
        elif command.startswith("DEBUG"):
            wire.send(200, "OK DEBUGGING")
        else:
            wire.send(300, "ERR UNKNOWN COMMAND")

    def _receive_settings(self, code: int) -> dict[str, str]:
        self._wire.send(code, "OK RECEIVING SETTINGS")
        lines = (line.partition("=") for line in self._wire.read_data().split("\n"))
        return {name: value for name, _, value in lines}

    def _step(self, speaking: Iterator[None]) -> None:
        try:
            next(speaking)
        except StopIteration:
            self._finish(702, "END")
        except BrokenPipeError:
            raise
        except Exception as error:  # one bad message must not take the user's speech away
            where = "".join(traceback.format_tb(error.__traceback__))  # which quotes no text
            log.error("a message was cut short by a %s:\n%s", type(error).__name__, where)
            self._finish(703, "STOP")

    def _finish(self, code: int, event: str) -> None:
        if self._speaking:
            self._speaking = None
            self._wire.send(code, event)

    def _speak(self, command: str, body: str) -> Iterator[None]:
        settings = Settings.of(self._given)
        if command == "SOUND_ICON" and self._play_icon(body):
            return
        is_capital = command in ("CHAR", "KEY") and body[-1:].isupper()
        if settings.capitals == "icon" and not (is_capital and self._play_icon("capital")):
            settings = settings._replace(capitals="spell")
        cast = self._voices.cast_for(settings)
        rate = cast.chosen.sample_rate

        def speak_with(cast: Cast) -> Iterator[None]:
            for sound in sounds(read_message(command, body, cast, settings), rate, settings.gain):
                self._send(sound, rate)
                yield

        try:
            yield from speak_with(cast)
        except SystemFault as fault:  # such as a crash of eSpeak NG, which English does not use
            log.error("%s", fault)
            yield from speak_with(Cast.alone(cast.english()))

    def _send(self, sound: Array | IndexMark, sample_rate: int) -> None:
        if not isinstance(sound, IndexMark):
            self._wire.send_audio(sound, sample_rate)
            return
        self._wire.send(700, "INDEX MARK", sound.name)
        if self._pausing and sound.name.startswith(_RESUMABLE):
            self._finish(704, "PAUSE")

    def _play_icon(self, name: str) -> bool:
        if found := ICONS.is_dir() and ICONS / name in set(ICONS.iterdir()):
            self._wire.send(706, "ICON", str(ICONS / name))
        return found
