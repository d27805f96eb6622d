"""The disk cache of compiled kernels. It takes the place of numba's own, for three reasons.

- numba freezes global constants and other kernels into a kernel's code, but watches only the
  kernel's own file for changes.
- It runs whatever it finds in a cached file, even after a power cut has zeroed a part.
- It first imports all that it could compile, which is a third of a new process's time.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from importlib import import_module
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps

_BEHIND_EVERY_KERNEL = ("__init__.py", "cache.py", "lanes_code.py")
_SEAL_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """Keeps a file for each set of argument types, in the folder that numba would use.

    A file starts with a seal: the checksum of its machine code and of all that went into that.
    So one comparison finds both a stale file and a damaged one.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._format: Any = CompileResultCacheImpl(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            stored = self._path(signature, context.codegen()).read_bytes()
            seal, code = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
            if seal == self._seal(signature, code):
                rtsys.initialize(context)  # the runtime that allocates arrays
                return self._format.rebuild(context, pickle.loads(code))
        import_module("costs.kernel.lanes_code")  # for the compiler, which comes next
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._format.check_cachable(compiled):
            code = dumps(self._format.reduce(compiled))
            # The seal makes a half-written file harmless, and a full disk only costs time.
            with suppress(OSError):
                path = self._path(signature, compiled.codegen)
                path.write_bytes(self._seal(signature, code) + code)

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = repr((signature, codegen.magic_tuple(), numba.config.BOUNDSCHECK))  # type: ignore[attr-defined]
        name = f"{self._format.filename_base}.{hashlib.sha256(variant.encode()).hexdigest()[:16]}"
        return Path(self._format.locator.get_cache_path(), f"{name}.nbc")

    def _seal(self, signature: Any, code: bytes) -> bytes:
        # The name of a named tuple's type does not tell the order of its fields.
        tuples = [getattr(kind, "instance_class", None) for kind in signature]
        ingredients = _ingredients((self._function, *tuples), seen=set())
        description = repr([numba.__version__, _our_compiler(), *ingredients])
        return hashlib.sha256(description.encode() + code).digest()


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """Yield plain values that describe what the compiler would make of a function or a constant."""
    if callable(value):
        value = getattr(value, "__wrapped__", value)  # another kernel's own function
    if isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen and value.__module__.partition(".")[0] not in ("numpy", "numba"):
            seen.add(value)
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            outer = _named_in(value.__code__, value.__globals__)
            yield from _ingredients((value.__code__, value.__defaults__, *closure, *outer), seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", ())
        for item in value:
            yield from _ingredients(item, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, type):
        members = list(value) if issubclass(value, Enum) else getattr(value, "_fields", ())
        yield value.__module__, value.__qualname__, members
    elif isinstance(value, Number | np.generic | np.dtype | str | bytes | Enum | None):
        yield value
    else:  # such as a function of `math`
        yield getattr(value, "__name__", None)


def _named_in(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    """Yield the globals that some code may read, as `name` or as `module.name`."""
    namespaces = [namespace]
    for space in namespaces:  # which grows with each module that is found
        for value in (space[name] for name in code.co_names if name in space):
            yield value
            if isinstance(value, ModuleType) and all(vars(value) is not s for s in namespaces):
                namespaces.append(vars(value))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _named_in(inner, namespace)


@cache
def _our_compiler() -> list[bytes]:
    files = (Path(__file__).with_name(name) for name in _BEHIND_EVERY_KERNEL)
    return [hashlib.sha256(file.read_bytes()).digest() for file in files]
