"""A stand-in for the folders that cannot be written, as in a container with a read-only home."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from costs.common.errors import is_system_fault


@cache
def scratch_folder() -> Path:
    """Return a temporary folder that lasts as long as this process, or raise OSError."""
    folder = tempfile.mkdtemp(prefix="unisel-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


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
