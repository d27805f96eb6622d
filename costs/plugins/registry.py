"""Plug-ins by name: built in, installed as entry points, or in a file."""

import ast
import hashlib
import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from costs.builtin import combined, occ_gmm, overlap, spectral
from costs.common.errors import SystemFault, UniselError, is_system_fault
from costs.join_cost import JoinCost
from costs.plugins.state import PlugIn, default_settings


@dataclass(frozen=True)
class Registry[Kind: PlugIn]:
    """The plug-ins of one kind."""

    noun: str  # for messages
    base: Any  # the abstract class that they extend
    entry_point_group: str
    built_in: dict[str, type[Kind]]

    def names(self) -> list[str]:
        """Return the built-in names, and then the installed ones. No plug-in is imported."""
        return list(dict.fromkeys([*self.built_in, *sorted(self._entry_points().names)]))

    def make(self, request: str | Kind) -> Kind:
        """Make the plug-in for "NAME" or "file.py:Class", followed by any ",setting=value".

        >>> JOIN_COSTS.make("occ-gmm,rejection=0.1").rejection
        0.1
        """
        if isinstance(request, self.base):
            return request
        if not isinstance(request, str):
            raise UniselError(
                f"a {self.noun} is a name or an instance of a {self.base.__name__}, not {request!r}"
            )
        name, *assignments = re.split(r",\s*(?=\w+\s*=)", request)
        kind = self.find(name)
        known, settings = default_settings(kind), {}
        for key, _, written in (assignment.partition("=") for assignment in assignments):
            if (key := key.strip()) not in known:
                others = ", ".join(known) or "none"
                raise UniselError(f"{name} has no setting {key!r}; it has {others}")
            settings[key] = _value(key, written.strip(), known[key])
        with blamed_on(name, self.noun):
            return kind(**settings)

    def find(self, name: str) -> type[Kind]:
        if name in self.built_in:
            return self.built_in[name]
        file, _, class_name = name.rpartition(":")
        if not file.endswith(".py") and name not in self.names():
            choices = f"{', '.join(self.names())} or FILE.py:CLASS"
            raise UniselError(f"there is no {self.noun} {name!r}; choose from {choices}")
        with blamed_on(name, self.noun):
            if file.endswith(".py"):
                kind = getattr(import_file(file, name, self.noun), class_name)
            else:
                kind = self._entry_points()[name].load()
            if not (isinstance(kind, type) and issubclass(kind, self.base)):
                raise TypeError(f"it is not a subclass of {self.base.__name__}")
        return kind

    def _entry_points(self) -> Any:
        from importlib.metadata import entry_points

        return entry_points(group=self.entry_point_group)


DEFAULT_JOIN_COST = "overlap"
JOIN_COSTS: Registry[JoinCost] = Registry(
    "join cost",
    JoinCost,
    "unisel.join_costs",
    {
        "overlap": overlap.Overlap,
        "euclidean": spectral.Euclidean,
        "mahalanobis": spectral.Mahalanobis,
        "kl": spectral.KullbackLeibler,
        "kl-lpc": spectral.KullbackLeiblerLpc,
        "itakura": spectral.Itakura,
        "average": combined.Average,
        "occ-gmm": occ_gmm.OccGmm,
        "occ-gmm-hard": occ_gmm.OccGmmHard,
        "occ-gmm-total": occ_gmm.OccGmmTotal,
        "none": spectral.NoSpectrum,
    },
)


@contextmanager
def blamed_on(name: str, noun: str = "join cost") -> Iterator[None]:
    """Turn whatever a plug-in's own code raises into a message that names it and the line."""
    try:
        yield
    except UniselError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and is_system_fault(error):
            raise SystemFault(f"cannot use the {noun} {name}: {error.strerror}") from error
        frames = traceback.extract_tb(error.__traceback__)
        ours = (str(Path(__file__).parents[2] / package) for package in ("costs", "synth"))
        plumbing = ("<", str(Path(inspect.__file__).parent / "importlib"), *ours)
        theirs = [frame for frame in frames if not frame.filename.startswith(plumbing)]
        where = f" ({theirs[0].filename}, line {theirs[0].lineno})" if theirs else ""
        cause = f"{type(error).__name__}: {error}"
        raise UniselError(f"the {noun} {name} failed: {cause}{where}") from error


def _value(key: str, written: str, default: object) -> object:
    """Read a setting as a Python literal, or else as text. A number must suit the default."""
    if isinstance(default, str):
        return written
    try:
        value = ast.literal_eval(written.capitalize() if isinstance(default, bool) else written)
    except ValueError, SyntaxError:
        value = written
    allowed = {bool: (bool, int), int: (int,), float: (int, float)}.get(type(default))
    if allowed and type(value) not in allowed:
        raise UniselError(f"the setting {key} takes a value such as {default}, not {written!r}")
    return value


def import_file(file: str, request: str, noun: str) -> object:
    """Run a user's Python file, and return its module. `request` and `noun` are for messages."""
    if not Path(file).is_file():
        raise UniselError(f"there is no file {file} for the {noun} {request}")
    path = Path(file).resolve()
    name = f"unisel_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    specification = importlib.util.spec_from_file_location(name, path)
    assert specification, "a .py file always has one"
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    sys.path.append(str(path.parent))  # for its own helpers, as a script would find them
    try:
        # From the source: Python's bytecode cache misses a quick edit that keeps the file's size.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:  # remove the last copy of the folder, since the file may have added to the path
        sys.path.pop(len(sys.path) - 1 - sys.path[::-1].index(str(path.parent)))
    return module
