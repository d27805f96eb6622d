"""Drafts: the hidden files and folders in which output is made before it takes its place.

A writer holds a lock beside its draft. The system lets go of the lock when the process ends, even
if it is killed. So a draft whose lock is free was abandoned, and the next writer there deletes it.
The lock's name is the proof that unisel made a draft. Without one, nothing is touched.
"""

import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_DRAFT, _LOCK, _REPLACED = ".part", ".unisel-lock", ".old"
_LOCK_NAME = re.compile(rf"(?s)\..+\.[0-9a-f]{{8}}\{_LOCK}")
_LONGEST_NAME = 40  # characters of the destination's name that go into a draft's name
# Listing a folder before every write would take quadratic time. So after each sweep, one write
# goes without a sweep for every this many files in the folder.
_ENTRIES_FOR_A_WRITE = 100
_writes_until_sweep: dict[Path, int] = {}


@contextmanager
def drafting(destination: Path) -> Iterator[Path]:
    """Yield a free name beside `destination`. Anything left under that name is then deleted."""
    _sweep(destination.parent)
    while True:
        name = f".{destination.name[:_LONGEST_NAME]}.{uuid.uuid4().hex[:8]}{_DRAFT}"
        draft = destination.parent / name
        with draft.with_suffix(_LOCK).open("xb") as lock:
            # Another process's sweep may come between making the lock and taking it.
            if not _take(lock) or not draft.with_suffix(_LOCK).exists():
                continue
            try:
                yield draft
            finally:
                _discard(draft, lock)
            return


def put_folder_in_place(draft: Path, destination: Path) -> None:
    """Replace a folder by two renames. After a crash between them, `_discard` undoes the first."""
    if destination.exists():
        (aside := draft.with_suffix(_REPLACED)).mkdir()
        destination.rename(aside / destination.name)
    draft.rename(destination)


def is_draft(path: Path) -> bool:
    return path.suffix == _DRAFT and path.with_suffix(_LOCK).exists()


def _sweep(folder: Path) -> None:
    """Delete the abandoned drafts in a folder."""
    if (writes := _writes_until_sweep.pop(folder, 0)) > 0:
        _writes_until_sweep[folder] = writes - 1
        return
    names = []
    with suppress(OSError):  # a folder may allow writing but not listing
        names = os.listdir(folder)  # noqa: PTH208 (paths are slow to make)
    if len(names) >= _ENTRIES_FOR_A_WRITE:
        _writes_until_sweep[folder] = len(names) // _ENTRIES_FOR_A_WRITE
    for lock_path in (folder / name for name in names if _LOCK_NAME.fullmatch(name)):
        if lock_path.is_symlink():
            continue
        with suppress(OSError), lock_path.open("r+b") as lock:
            _take_over(lock)
            _discard(lock_path.with_suffix(_DRAFT), lock)


def _discard(draft: Path, lock: IO[bytes]) -> None:
    """Delete a draft and its lock. If it never replaced the folder it set aside, restore that."""
    aside = draft.with_suffix(_REPLACED)
    if aside.is_dir() and not aside.is_symlink():
        for old in aside.iterdir() if draft.exists() else ():
            if not os.path.lexists(draft.parent / old.name):
                old.rename(draft.parent / old.name)
        shutil.rmtree(aside, ignore_errors=True)
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)
    if sys.platform == "win32":
        lock.close()
    if not (draft.exists() or aside.exists()):  # otherwise the lock stays, for a later sweep
        draft.with_suffix(_LOCK).unlink(missing_ok=True)


def _take(lock: IO[bytes]) -> bool:
    """Take a new lock, unless a sweep has it. On Windows, to have it open is enough."""
    if sys.platform != "win32":
        try:
            _take_over(lock)
        except OSError as error:  # a file system without locks can still be written to
            return not isinstance(error, BlockingIOError)
    return True


def _take_over(lock: IO[bytes]) -> None:
    """Take a lock, or raise `OSError` if a living process has it."""
    if sys.platform == "win32":
        lock.close()
        Path(lock.name).unlink()  # which Windows refuses while another has the file open
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
