"""Playing speech with what the system has."""

import importlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from costs.common.arrays import Array
from costs.common.errors import UniselError
from synth.export.audio import encode, send_audio
from synth.export.encoding import Encoding

_PLAYERS = (  # each reads a WAV stream from its standard input
    "paplay",
    "aplay -q",
    "play -q -t wav -",
    "ffplay -nodisp -autoexit -loglevel error -i -",
    "mpv --really-quiet --no-terminal -",
)
_START_SECONDS = 0.1  # allowed for Windows to open the device
_CURE = "save it: -o speech.wav"


def play(sentences: Iterable[Array], sample_rate: int, wanted_rate: int) -> None:
    """Play each sentence as it comes, and return when the last has been heard."""
    encoding = Encoding("wav", wanted_rate)
    if sys.platform == "win32":
        play_file = _play_on_windows
    elif command := next((p.split() for p in _PLAYERS if shutil.which(p.split()[0])), None):
        return _play_stream(command, sentences, sample_rate, encoding)
    elif shutil.which("afplay"):  # macOS's own, which reads no pipe
        play_file = _play_on_macos
    else:
        names = ", ".join(p.split()[0] for p in _PLAYERS)
        raise UniselError(f"to hear the speech, install one of {names}; or {_CURE}")
    # Each sentence gets a file. The time that a player takes to start falls in the pauses.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "sentence.wav")
        for samples in sentences:
            with path.open("wb") as file:
                encode(file, [samples], sample_rate, encoding)
            play_file(path, len(samples) / sample_rate)


def _play_stream(
    command: list[str], sentences: Iterable[Array], sample_rate: int, encoding: Encoding
) -> None:
    process = subprocess.Popen(command, stdin=subprocess.PIPE)
    assert process.stdin
    try:
        with suppress(BrokenPipeError), process.stdin:
            send_audio(process.stdin, sentences, sample_rate, encoding, live=True)
        if process.wait():
            raise _cannot_play(command[0])
    finally:
        process.kill()


def _play_on_macos(path: Path, seconds: float) -> None:
    if subprocess.run(["afplay", path], stdin=subprocess.DEVNULL).returncode:
        raise _cannot_play("afplay")


def _play_on_windows(path: Path, seconds: float) -> None:
    winsound = importlib.import_module("winsound")  # only Windows has it

    try:
        # In the background, because Ctrl-C cannot end a call that waits for the sound.
        flags = winsound.SND_FILENAME | winsound.SND_ASYNC | winsound.SND_NODEFAULT
        winsound.PlaySound(str(path), flags)
        try:
            time.sleep(seconds + _START_SECONDS)
        finally:
            winsound.PlaySound(None, 0)  # stops it, and lets go of the file
    except RuntimeError:
        raise _cannot_play("Windows") from None


def _cannot_play(player: str) -> UniselError:
    return UniselError(f"{player} could not play the speech; {_CURE}")
