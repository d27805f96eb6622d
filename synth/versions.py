"""Noticing that a voice or a conversion has been made again while a program runs."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path

from costs.common.errors import SystemFault, UniselError
from costs.common.files import os_errors_as
from voices.store.manifest import MANIFEST

_MOST_REMEMBERED = 1024


def version_of(path: Path) -> Hashable:
    """Return a value that changes when a voice's folder or a conversion's file is replaced."""
    with os_errors_as(f"cannot read {path}"):
        file = path / MANIFEST if path.is_dir() else path
        if not file.exists():  # it has been removed, or is a built-in voice, which has none
            return None
        status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def remembered[Fact](read: Callable[[Path], Fact]) -> Callable[[Path], Fact | None]:
    """Read each version of a file once. A damaged one gives None, so that others can be listed."""

    @lru_cache(_MOST_REMEMBERED)
    def read_version(path: Path, _version: Hashable) -> Fact | None:
        try:
            return read(path)
        except SystemFault:  # which may pass, and so is not remembered
            raise
        except UniselError:
            return None

    return lambda path: read_version(path, version_of(path))
