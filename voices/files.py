"""Reading users' text, and writing so that a failure leaves what was there before."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from costs.errors import UniselError
from costs.kernel import Array


def read_text(path: Path, encoding: str | None = None) -> str:
    with explained(f"cannot read {path}"):
        return decode(path.read_bytes(), str(path), encoding)


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """Decode UTF-8 or `encoding`, drop a byte-order mark, and make every line end a newline."""
    cure = "save it as UTF-8, or name its encoding, such as --encoding cp1252 or utf-16"
    fault = f"{source} is not {encoding or 'UTF-8'} text"
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise UniselError(f"there is no encoding {encoding!r}; try cp1252 or utf-16") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UniselError(f"{fault} (line {line}): {cure}") from None
    if "\0" in text:
        raise UniselError(f"{fault} (it has zero bytes): {cure}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn the system's refusal into a message that starts with `action`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UniselError(f"{action}: {error.strerror or error}") from None


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` if the block succeeds."""
    with explained(f"cannot write {path}"):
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
    with explained(f"cannot write {path}"):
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
