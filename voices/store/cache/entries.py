"""Folders of derived data in the user's cache: made once, and again when stale or damaged.

Each entry is a folder with a stamp, which names its source and key. The stamp's date is the entry's
last use. When the cache outgrows its ceiling, the entries that were used longest ago are deleted.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import platformdirs

from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError
from costs.common.files import digest, new_folder, os_errors_as, sizes_and_dates
from costs.common.scratch import is_writable, scratch_folder
from voices.store.cache.bundle import map_bundle, save_bundle

log = logging.getLogger("unisel")

Loaded = TypeVar("Loaded")
CEILING_VARIABLE = "UNISEL_CACHE_GB"
_USUAL_CEILING_GB = 2
_STAMP = "stamp.json"
_ARRAYS = "arrays.bin"
# These mean that an entry is absent, damaged or another user's. Any other OSError may pass.
_UNUSABLE = (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError)


class Entry(NamedTuple):
    source: str
    name: str
    size: int  # bytes
    folder: Path
    last_used: float  # seconds since the epoch


def cache_folder() -> Path:
    return platformdirs.user_cache_path("unisel") / "derived"


def ceiling() -> float:
    """Return the number of bytes that the cache may hold."""
    setting = os.environ.get(CEILING_VARIABLE) or _USUAL_CEILING_GB
    with suppress(ValueError):
        if float(setting) >= 0:
            return float(setting) * 1e9
    raise UniselError(f"{CEILING_VARIABLE} must be a number of gigabytes, not {setting!r}")


def cached(
    source: Path, name: str, key: str, fill: Callable[[Path], None], load: Callable[[Path], Loaded]
) -> Loaded:
    """Load the folder `name` that is derived from `source`, calling `fill` if it must be made.

    An entry is stale when its `key` differs, or when its source is gone. Of several processes
    that need the same entry, one makes it and the others wait. `load` never returns None.
    """
    with os_errors_as(_cannot_use()):
        entry = cache_folder() / _entry_name(source, name)
        if (loaded := _load_if_fresh(entry, key, load)) is None:
            stamp = {"source": str(source), "name": name, "key": key}
            entry = _writable_folder() / entry.name
            loaded = _make(entry, stamp, fill, load)
    # The source may be an entry too, as the unpacked built-in voice is.
    for used in (entry, entry.parent / source.name):
        with suppress(OSError):
            os.utime(used / _STAMP)
    return loaded


def cached_arrays(
    source: Path, name: str, key: str, make: Callable[[], Mapping[str, Array]]
) -> dict[str, Array]:
    """Like `cached`, for arrays, which come back memory-mapped."""
    return cached(
        source,
        name,
        key,
        fill=lambda draft: save_bundle(draft / _ARRAYS, make()),
        load=lambda entry: map_bundle(entry / _ARRAYS),
    )


def has_entry(source: Path, name: str) -> bool:
    return os.path.isdir(cache_folder() / _entry_name(source, name))  # noqa: PTH112 (never raises)


def loose_folder(source: Path, name: str) -> Path:
    """Return an entry whose files come one by one, and which their reader must check."""
    with os_errors_as(_cannot_use()):
        entry = _writable_folder() / _entry_name(source, name)
        entry.mkdir(exist_ok=True)
        stamp = json.dumps({"source": str(source), "name": name})
        (entry / _STAMP).write_text(stamp, encoding="utf-8")
    return entry


def entries() -> list[Entry]:
    found = []
    for folder in cache_folder().glob("[!.]*/"):
        with suppress(*_UNUSABLE):  # another process may be evicting it
            stamp, files = _stamp(folder), [path.stat() for path in folder.iterdir()]
            size = sum(file.st_size for file in files)
            used = (folder / _STAMP).stat().st_mtime if stamp else 0
            source, name = (str(stamp.get(field, "")) for field in ("source", "name"))
            found.append(Entry(source, name, size, folder, used))
    return sorted(found)


def clear() -> None:
    """Delete every entry. Locks stay, since another process may hold one."""
    with os_errors_as(f"cannot clear the cache in {cache_folder()}"):
        for folder in cache_folder().glob("*/"):
            shutil.rmtree(folder)


def evict_derived_from(source: Path) -> None:
    for entry in entries():
        if entry.source == str(source):
            shutil.rmtree(entry.folder, ignore_errors=True)


def _make(
    entry: Path, stamp: dict[str, str], fill: Callable[[Path], None], load: Callable[[Path], Loaded]
) -> Loaded:
    from filelock import FileLock

    most_bytes = ceiling()
    with FileLock(entry.with_suffix(".lock")):
        if (loaded := _load_if_fresh(entry, stamp["key"], load)) is not None:
            return loaded
        _evict_orphans()
        for abandoned in entry.parent.glob(f".{entry.name}.*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with new_folder(entry) as draft:
            fill(draft)
            text = json.dumps({**stamp, "files": _files(draft)})
            (draft / _STAMP).write_text(text, encoding="utf-8")
        loaded = load(entry)
        _evict_least_used(most_bytes, spared={entry.name, Path(stamp["source"]).name})
        return loaded


def _evict_orphans() -> None:
    """Delete the entries whose source is known to be gone."""
    for entry in cache_folder().glob("[!.]*/"):
        with suppress(OSError):
            if (source := _stamp(entry).get("source")) and not Path(source).exists():
                shutil.rmtree(entry)


def _evict_least_used(most_bytes: float, spared: set[str]) -> None:
    """Bring the cache under its ceiling. A process that has mapped an entry keeps its arrays."""
    from filelock import FileLock

    found = sorted(entries(), key=lambda entry: entry.last_used)
    excess = sum(entry.size for entry in found) - most_bytes
    for entry in found:
        if excess > 0 and entry.folder.name not in spared:
            # An entry that is locked is being made or loaded, and stays. Timeout is an OSError.
            with suppress(OSError), FileLock(entry.folder.with_suffix(".lock"), timeout=0):
                shutil.rmtree(entry.folder)
                excess -= entry.size


def _load_if_fresh(entry: Path, key: str, load: Callable[[Path], Loaded]) -> Loaded | None:
    try:
        if _is_fresh(entry, key):
            loaded = load(entry)
            if _is_fresh(entry, key):  # or another process has replaced it meanwhile
                return loaded
    except SystemFault:
        raise
    except (*_UNUSABLE, ValueError, UniselError):
        pass
    return None


def _writable_folder() -> Path:
    return cache_folder() if is_writable(cache_folder()) else _stand_in_for(cache_folder())


@cache
def _stand_in_for(folder: Path) -> Path:
    (stand_in := scratch_folder() / "derived").mkdir(exist_ok=True)
    log.warning(
        "cannot write the cache in %s, so each run will do this work again:"
        " set XDG_CACHE_HOME to a folder that can be written",
        folder,
    )
    return stand_in


def _cannot_use() -> str:
    return f"cannot use the cache in {cache_folder()} (XDG_CACHE_HOME moves it)"


def _entry_name(source: Path, name: str) -> str:
    return digest(f"{source}\0{name}")


def _is_fresh(entry: Path, key: str) -> bool:
    stamp = _stamp(entry)
    return stamp.get("key") == key and stamp.get("files") == _files(entry)


def _stamp(entry: Path) -> dict[str, str]:
    try:
        return dict(json.loads((entry / _STAMP).read_bytes()))
    except (*_UNUSABLE, ValueError, TypeError):
        return {}


def _files(entry: Path) -> str:
    return sizes_and_dates([path for path in entry.iterdir() if path.name != _STAMP])
