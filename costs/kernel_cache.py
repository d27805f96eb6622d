"""Loading compiled kernels from numba's disk cache without loading its compiler."""

from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys


class QuickCache(FunctionCache):
    """numba's own first imports all that it could compile, and SciPy's linear algebra with that.

    That is a third of a new process's time. A kernel that is not in the cache imports it anyway.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # the runtime that allocates arrays
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)  # type: ignore[no-untyped-call]
