"""Compiling the kernels on another core, while the built-in voice is first unpacked.

Each takes about ten seconds. numba compiles a kernel only when it is called, and so a second
process speaks with a scrap of the voice. What it compiles reaches this one through numba's cache.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from costs.audio import to_pcm
from synth.selection.weights import Weights
from voices import cache
from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDER, packed_model
from voices.store.derive import analyse, derive_voice

_RECORDINGS = 8
# The child must find this copy of unisel, and nothing in the user's working folder.
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import speak_once; speak_once()"


@contextmanager
def compiling_meanwhile(folder: Path) -> Iterator[None]:
    """Surround the opening of a voice. The block ends when the kernels are ready."""
    if folder != BUILT_IN_FOLDER or os.cpu_count() == 1 or packed.is_unpacked(folder):
        yield
        return
    # If it fails, the kernels are compiled here instead, and any fault shows then.
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-c", _CHILD, *map(str, sys.path)]
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as child:
        try:
            yield
        except BaseException:
            child.kill()
            raise


def speak_once() -> None:
    from synth.synthesizer import Synthesizer

    inventory, part = packed.built_in_inventory(), packed.parts(BUILT_IN_FOLDER)[-1]
    recordings, rate = packed.read_part(part)
    analyses = (analyse(recording, rate, inventory) for recording in recordings[:_RECORDINGS])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        derive_voice(
            folder, analyses, rate, inventory, model=packed_model(BUILT_IN_FOLDER, inventory)
        )
        to_pcm(Synthesizer(folder, weights=Weights(mending=0)).synthesize("Ready.").audio)
        cache.evict_derived_from(folder)
