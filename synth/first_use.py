"""Compiling the kernels on another core, while the built-in voice is first unpacked.

Each takes several seconds. numba compiles a kernel only when it is called, and so a second
process speaks with a tiny voice of noise. What it compiles reaches this one through numba's cache.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from costs.audio.samples import to_pcm
from synth.selection.weights import Weights
from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDER, packed_model
from voices.store.cache.eviction import evict_derived_from
from voices.store.derive import Analysis, derive_voice
from voices.store.recording import Recording
from voices.store.units import HALVES, MEASURES, MeasuredUnits

_RECORDINGS = 8
# The child must find this copy of unisel, and nothing in the user's working folder.
# It never looks for garbage, which at its exit alone would take half a second.
_CHILD = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:];"
    f"from {__name__} import speak_once; speak_once(); gc.freeze()"
)


@contextmanager
def compiling_meanwhile(folder: Path) -> Iterator[None]:
    """Surround the opening of a voice. The block ends when the kernels are ready."""
    is_first_use = folder == BUILT_IN_FOLDER and not packed.is_unpacked(folder)
    if not (is_first_use and (child := _start_compiling())):
        yield
        return
    with child:
        try:
            yield
        except BaseException:
            child.kill()
            raise


def _start_compiling() -> "subprocess.Popen[bytes] | None":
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


def speak_once() -> None:
    from synth.synthesizer import Synthesizer

    inventory, rate = packed.built_in_inventory(), packed.summary(BUILT_IN_FOLDER).sample_rate
    alignments = packed.read_alignments(packed.parts(BUILT_IN_FOLDER)[-1])[:_RECORDINGS]
    analyses = (_of_noise(fields) for fields in alignments)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        derive_voice(
            folder, analyses, rate, inventory, model=packed_model(BUILT_IN_FOLDER, inventory)
        )
        to_pcm(Synthesizer(folder, weights=Weights(mending=0)).synthesize("Ready.").audio)
        evict_derived_from(folder)


def _of_noise(alignment: dict[str, Any]) -> Analysis:
    """Only the arrays' types matter to the compiler, so nothing is decoded or measured."""
    random, ends = np.random.default_rng(0), np.array(alignment["ends"])
    recording = Recording.from_json(alignment, random.integers(-99, 99, ends[-1], np.int16))
    measures = random.random((HALVES * len(ends), len(MEASURES)), np.float32)
    f0 = np.full(1, 200, np.float32)
    halves = np.column_stack([(np.append(0, ends[:-1]) + ends) // 2, ends]).ravel()
    return Analysis(recording, MeasuredUnits(halves, measures, f0))
