"""Loading a cache entry, which is first made if it is absent, stale or damaged."""

import atexit
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError
from costs.common.files import is_writable, new_folder, os_errors_as
from voices.store.cache import eviction
from voices.store.cache.bundle import map_bundle, save_bundle
from voices.store.cache.entries import (
    STAMP,
    UNUSABLE,
    cache_folder,
    entry_name,
    is_fresh,
    write_stamp,
)

log = logging.getLogger("unisel")

Loaded = TypeVar("Loaded")
_ARRAYS = "arrays.bin"


def cached(
    source: Path, name: str, key: str, fill: Callable[[Path], None], load: Callable[[Path], Loaded]
) -> Loaded:
    """Load the folder `name` that is derived from `source`, calling `fill` if it must be made.

    An entry is stale when its `key` differs, or when its source is gone. Of several processes
    that need the same entry, one makes it and the others wait. `load` never returns None.
    """

    def make(entry: Path) -> Loaded:
        from filelock import FileLock

        most_bytes = eviction.ceiling()
        with FileLock(entry.with_suffix(".lock")):
            if (loaded := _load_if_fresh(entry, key, load)) is not None:
                return loaded  # another process made it while this one waited
            eviction.evict_orphans()
            for abandoned in entry.parent.glob(f".{entry.name}.*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            with new_folder(entry) as draft:
                fill(draft)
                write_stamp(draft, source, name, key)
            loaded = load(entry)
            eviction.evict_least_used(most_bytes, spared={entry.name, source.name})
            return loaded

    with _reporting_errors():
        entry = cache_folder() / entry_name(source, name)
        if (loaded := _load_if_fresh(entry, key, load)) is None:
            entry = _writable_folder() / entry.name
            loaded = make(entry)
    # Record the use. The source may be an entry too, as the unpacked built-in voice is.
    for used in (entry, entry.parent / source.name):
        with suppress(OSError):
            os.utime(used / STAMP)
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
    return os.path.isdir(cache_folder() / entry_name(source, name))  # noqa: PTH112 (never raises)


def loose_folder(source: Path, name: str) -> Path:
    """Return an entry to which the caller adds files one by one, and whose files it must check."""
    with _reporting_errors():
        entry = _writable_folder() / entry_name(source, name)
        entry.mkdir(exist_ok=True)
        write_stamp(entry, source, name)
    return entry


def _load_if_fresh(entry: Path, key: str, load: Callable[[Path], Loaded]) -> Loaded | None:
    try:
        if is_fresh(entry, key):
            loaded = load(entry)
            if is_fresh(entry, key):  # another process may have replaced it meanwhile
                return loaded
    except SystemFault:
        raise
    except (*UNUSABLE, ValueError, UniselError):
        pass
    return None


def _writable_folder() -> Path:
    return cache_folder() if is_writable(cache_folder()) else _stand_in_for(cache_folder())


@cache
def _stand_in_for(folder: Path) -> Path:
    """Return a temporary folder that lasts as long as this process, as for a read-only home."""
    stand_in = Path(tempfile.mkdtemp(prefix="unisel-"))
    atexit.register(shutil.rmtree, stand_in, ignore_errors=True)
    log.warning(
        "cannot write the cache in %s, so each run will do this work again:"
        " set XDG_CACHE_HOME to a folder that can be written",
        folder,
    )
    return stand_in


def _reporting_errors() -> AbstractContextManager[None]:
    return os_errors_as(f"cannot use the cache in {cache_folder()} (XDG_CACHE_HOME moves it)")
