"""Folders of derived data in the user's cache: made once, and again when stale or damaged."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import platformdirs

from costs.errors import UniselError
from costs.kernel import Array
from voices.files import map_array, new_folder, os_errors_as, save_arrays, sizes_and_dates

Loaded = TypeVar("Loaded")
_STAMP = "stamp.json"


class Entry(NamedTuple):
    source: str
    name: str
    size: int  # bytes
    folder: Path


def cache_folder() -> Path:
    return platformdirs.user_cache_path("unisel") / "derived"


def cached(
    source: Path, name: str, key: str, fill: Callable[[Path], None], load: Callable[[Path], Loaded]
) -> Loaded:
    """Load the folder `name` that is derived from `source`, calling `fill` if it must be made.

    An entry is stale when its `key` differs, or when its source is gone. Of several processes
    that need the same entry, one makes it and the others wait.
    """
    entry = _entry(source, name)
    with suppress(OSError, ValueError, UniselError):
        if _is_fresh(entry, key):
            loaded = load(entry)
            if _is_fresh(entry, key):  # or another process has replaced it meanwhile
                return loaded
    from filelock import FileLock

    with os_errors_as(_cannot_write()):
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            with suppress(OSError, ValueError, UniselError):
                if _is_fresh(entry, key):
                    return load(entry)
            evict_orphans()
            for abandoned in cache_folder().glob(f".{entry.name}.*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            with new_folder(entry) as draft:
                fill(draft)
                stamp = {"source": str(source), "name": name, "key": key, "files": _files(draft)}
                (draft / _STAMP).write_text(json.dumps(stamp), encoding="utf-8")
            return load(entry)


def cached_arrays(
    source: Path, name: str, key: str, make: Callable[[], Mapping[str, Array]]
) -> dict[str, Array]:
    """Like `cached`, for arrays, which come back memory-mapped."""

    def load(folder: Path) -> dict[str, Array]:
        return {path.stem: map_array(path) for path in folder.glob("*.npy")}

    return cached(source, name, key, lambda draft: save_arrays(draft, make()), load)


def loose_folder(source: Path, name: str) -> Path:
    """Return an entry whose files come one by one, and which their reader must check."""
    entry = _entry(source, name)
    with os_errors_as(_cannot_write()):
        entry.mkdir(parents=True, exist_ok=True)
        stamp = json.dumps({"source": str(source), "name": name})
        (entry / _STAMP).write_text(stamp, encoding="utf-8")
    return entry


def entries() -> list[Entry]:
    found = []
    for folder in cache_folder().glob("[!.]*/"):
        stamp, size = _stamp(folder), sum(path.stat().st_size for path in folder.iterdir())
        found.append(Entry(str(stamp.get("source", "")), str(stamp.get("name", "")), size, folder))
    return sorted(found)


def clear() -> None:
    """Delete every entry. Locks stay, since another process may hold one."""
    with os_errors_as(f"cannot clear the cache in {cache_folder()}"):
        for folder in cache_folder().glob("*/"):
            shutil.rmtree(folder)


def evict_orphans() -> None:
    for entry in cache_folder().glob("[!.]*/"):
        if (source := _stamp(entry).get("source")) and not Path(source).exists():
            shutil.rmtree(entry, ignore_errors=True)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def _cannot_write() -> str:
    return f"cannot write the cache in {cache_folder()} (XDG_CACHE_HOME moves it)"


def _entry(source: Path, name: str) -> Path:
    return cache_folder() / digest(f"{source}\0{name}")


def _is_fresh(entry: Path, key: str) -> bool:
    stamp = _stamp(entry)
    return stamp.get("key") == key and stamp.get("files") == _files(entry)


def _stamp(entry: Path) -> dict[str, str]:
    try:
        return dict(json.loads((entry / _STAMP).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _files(entry: Path) -> str:
    return sizes_and_dates([path for path in entry.iterdir() if path.name != _STAMP])
