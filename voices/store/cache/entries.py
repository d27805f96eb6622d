"""How the cache lies on the disk, and which entries are deleted from it.

Each entry is a folder with a stamp. The stamp names the entry's source and key, and lists its
files. The stamp's date is the entry's last use.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

from costs.common.errors import UniselError
from costs.common.files import digest, os_errors_as, sizes_and_dates

STAMP = "stamp.json"
#: These mean that an entry is absent, damaged or another user's. Other OSErrors may be temporary.
UNUSABLE = (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError)
_CEILING_VARIABLE = "UNISEL_CACHE_GB"
_USUAL_CEILING_GB = 2


class Entry(NamedTuple):
    source: str
    name: str
    size: int  # bytes
    folder: Path
    last_used: float  # seconds since the epoch


def cache_folder() -> Path:
    return platformdirs.user_cache_path("unisel") / "derived"


def entry_name(source: Path, name: str) -> str:
    return digest(f"{source}\0{name}")


def entries() -> list[Entry]:
    found = []
    for folder in cache_folder().glob("[!.]*/"):
        with suppress(*UNUSABLE):  # another process may be evicting it
            stamp = read_stamp(folder)
            size = sum(path.stat().st_size for path in folder.iterdir())
            used = (folder / STAMP).stat().st_mtime if stamp else 0
            source, name = (str(stamp.get(field, "")) for field in ("source", "name"))
            found.append(Entry(source, name, size, folder, used))
    return sorted(found)


def write_stamp(entry: Path, source: Path, name: str, key: str | None = None) -> None:
    """Only an entry with a key is ever tested for freshness, so only that one lists its files."""
    stamp = {"source": str(source), "name": name}
    if key is not None:
        stamp |= {"key": key, "files": _files(entry)}
    (entry / STAMP).write_text(json.dumps(stamp), encoding="utf-8")


def read_stamp(entry: Path) -> dict[str, str]:
    try:
        return dict(json.loads((entry / STAMP).read_bytes()))
    except (*UNUSABLE, ValueError, TypeError):
        return {}


def is_fresh(entry: Path, key: str) -> bool:
    """Was the entry made for this key, and are its files unchanged since?"""
    stamp = read_stamp(entry)
    return stamp.get("key") == key and stamp.get("files") == _files(entry)


def _files(entry: Path) -> str:
    return sizes_and_dates([path for path in entry.iterdir() if path.name != STAMP])


def ceiling() -> float:
    """Return the number of bytes that the cache may hold."""
    setting = os.environ.get(_CEILING_VARIABLE) or _USUAL_CEILING_GB
    with suppress(ValueError):
        if float(setting) >= 0:
            return float(setting) * 1e9
    raise UniselError(f"{_CEILING_VARIABLE} must be a number of gigabytes, not {setting!r}")


def clear_cache() -> None:
    """Delete every entry. Locks stay, since another process may hold one."""
    with os_errors_as(f"cannot clear the cache in {cache_folder()}"):
        for folder in cache_folder().glob("*/"):
            shutil.rmtree(folder)


def evict_derived_from(source: Path) -> None:
    for entry in entries():
        if entry.source == str(source):
            shutil.rmtree(entry.folder, ignore_errors=True)


def evict_orphans() -> None:
    """Delete the entries whose source is known to be gone."""
    for entry in cache_folder().glob("[!.]*/"):
        with suppress(OSError):
            if (source := read_stamp(entry).get("source")) and not Path(source).exists():
                shutil.rmtree(entry)


def evict_least_used(most_bytes: float, spared: set[str]) -> None:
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
