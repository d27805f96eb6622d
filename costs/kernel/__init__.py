"""Kernels: the inner loops, written in Python and compiled by numba.

This file uses three of numba's private names: `_nrt`, `_cache` and `_numba_type_`. The cache and
the lanes' code use parts of `numba.core`. So pyproject.toml allows only the tested versions.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from importlib import import_module
from typing import Any, cast

from costs.common.arrays import Array

__all__ = ["Array", "bare_kernel", "kernel"]  # plug-ins import `Array` from here

# Enough freedom to vectorise sums, while infinity and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use and cache it on disk. It does not check bounds.

    It may use `costs.kernel.lanes`, and call other kernels.
    """
    return cast(Function, update_wrapper(_Kernel(function, makes_arrays=True), function))


def bare_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` that makes no array, and calls only other bare ones.

    So numba need not count the references to its arrays, which is slow in a loop.
    """
    return cast(Function, update_wrapper(_Kernel(function, makes_arrays=False), function))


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
        from costs.kernel.cache import KernelCache

        compiled = _jitted(self._function, _nrt=self._makes_arrays)
        with suppress(RuntimeError):  # numba has no folder to write in, so each run must compile
            compiled._cache = KernelCache(self._function)
            return compiled
        import_module("costs.kernel.lanes_code")  # as the cache does before it lets numba compile
        return compiled

    @cached_property
    def _inner(self) -> Any:
        """For other kernels to call. It is stored with them, and needs no way in from Python."""
        options = {"no_cpython_wrapper": True, "forceinline": True}  # so a small helper is free
        return _jitted(self._function, _nrt=self._makes_arrays, **options)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when compiled code calls a kernel."""
        import numba

        import_module("costs.kernel.lanes_code")
        return numba.typeof(self._inner)


def _jitted(function: Callable[..., Any], **options: Any) -> Any:
    import numba

    options["no_cfunc_wrapper"] = True  # no kernel is called from C, and this compiles sooner
    return numba.njit(fastmath=_FAST_MATH, error_model="numpy", nogil=True, **options)(function)
