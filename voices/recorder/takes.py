"""The recorder's files. They make a corpus, with a transcript beside each recording.

A take starts in a hidden folder, which a build passes over, and moves up once it is accepted.
Takes are only ever moved between the two: none is changed, overwritten or deleted.
"""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import soundfile
from filelock import FileLock, Timeout

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import new_file, os_errors_as, require_outside_voices

UNUSED = ".unused"
_SKIPPED, _LOCK = ".skipped", ".recording-lock"
TAKE_NAME = re.compile(r"take_([0-9]{4,9})")


class Takes:
    """The takes in a folder. Get one from `open_takes`, and use it in one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._unused = folder, folder / UNUSED
        for transcript in [*folder.glob("take_*.txt"), *self._unused.glob("take_*.txt")]:
            # If the recorder stopped in the middle of a move, put the transcript beside its audio.
            name = transcript.stem
            if TAKE_NAME.fullmatch(name) and (audio := self.audio_of(name)):
                _move(transcript, audio.parent)

    def add(self, text: str, audio: Array, sample_rate: int) -> str:
        """Save a take as unused, and return its name once it would outlast a power cut."""
        soundfile.write(wav := io.BytesIO(), audio, sample_rate, "PCM_24", format="WAV")
        with os_errors_as(f"cannot save the take in {self.folder}"):
            self._unused.mkdir(exist_ok=True)
            names = (path.name for place in (self.folder, self._unused) for path in place.iterdir())
            taken = (int(match[1]) for name in names if (match := TAKE_NAME.match(name.lower())))
            name = f"take_{max(taken, default=0) + 1:04d}"
        _write_durably(self._unused / f"{name}.txt", f"{text}\n".encode())
        _write_durably(self._unused / f"{name}.wav", wav.getvalue())
        _sync_folder(self.folder)
        return name

    def audio_of(self, name: str) -> Path | None:
        places = (self.folder / f"{name}.wav", self._unused / f"{name}.wav")
        return next((path for path in places if path.is_file()), None)

    def use(self, name: str) -> None:
        self._move_take(name, self._unused, self.folder)

    def set_aside(self, name: str) -> None:
        self._move_take(name, self.folder, self._unused)

    def skipped(self) -> set[str]:
        with os_errors_as(f"cannot read {self.folder / _SKIPPED}"), suppress(FileNotFoundError):
            return set((self.folder / _SKIPPED).read_text("utf-8", "replace").splitlines())
        return set()

    def skip(self, text: str) -> None:
        _write_durably(self.folder / _SKIPPED, "\n".join(sorted({*self.skipped(), text})).encode())

    def _move_take(self, name: str, source: Path, destination: Path) -> None:
        files = [f"{name}.wav", f"{name}.txt"]
        with os_errors_as(f"cannot move {name} to {destination}"):
            destination.mkdir(exist_ok=True)
            if any(os.path.lexists(destination / file) for file in files):
                raise UniselError(f"{destination} has a {name} already: rename one of the two")
            for file in files:
                _move(source / file, destination)
        _sync_folder(destination)


@contextmanager
def open_takes(folder: Path) -> Iterator[Takes]:
    """Make the folder if need be, and keep any other recorder out of it meanwhile."""
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        with os_errors_as(f"cannot record in {folder}"):
            if folder.exists() and not folder.is_dir():
                raise UniselError(f"{folder} is a file: name a folder for the takes")
            require_outside_voices(folder / _LOCK)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise UniselError(f"another recorder is using {folder}: stop it first") from None
            takes = Takes(folder)
        yield takes
    finally:
        lock.release()


def _move(file: Path, folder: Path) -> None:
    if file.exists() and not os.path.lexists(folder / file.name):
        file.rename(folder / file.name)


def _write_durably(path: Path, data: bytes) -> None:
    with new_file(path) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """A new name lasts only once its folder is written. Windows cannot do this, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
