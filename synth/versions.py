"""Noticing that a voice or a conversion has been made again while a program runs."""

from collections.abc import Hashable
from pathlib import Path

from costs.common.files import os_errors_as
from voices.store.manifest import MANIFEST


def version_of(path: Path) -> Hashable:
    """Return a value that changes when a voice's folder or a conversion's file is replaced."""
    with os_errors_as(f"cannot read {path}"):
        file = path / MANIFEST if path.is_dir() else path
        if not file.exists():  # it has been removed, or is the built-in voice, which has none
            return None
        status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
