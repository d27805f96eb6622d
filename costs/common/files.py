"""Files: writing so that a failure leaves what was there before, and noticing changes."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.drafts import drafting, is_draft, put_folder_in_place
from costs.common.errors import SystemFault, UniselError, is_system_fault

PathLike = str | os.PathLike[str]
# A folder with all the files of either set is a voice, stored or packed. One file could be chance.
_VOICE_SIGNS = (("voice.json", "alignments.jsonl"), ("summary.json", "model.npz", "00.opus"))


@contextmanager
def os_errors_as(action: str) -> Iterator[None]:
    """Turn an `OSError` into a message that starts with `action`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SystemFault(f"{action}: {error.strerror or error}") from None


def require_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Check before any work that a command's outputs can be written, and will destroy nothing.

    An output must not be an input, another output or a file in a voice, even through a link.
    """
    read = {_identity(path): path for path in inputs if os.path.isfile(path)}  # noqa: PTH113
    written: dict[Hashable, Path] = {}
    for path in outputs:
        require_folder_for(path)
        if (identity := _identity(path)) in read:
            alias = "" if read[identity] == path else f" ({read[identity]})"
            raise UniselError(
                f"{path} is an input{alias}, and so is not written over: choose another name"
            )
        if identity in written:
            raise UniselError(f"{written[identity]} and {path} are one file: choose another name")
        written[identity] = path


def require_folder_for(path: Path) -> None:
    """Check that a file can go at this path, before the slow work of making it."""
    with os_errors_as(f"cannot write {path}"):
        if not path.parent.is_dir():
            raise UniselError(f"cannot write {path}: there is no folder {path.parent}")
        if path.is_dir():
            raise UniselError(f"cannot write {path}: it is a folder")
        require_outside_voices(path)


def require_outside_voices(path: Path) -> None:
    """Refuse a path inside a voice. A voice is only ever replaced whole."""
    folder = os.path.realpath(path)
    # Strings and not paths, since this runs for every file that is written.
    while folder != (folder := os.path.dirname(folder)):  # noqa: PTH120
        if any(all(os.path.lexists(f"{folder}/{n}") for n in names) for names in _VOICE_SIGNS):
            raise UniselError(
                f"cannot write {path}: it is inside the voice {folder}; choose another folder"
            )


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` if the block succeeds."""
    with os_errors_as(f"cannot write {path}"):
        if is_draft(path.parent):  # the whole folder is thrown away on a failure
            yield path
            return
        require_outside_voices(path)
        destination = Path(os.path.realpath(path))  # write through a link
        with drafting(destination) as draft:
            if destination.exists():
                destination.open("ab").close()  # fails if it is read-only; a rename would not
                draft.touch()
                shutil.copymode(destination, draft)
            yield draft
            draft.replace(destination)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a folder to fill, which takes the place of `path` if the block succeeds."""
    with os_errors_as(f"cannot write {path}"):
        require_outside_voices(path)
        destination = Path(os.path.realpath(path))
        destination.parent.mkdir(parents=True, exist_ok=True)
        with drafting(destination) as draft:
            draft.mkdir()
            yield draft
            _flush_to_disk(draft)
            put_folder_in_place(draft, destination)


def _flush_to_disk(folder: Path) -> None:
    """Otherwise a power cut could leave files of the right size and date, but full of zeros."""
    for path in folder.iterdir():
        if path.is_file() and not path.is_symlink() and os.access(path, os.W_OK):
            with path.open("r+b") as file:  # Windows flushes only what is open for writing
                os.fsync(file)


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


def digest(text: str) -> str:
    """Return a short hash that can serve as a file's name. Stored files hold it, so it is fixed."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def _identity(path: Path) -> Hashable:
    """Return what all the names of one file share, whether or not it exists yet."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def is_writable(folder: Path) -> bool:
    """Make the folder if need be, and try to write in it. A full disk, say, raises `OSError`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        if is_system_fault(error):
            raise
        return False
    return True
