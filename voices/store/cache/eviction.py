"""Deleting cache entries: those whose source is gone, and the least recently used."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from costs.common.errors import UniselError
from costs.common.files import os_errors_as
from voices.store.cache.entries import cache_folder, entries, read_stamp

_CEILING_VARIABLE = "UNISEL_CACHE_GB"
_USUAL_CEILING_GB = 2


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
