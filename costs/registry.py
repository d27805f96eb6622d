"""Join costs by name: built in, installed as entry points, or in a file."""

import ast
import hashlib
import importlib.util
import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from costs.builtin.combined import Average
from costs.builtin.occ_gmm import OccGmm, OccGmmHard, OccGmmTotal
from costs.builtin.spectral import (
    Euclidean,
    Itakura,
    KullbackLeibler,
    KullbackLeiblerLpc,
    Mahalanobis,
)
from costs.errors import UniselError
from costs.join_cost import JoinCost
from costs.state import default_settings

ENTRY_POINT_GROUP = "unisel.join_costs"
DEFAULT_JOIN_COST = "euclidean"
BUILT_IN_COSTS: dict[str, type[JoinCost]] = {
    "euclidean": Euclidean,
    "mahalanobis": Mahalanobis,
    "kl": KullbackLeibler,
    "kl-lpc": KullbackLeiblerLpc,
    "itakura": Itakura,
    "average": Average,
    "occ-gmm": OccGmm,
    "occ-gmm-hard": OccGmmHard,
    "occ-gmm-total": OccGmmTotal,
}


def join_cost_names() -> list[str]:
    """Return the built-in names, and then the installed ones. No plug-in is imported."""
    return list(dict.fromkeys([*BUILT_IN_COSTS, *sorted(_entry_points().names)]))


def make_join_cost(request: str) -> JoinCost:
    """Make the cost for "NAME" or "file.py:Class", followed by any ",setting=value"."""
    name, *assignments = re.split(r",\s*(?=\w+\s*=)", request)
    kind = join_cost_class(name)
    known = default_settings(kind)
    settings = {}
    for key, _, written in (assignment.partition("=") for assignment in assignments):
        if (key := key.strip()) not in known:
            raise UniselError(f"{name} has no setting {key!r}; it has {', '.join(known) or 'none'}")
        settings[key] = _value(key, written.strip(), known[key])
    with blamed_on(name):
        return kind(**settings)


def join_cost_class(name: str) -> type[JoinCost]:
    if name in BUILT_IN_COSTS:
        return BUILT_IN_COSTS[name]
    file, _, class_name = name.rpartition(":")
    if file.endswith(".py") and not Path(file).is_file():
        raise UniselError(f"there is no file {file} for the join cost {name}")
    if not file.endswith(".py") and name not in join_cost_names():
        names = ", ".join(join_cost_names())
        raise UniselError(f"there is no join cost {name!r}; choose from {names} or FILE.py:CLASS")
    with blamed_on(name):
        if file.endswith(".py"):
            kind = getattr(_import_file(Path(file).resolve()), class_name)
        else:
            kind = _entry_points()[name].load()
        if not (isinstance(kind, type) and issubclass(kind, JoinCost)):
            raise TypeError("it is not a subclass of costs.JoinCost")
    return kind


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn whatever a cost's own code raises into a message that names the cost and the line."""
    try:
        yield
    except UniselError:
        raise
    except (Exception, SystemExit) as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        ours = (str(Path(__file__).parents[1] / package) for package in ("costs", "synth"))
        plumbing = ("<", str(Path(inspect.__file__).parent / "importlib"), *ours)
        theirs = [frame for frame in frames if not frame.filename.startswith(plumbing)]
        where = f" ({theirs[0].filename}, line {theirs[0].lineno})" if theirs else ""
        cause = f"{type(error).__name__}: {error}"
        raise UniselError(f"the join cost {name} failed: {cause}{where}") from error


def _value(key: str, written: str, default: object) -> object:
    """Read a Python literal of the default's type, or else text."""
    if isinstance(default, str):
        return written
    try:
        value = ast.literal_eval(written.capitalize() if isinstance(default, bool) else written)
    except (ValueError, SyntaxError):
        value = written
    allowed = {bool: (bool, int), int: (int,), float: (int, float)}.get(type(default))
    if allowed and type(value) not in allowed:
        raise UniselError(f"the setting {key} takes a value such as {default}, not {written!r}")
    return value


def _import_file(path: Path) -> object:
    name = f"unisel_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    specification = importlib.util.spec_from_file_location(name, path)
    assert specification, "a .py file always has one"
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    sys.path.append(str(path.parent))  # for its own helpers, as a script would find them
    try:
        # From the source: Python's bytecode cache misses a quick edit that keeps the file's size.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        sys.path.pop(len(sys.path) - 1 - sys.path[::-1].index(str(path.parent)))
    return module


def _entry_points() -> Any:
    from importlib.metadata import entry_points

    return entry_points(group=ENTRY_POINT_GROUP)
