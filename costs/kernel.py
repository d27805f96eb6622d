"""How numba kernels are compiled, and the type of the arrays that they take."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from importlib import import_module
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from costs.scratch import scratch_folder

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Enough freedom to vectorise sums, while infinity and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile `function` on first use and cache it on disk. It does not check bounds.

    It may use `costs.lanes`, and call any kernel that its file defines or imports by name.
    """
    return cast(Function, update_wrapper(_Kernel(function, makes_arrays=True), function))


def bare_kernel(function: Function) -> Function:
    """A `kernel` that makes no array, and calls only other bare ones.

    So numba need not count the references to its arrays, which is slow in a loop.
    """
    return cast(Function, update_wrapper(_Kernel(function, makes_arrays=False), function))


@cache
def find_cache_folder() -> None:
    """Call this before importing a library with kernels, which fails if they cannot be cached."""
    _handed_to_numba(kernel)  # any function of this package will do


class _Kernel:
    """Stands in for numba's function, so that a command that runs no kernel imports no numba."""

    def __init__(self, function: Callable[..., Any], *, makes_arrays: bool) -> None:
        self._function, self._makes_arrays = function, makes_arrays

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._compiled(*arguments, **named)

    def __reduce__(self) -> str:
        return self._function.__qualname__  # pickled by name, as a function is

    @cached_property
    def _compiled(self) -> Any:
        return _handed_to_numba(self._function, _nrt=self._makes_arrays)

    @cached_property
    def _inner(self) -> Any:
        """For other kernels to call. It is stored with them, and needs no way in from Python."""
        return _jitted(self._function, _nrt=self._makes_arrays, no_cpython_wrapper=True)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when one kernel calls another."""
        return self._inner._numba_type_


def _sources(function: Callable[..., Any]) -> set[str]:
    """Return the files that a kernel is compiled from."""
    files = {function.__code__.co_filename}
    for name in function.__code__.co_names:
        if isinstance(callee := function.__globals__.get(name), _Kernel):
            files |= _sources(callee._function) if callee._function is not function else set()
    return files


def _jitted(function: Callable[..., Any], **options: Any) -> Any:
    import numba

    options["no_cfunc_wrapper"] = True  # no kernel is called from C, and this compiles sooner
    return numba.njit(fastmath=_FAST_MATH, error_model="numpy", nogil=True, **options)(function)


def _handed_to_numba(function: Callable[..., Any], **options: Any) -> Any:
    import numba

    from costs.kernel_cache import QuickCache

    compiled, sources = _jitted(function, **options), _sources(function)
    with suppress(RuntimeError):  # numba can write neither beside the source nor in the home
        compiled._cache = QuickCache(function, sources)
        return compiled
    with suppress(OSError, RuntimeError):
        # Set for the whole process and its workers, since librosa's kernels would fail too.
        os.environ["NUMBA_CACHE_DIR"] = str(scratch_folder())
        numba.config.reload_config()
        compiled._cache = QuickCache(function, sources)
    import_module("costs.lanes_code")  # which QuickCache would do, but there may be none
    return compiled
