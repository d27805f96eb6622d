"""Voices by name: the built-in ones, and those installed in the user's data folder."""

import os
from pathlib import Path

from costs.common.errors import UniselError, log
from costs.common.files import PathLike, map_array, os_errors_as
from costs.common.formats import field, parsing, require
from costs.common.progress import Progress, silent
from voices.installed import Installed
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.languages import how_to_get_a_voice
from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDERS
from voices.store.cache.entries import evict_derived_from
from voices.store.manifest import FORMAT, MANIFEST, read_manifest
from voices.store.ownership import own_files
from voices.store.reader import read_voice
from voices.store.schema import stored_inventory
from voices.store.summary import Summary
from voices.store.voice import Voice, identity

VOICES = Installed("voice", BUILT_IN_FOLDERS, marker=MANIFEST, once_free=("heart",))


def default_voice() -> Path:
    """Return heart. For a user whose own voice has that name, it is lj, as it was before."""
    return next(iter(VOICES.built_in_paths().values()))


def all_voices() -> dict[str, Path]:
    """Return each voice's name and folder. The default is first."""
    built_in = VOICES.built_in_paths()
    return {name: built_in.get(name, VOICES.folder / name) for name in VOICES.names()}


def name_of(voice: PathLike) -> str:
    return folder_of(voice).resolve().name


def is_voice(given: PathLike) -> bool:
    """Is it a voice's folder, or an installed name that no file or folder here has?"""
    with os_errors_as(f"cannot read {os.fspath(given)}"):
        if Path(given).exists():
            return Path(given, MANIFEST).is_file() or Path(given) in BUILT_IN_FOLDERS
    return os.fspath(given) in VOICES.names()


def open_voice(voice: PathLike, progress: Progress = silent) -> Voice:
    """Open the voice at a path, or else the one with that name."""
    folder = folder_of(voice)
    if folder in BUILT_IN_FOLDERS:
        return packed.unpack(folder, progress)
    return Voice.open(folder, progress)


def describe(voice: PathLike) -> Summary:
    folder = folder_of(voice)
    return packed.summary(folder) if folder in BUILT_IN_FOLDERS else read_voice(folder).summary


def identity_of(voice: PathLike) -> str:
    """Return a voice's `identity`, without unpacking or updating it."""
    return identity(*names_and_starts(voice))


def names_and_starts(voice: PathLike) -> tuple[list[str], list[int]]:
    """Return the names and starts of a voice's recordings, and read or check nothing else."""
    if (folder := folder_of(voice)) in BUILT_IN_FOLDERS:
        return packed.names_and_starts(folder)
    manifest = read_manifest(folder)
    with FORMAT.reading(folder):
        with parsing():
            starts = map_array(folder / "recording_starts.npy")
        require(starts.dtype.kind == "i", "its recordings' starts are not whole numbers")
        return field(manifest, "recordings", list[str]), starts.tolist()


def inventory_of(voice: PathLike) -> Inventory:
    """Return a voice's language and phones, without opening it."""
    if (folder := folder_of(voice)) in BUILT_IN_FOLDERS:
        return packed.built_in_inventory()
    with FORMAT.reading(folder):
        return stored_inventory(read_manifest(folder), folder)


def language_of(voice: PathLike) -> Language:
    return inventory_of(voice).language


def remove_voice(name: str) -> None:
    """Delete an installed voice, and what the cache holds for it. The user's own files stay."""
    folder = VOICES.place_for(name)
    with os_errors_as(f"cannot remove {folder}"):
        if folder.is_symlink():  # the voice itself lies elsewhere, and stays
            folder.unlink()
            return
        if not (folder.is_dir() and (files := own_files(folder))):
            raise VOICES.unknown(name)
        for path in files:
            path.unlink()
        evict_derived_from(folder.resolve())
        if kept := sorted(path.name for path in folder.iterdir()):
            log.warning("removed the voice, but kept your files in %s: %s", folder, ", ".join(kept))
        else:
            folder.rmdir()


def folder_of(voice: PathLike) -> Path:
    """Return the folder at a path, or else that of the voice with that name."""
    name, path = os.fspath(voice), Path(voice)
    with os_errors_as(f"cannot open the voice {name}"):
        if name and (path / MANIFEST).exists():
            return path
        if name and path.exists() and name not in VOICES.names():
            # Opening it will say what it lacks. As a relative Path, ./lj would become the name lj.
            return path.absolute()
        if name not in VOICES.names():
            raise UniselError(f"{VOICES.unknown(name)}. {how_to_get_a_voice()}")
        return VOICES.path_of(name)
