"""numba's disk cache of compiled kernels, made quicker to load, and aware of other files."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

_BEHIND_EVERY_KERNEL = [str(Path(__file__).with_name(n)) for n in ("kernel.py", "lanes_code.py")]


class QuickCache(FunctionCache):
    """numba's own first imports all that it could compile, and SciPy's linear algebra with that.

    That is a third of a new process's time. It also watches only the kernel's own file, where this
    one watches all the `sources`.
    """

    def __init__(self, function: Callable[..., Any], sources: set[str]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        others = sorted(sources - {function.__code__.co_filename}) + _BEHIND_EVERY_KERNEL
        index: Any = self._cache_file
        index._source_stamp = index._source_stamp, [*map(_checksum, others)]

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # the runtime that allocates arrays
        with self._guard_against_spurious_io_errors():
            if loaded := self._load_overload(signature, context):  # type: ignore[no-untyped-call]
                return loaded
        import_module("costs.lanes_code")  # for the compiler, which comes next
        return None


@cache
def _checksum(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes()).digest()
