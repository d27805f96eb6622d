"""Writing so that a failure leaves what was there before."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from costs.errors import SystemFault, UniselError
from costs.kernel import Array


@contextmanager
def os_errors_as(action: str) -> Iterator[None]:
    """Turn the system's refusal into a message that starts with `action`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SystemFault(f"{action}: {error.strerror or error}") from None


def require_folder_for(path: Path) -> None:
    """Fail before the slow work that a file will hold."""
    with os_errors_as(f"cannot write {path}"):
        if not path.parent.is_dir():
            raise UniselError(f"cannot write {path}: there is no folder {path.parent}")
        if path.is_dir():
            raise UniselError(f"cannot write {path}: it is a folder")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` if the block succeeds."""
    with os_errors_as(f"cannot write {path}"):
        destination = Path(os.path.realpath(path))  # write through a link
        draft = _beside(destination)
        try:
            if destination.exists():
                destination.open("ab").close()  # a rename would ignore its being read-only
                draft.touch()
                shutil.copymode(destination, draft)
            yield draft
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a folder to fill, which takes the place of `path` if the block succeeds."""
    with os_errors_as(f"cannot write {path}"):
        destination = Path(os.path.realpath(path))
        draft, old = _beside(destination), _beside(destination)
        draft.mkdir(parents=True)
        try:
            yield draft
            if destination.exists():
                destination.rename(old)
            draft.rename(destination)
        finally:
            if old.exists() and not destination.exists():
                old.rename(destination)
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", np.asarray(array, order="C"), allow_pickle=False)


def map_array(path: Path) -> Array:
    """Memory-map a .npy file, read-only."""
    # numpy's memmap subclass makes every slice several times slower than a plain array's.
    return np.asarray(np.lib.format.open_memmap(path, mode="r"))


def sizes_and_dates(paths: list[Path]) -> str:
    """Return text that changes when any of the files does."""
    return str([(path.name, (s := path.stat()).st_size, s.st_mtime_ns) for path in sorted(paths)])


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _beside(path: Path) -> Path:
    return path.parent / f".{path.name[:40]}.{uuid.uuid4().hex[:8]}.part"
