"""Telling when a plug-in's code or settings have changed, so that its cached results are stale."""

import hashlib
import inspect
import io
import pickle
import sys
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from costs.plugins.state import PlugIn, settings


def fingerprint(plug_in: PlugIn) -> str | None:
    """Digest a plug-in's settings and source. Give None if it has no file, as in a notebook."""
    try:
        description = _Describer(buffer := io.BytesIO())
        description.dump(plug_in)
        digest = hashlib.sha256(buffer.getvalue())
        for path in sorted(set().union(*map(_source_files, description.modules))):
            digest.update(path.read_bytes())
    except pickle.PicklingError, AttributeError, KeyError, OSError, TypeError, ValueError:
        return None
    return digest.hexdigest()


class _Describer(pickle.Pickler):
    """Writes any settings as bytes, which are never read back, and notes whose code they use."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # no memo, so two equal objects give the same bytes as one used twice
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        """Say what to write for a value. pickle wants a callable too, and `str` is a dummy."""
        if isinstance(value, PlugIn):
            kinds = [kind for kind in type(value).__mro__ if issubclass(kind, PlugIn)]
            if any("<locals>" in kind.__qualname__ for kind in kinds):
                raise pickle.PicklingError("a class made in a function may depend on anything")
            self.modules |= {kind.__module__ for kind in kinds}
            return str, (type(value).__qualname__, settings(value))
        if isinstance(value, FunctionType):  # pickle would give only its name, if it has one
            self.modules.add(value.__module__)
            return str, (value.__code__, value.__defaults__, value.__kwdefaults__, _read_by(value))
        if isinstance(value, CodeType):
            return str, (value.co_qualname, value.co_code, value.co_consts, value.co_names)
        return NotImplemented


def _read_by(function: FunctionType) -> list[object]:
    """Return the outer variables that a function reads, such as that of a loop around it."""
    outer = inspect.getclosurevars(function)
    data = [v for v in outer.globals.values() if not (callable(v) or inspect.ismodule(v))]
    return [*data, *(v for v in outer.nonlocals.values() if not inspect.ismodule(v))]


def _source_files(module: str) -> set[Path]:
    """Return the files of a module's package. For a lone file, add those it imports beside it."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return set()
    has_file = getattr(sys.modules.get(package), "__file__", None)  # a namespace package has none
    top = Path(inspect.getfile(sys.modules[package if has_file else module]))
    if top.name == "__init__.py":
        return set(top.parent.rglob("*.py"))
    from modulefinder import ModuleFinder

    finder = ModuleFinder([str(top.parent)])
    finder.load_file(str(top))
    files = (getattr(found, "__file__", None) for found in finder.modules.values())
    return {Path(file) for file in files if file}
