"""Loading a cache entry, which is first made if it is absent, stale or damaged."""

import atexit
import hashlib
import json
import math
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError, log
from costs.common.files import digest, is_writable, new_file, new_folder, os_errors_as
from voices.store.cache import entries
from voices.store.cache.entries import cache_folder, entry_name

_ARRAYS = "arrays.bin"
_ALIGNMENT = 64  # bytes; a record starts at a multiple, and numpy pads its header to one


def cached[Loaded](
    source: Path, name: str, key: str, fill: Callable[[Path], None], load: Callable[[Path], Loaded]
) -> Loaded:
    """Load the folder `name` that is derived from `source`, calling `fill` if it must be made.

    An entry is stale when its `key` differs, or when its source is gone. Of several processes
    that need the same entry, one makes it and the others wait. `load` never returns None.
    """

    def make(entry: Path) -> Loaded:
        from filelock import FileLock

        most_bytes = entries.ceiling()
        with FileLock(entry.with_suffix(".lock")):
            if (loaded := _load_if_fresh(entry, key, load)) is not None:
                return loaded  # another process made it while this one waited
            entries.evict_orphans()
            for abandoned in entry.parent.glob(f".{entry.name}.*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            with new_folder(entry) as draft:
                fill(draft)
                entries.write_stamp(draft, source, name, key)
            loaded = load(entry)
            entries.evict_least_used(most_bytes, spared={entry.name, source.name})
            return loaded

    with _reporting_errors():
        entry = cache_folder() / entry_name(source, name)
        if (loaded := _load_if_fresh(entry, key, load)) is None:
            entry = _writable_folder() / entry.name
            loaded = make(entry)
    # Record the use. The source may be an entry too, as an unpacked built-in voice is.
    for used in (entry, entry.parent / source.name):
        with suppress(OSError):
            os.utime(used / entries.STAMP)
    return loaded


def cached_arrays(
    source: Path, name: str, key: str, make: Callable[[], Mapping[str, Array]]
) -> dict[str, Array]:
    """Like `cached`, for arrays, which come back memory-mapped."""
    return cached(
        source,
        name,
        key,
        fill=lambda draft: _save_bundle(draft / _ARRAYS, make()),
        load=lambda entry: _map_bundle(entry / _ARRAYS),
    )


def has_entry(source: Path, name: str) -> bool:
    return os.path.isdir(cache_folder() / entry_name(source, name))  # noqa: PTH112 (never raises)


def loose_folder(source: Path, name: str) -> Path:
    """Return an entry to which the caller adds files one by one, and whose files it must check."""
    with _reporting_errors():
        entry = _writable_folder() / entry_name(source, name)
        entry.mkdir(exist_ok=True)
        entries.write_stamp(entry, source, name)
    return entry


def _load_if_fresh[Loaded](entry: Path, key: str, load: Callable[[Path], Loaded]) -> Loaded | None:
    try:
        if entries.is_fresh(entry, key):
            loaded = load(entry)
            if entries.is_fresh(entry, key):  # another process may have replaced it meanwhile
                return loaded
    except SystemFault:
        raise
    except (*entries.UNUSABLE, ValueError, UniselError):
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


def _save_bundle(path: Path, arrays: Mapping[str, Array]) -> None:
    """Put many arrays in one file, since each file that is memory-mapped holds a descriptor open.

    The file is a run of .npy records: first the names, and then an array for each.
    """
    with path.open("wb") as file:
        for array in (np.array(list(arrays), str), *arrays.values()):
            file.write(bytes(-file.tell() % _ALIGNMENT))
            npy.write_array(file, np.asarray(array, order="C"), (2, 0), allow_pickle=False)


def _map_bundle(path: Path) -> dict[str, Array]:
    """Return read-only arrays that share one memory map. A damaged file raises ValueError."""
    with path.open("rb") as file:
        mapped = np.memmap(file, mode="r")
        file.seek(0)

        def next_array() -> Array:
            file.seek(-file.tell() % _ALIGNMENT, 1)
            npy.read_magic(file)
            shape, _, dtype = npy.read_array_header_2_0(file)
            array = np.frombuffer(mapped, dtype, math.prod(shape), file.tell())
            file.seek(array.nbytes, 1)
            return array.reshape(shape)

        return {name: next_array() for name in next_array().tolist()}


def cached_rows(path: Path, audio: Array, key: str, work: Callable[[], Sequence[Any]]) -> list[Any]:
    """Return the rows that `work` gives, or that it gave before for the same audio and key."""
    key = digest(key) + hashlib.sha256(audio.tobytes()).hexdigest()
    with suppress(OSError, ValueError):
        # The first line is a digest of the key and the rows. A stale or damaged file fails it.
        seal, _, text = path.read_text(encoding="utf-8").partition("\n")
        if seal == digest(key + text):
            return json.loads(text)
    text = json.dumps(work())
    with suppress(UniselError), new_file(path) as draft:  # the cache may have been cleared
        draft.write_text(f"{digest(key + text)}\n{text}", encoding="utf-8")
    return json.loads(text)
