"""Voices by name: the built-in one, and those installed in the user's data folder."""

import os
import re
import shutil
from pathlib import Path

import platformdirs

from costs.errors import UniselError
from costs.progress import Progress, silent
from voices.cache import evict_orphans
from voices.files import os_errors_as
from voices.store import packed
from voices.store.manifest import MANIFEST
from voices.store.reader import read_voice
from voices.store.summary import Summary
from voices.store.voice import Voice

BUILT_IN = "lj"
BUILT_IN_FOLDER = Path(__file__).parent / "data" / BUILT_IN
NAME = re.compile(r"\w[\w.-]{0,63}")


def installed_names() -> list[str]:
    """Return the name of the built-in voice, and then of each installed one."""
    folders = (path.parent for path in _installed_folder().glob(f"*/{MANIFEST}"))
    return [BUILT_IN, *sorted(path.name for path in folders if NAME.fullmatch(path.name))]


def install_folder(name: str) -> Path:
    """Return where the voice of this name is, or would be, installed."""
    if name == BUILT_IN:
        raise UniselError(f"{name} is the built-in voice, which cannot be replaced or removed")
    if not NAME.fullmatch(name):
        raise UniselError(
            f"{name!r} is no name for a voice: use up to 64 letters, digits, '_', '-' and '.'"
        )
    return _installed_folder() / name


def installed_path(name: str) -> Path:
    """Return the voice of this name, whatever the working folder holds."""
    if name not in installed_names():
        raise _unknown(name)
    return BUILT_IN_FOLDER if name == BUILT_IN else install_folder(name)


def name_of(voice: str | os.PathLike[str]) -> str:
    return _find(voice).resolve().name


def open_voice(voice: str | os.PathLike[str], progress: Progress = silent) -> Voice:
    """Open the voice at a path, or else the one with that name."""
    folder = _find(voice)
    if folder == BUILT_IN_FOLDER:
        return packed.unpack(folder, progress)
    return Voice.open(folder, progress)


def describe(voice: str | os.PathLike[str]) -> Summary:
    folder = _find(voice)
    return packed.summary(folder) if folder == BUILT_IN_FOLDER else read_voice(folder).summary


def remove_voice(name: str) -> None:
    """Delete an installed voice, and what the cache holds for it."""
    folder = install_folder(name)
    if not folder.exists():
        raise _unknown(name)
    with os_errors_as(f"cannot remove {folder}"):
        if folder.is_symlink():
            folder.unlink()
        else:
            shutil.rmtree(folder)
    evict_orphans()


def _find(voice: str | os.PathLike[str]) -> Path:
    name, path = os.fspath(voice), Path(voice)
    with os_errors_as(f"cannot open the voice {name}"):
        if name and (path / MANIFEST).exists():
            return path
        if name == BUILT_IN:
            return BUILT_IN_FOLDER
        if NAME.fullmatch(name) and install_folder(name).exists():
            return install_folder(name)
        if name and path.exists():
            return path  # opening it will say what it lacks
    raise _unknown(name)


def _unknown(name: str) -> UniselError:
    return UniselError(f"there is no voice {name!r}; installed: {', '.join(installed_names())}")


def _installed_folder() -> Path:
    return platformdirs.user_data_path("unisel") / "voices"
