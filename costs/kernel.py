"""How numba kernels are compiled, and the type of the arrays that they take."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

from costs.scratch import scratch_folder

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Enough freedom to vectorise sums, while infinity and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile `function` on first use and cache it on disk. It does not check bounds.

    A kernel may call only kernels of its own file: numba's cache misses edits to any other.
    """
    options: dict[str, Any] = {"fastmath": _FAST_MATH, "error_model": "numpy", "nogil": True}
    with suppress(RuntimeError):  # numba can write neither beside the source nor in the home
        return cast(Function, numba.njit(cache=True, **options)(function))
    with suppress(OSError, RuntimeError):
        # Set for the whole process and its workers, since librosa's kernels would fail too.
        os.environ["NUMBA_CACHE_DIR"] = str(scratch_folder())
        numba.config.reload_config()
        return cast(Function, numba.njit(cache=True, **options)(function))
    return cast(Function, numba.njit(**options)(function))
