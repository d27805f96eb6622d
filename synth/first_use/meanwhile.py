"""Compiling the kernels on another core, while a built-in voice is first unpacked.

Each takes several seconds. numba compiles a kernel only when it is called, and so a second
process runs a rehearsal. What it compiles reaches this one through the kernels' cache.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDERS

# The child must find this copy of unisel, and nothing in the user's working folder.
# Its garbage collector is off, since a collection at its exit would take half a second.
_CHILD = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:];"
    "from synth.first_use.rehearsal import speak_once; speak_once(); gc.freeze()"
)


@contextmanager
def compiling_meanwhile(folder: Path) -> Iterator[None]:
    """Surround the opening of a voice. The block ends when the kernels are ready."""
    is_first_use = folder in BUILT_IN_FOLDERS and not packed.is_unpacked(folder)
    if not (is_first_use and (child := _start_compiling())):
        yield
        return
    with child:
        try:
            yield
        except BaseException:
            child.kill()
            raise


def _start_compiling() -> subprocess.Popen[bytes] | None:
    """If this fails, the kernels are compiled when they are called, and any fault shows then."""
    # In a frozen app, or in a program that embeds Python, the executable is that program.
    is_python = re.fullmatch(r"python[\d.]*[tw]?(\.exe)?", Path(sys.executable or "").name, re.I)
    if not is_python or getattr(sys, "frozen", False) or os.cpu_count() == 1:
        return None
    command, quiet = [sys.executable, "-c", _CHILD, *map(str, sys.path)], subprocess.DEVNULL
    try:
        return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    except OSError:
        return None
