"""How numba kernels are compiled, and the type of the arrays that they take."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from typing import Any, TypeVar, cast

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
    return cast(Function, update_wrapper(_Kernel(function), function))


@cache
def find_cache_folder() -> None:
    """Call this before importing a library with kernels, which fails if they cannot be cached."""
    _handed_to_numba(kernel)  # any function of this package will do


class _Kernel:
    """Stands in for numba's function, so that a command that runs no kernel imports no numba."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._compiled(*arguments, **named)

    def __reduce__(self) -> str:
        return self._function.__qualname__  # pickled by name, as a function is

    @cached_property
    def _compiled(self) -> Any:
        return _handed_to_numba(self._function)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when one kernel calls another."""
        return self._compiled._numba_type_


def _handed_to_numba(function: Callable[..., Any]) -> Any:
    import numba

    from costs.kernel_cache import QuickCache

    options: dict[str, Any] = {"fastmath": _FAST_MATH, "error_model": "numpy", "nogil": True}
    options["no_cfunc_wrapper"] = True  # no kernel is called from C, and this compiles sooner
    disk_cache: Any = QuickCache
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # numba can write neither beside the source nor in the home
        compiled._cache = disk_cache(function)
        return compiled
    with suppress(OSError, RuntimeError):
        # Set for the whole process and its workers, since librosa's kernels would fail too.
        os.environ["NUMBA_CACHE_DIR"] = str(scratch_folder())
        numba.config.reload_config()
        compiled._cache = disk_cache(function)
    return compiled
