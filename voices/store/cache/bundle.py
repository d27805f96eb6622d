"""Many arrays in one file, since each file that is memory-mapped holds a descriptor open.

The file is a run of .npy records: first the names, and then an array for each.
"""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from costs.common.arrays import Array

_ALIGNMENT = 64  # bytes; a record starts at a multiple, and numpy pads its header to one


def save_bundle(path: Path, arrays: Mapping[str, Array]) -> None:
    with path.open("wb") as file:
        for array in (np.array(list(arrays), str), *arrays.values()):
            file.write(bytes(-file.tell() % _ALIGNMENT))
            npy.write_array(file, np.asarray(array, order="C"), (2, 0), allow_pickle=False)


def map_bundle(path: Path) -> dict[str, Array]:
    """Return read-only arrays that share one memory map. A damaged file raises ValueError."""
    with path.open("rb") as file:
        mapped = np.memmap(file, mode="r")
        file.seek(0)

        def next_array() -> Array:
            file.seek(-file.tell() % _ALIGNMENT, 1)
            npy.read_magic(file)
            shape, _, dtype = npy.read_array_header_2_0(file)
            array = np.frombuffer(mapped, dtype, math.prod(shape), file.tell())
            file.seek(array.nbytes, 1)
            return array.reshape(shape)

        return {name: next_array() for name in next_array().tolist()}
