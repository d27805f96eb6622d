"""How the cache lies on the disk.

Each entry is a folder with a stamp. The stamp names the entry's source and key, and lists its
files. The stamp's date is the entry's last use.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

from costs.common.files import digest, sizes_and_dates

STAMP = "stamp.json"
#: These mean that an entry is absent, damaged or another user's. Other OSErrors may be temporary.
UNUSABLE = (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError)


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
