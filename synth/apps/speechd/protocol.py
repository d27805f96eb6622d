"""The wire between speech-dispatcher and a module, and the settings that come over it.

It is lines on standard input and output, described under
"Communication Protocol for Output Modules" in `info speech-dispatcher`.
"""

import os
import select
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, NamedTuple, Self

from costs.common.arrays import Array
from voices.language.text.cues import SPEEDS
from voices.language.text.naming import PUNCTUATION_LEVELS

_ESCAPE, _FLIPPED_BIT = 0x7D, 0x20
_PIPE_BYTES = 4096
_SLOWEST = 0.5
_MOST_SEMITONES = 8


class Wire:
    """Raises `EOFError` when speech-dispatcher has gone."""

    def __init__(self, commands: int, replies: IO[bytes]) -> None:
        self._commands, self._replies = commands, replies
        self._unread = bytearray()
        if sys.platform == "linux":
            import fcntl

            # Keep the pipe small. After a stop, speech-dispatcher reads all that is still in it, a
            # byte at a time, before the next message can start.
            with suppress(OSError):  # it is not a pipe
                fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def has_command(self) -> bool:
        return bool(self._unread or select.select([self._commands], [], [], 0)[0])

    def read_line(self) -> str:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if not (received := os.read(self._commands, 65_536)):
                raise EOFError
            self._unread += received
        line = self._unread[:end].decode(errors="replace")
        del self._unread[: end + 1]
        return line

    def read_data(self) -> str:
        """Read up to a line that is just a dot. Any other that starts with one has it doubled."""
        return "\n".join(line.removeprefix(".") for line in iter(self.read_line, "."))

    def send(self, code: int, text: str, *items: str) -> None:
        """Send a reply or an event, after any items that go with it."""
        lines = [f"{code}-{item}" for item in items] + [f"{code} {text}"]
        self._write("".join(line.replace("\n", " ") + "\n" for line in lines).encode())

    def send_audio(self, samples: Array, sample_rate: int) -> None:
        """Send int16 samples, for speech-dispatcher to play."""
        data = samples.astype("<i2").tobytes()
        for byte in (_ESCAPE, ord("\n")):
            data = data.replace(bytes([byte]), bytes([_ESCAPE, byte ^ _FLIPPED_BIT]))
        form = {"bits": 16, "num_channels": 1, "sample_rate": sample_rate, "big_endian": 0}
        fields = form | {"num_samples": len(samples)}
        head = "".join(f"705-{name}={value}\n" for name, value in fields.items())
        self._write(head.encode() + b"705-AUDIO\0" + data + b"\n705 AUDIO\n")

    def _write(self, data: bytes) -> None:
        self._replies.write(data)
        self._replies.flush()


class Settings(NamedTuple):
    """How the user wants to be spoken to."""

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
    except KeyError, ValueError:
        return default
