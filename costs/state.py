"""A join cost taken apart into its code, its settings and what it has learned."""

import copy
import hashlib
import inspect
import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

import numpy as np

from costs.join_cost import JoinCost, NaturalJoins
from costs.kernel import Array


def learn(cost: JoinCost, natural: NaturalJoins) -> dict[str, Array]:
    """Fit a copy of `cost`, and return what it learned as named arrays."""
    fitted = copy.deepcopy(cost)
    before = _settings(fitted)
    fitted.fit(natural)
    if changed := [name for name, text in _settings(fitted).items() if before.get(name) != text]:
        raise TypeError(f"fit set {changed[0]}; name it {changed[0]}_ so that it is stored")
    learned: dict[str, Array] = {}
    layout = []
    for name, value in vars(fitted).items():
        if name.endswith("_"):
            keys = list(value) if isinstance(value, Mapping) else None
            layout.append((name, keys))
            for item in [value] if keys is None else value.values():
                if (array := np.asarray(item)).dtype.hasobject:
                    raise TypeError(f"{name} must be an array, a number or a dict of those")
                learned[f"learned_{len(learned)}"] = array
    return {"learned_layout": np.array(json.dumps(layout)), **learned}


def restore(cost: JoinCost, learned: Mapping[str, Array]) -> JoinCost:
    """Return a copy of `cost` that knows what `learn` gave."""
    restored = copy.copy(cost)
    arrays = (learned[f"learned_{i}"] for i in range(len(learned)))
    values = (np.array(array) if array.ndim else array.item() for array in arrays)
    for name, keys in json.loads(learned["learned_layout"].item()):
        setattr(restored, name, next(values) if keys is None else {k: next(values) for k in keys})
    return restored


def fingerprint(cost: JoinCost) -> str | None:
    """Digest the cost's settings and source; give None if it has no file, as in a notebook."""
    classes = [kind for kind in type(cost).__mro__ if issubclass(kind, JoinCost)]
    if any("<locals>" in kind.__qualname__ for kind in classes):
        return None
    digest = hashlib.sha256(json.dumps(_settings(cost)).encode())
    try:
        for path in sorted(set().union(*(_sources(sys.modules[k.__module__]) for k in classes))):
            digest.update(path.read_bytes())
    except (OSError, TypeError, KeyError):
        return None
    return digest.hexdigest()


def _settings(cost: JoinCost) -> dict[str, str]:
    constants = {n: getattr(cost, n) for n in dir(type(cost)) if not n.startswith("_")}
    named = {n: v for n, v in constants.items() if not inspect.isroutine(v)} | vars(cost)
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return {name: _describe(value) for name, value in named.items() if not name.endswith("_")}


def _describe(value: object) -> str:
    if isinstance(value, JoinCost):  # one cost may wrap another
        return f"{type(value).__qualname__}{vars(value).keys()}{_settings(value)}"
    return repr(value)


def _sources(module: ModuleType) -> set[Path]:
    """Return the files of a module's whole package, or a lone file and the neighbours it names."""
    top = Path(inspect.getfile(sys.modules[module.__name__.partition(".")[0]]))
    if top.name == "__init__.py":
        return set(top.parent.rglob("*.py"))
    neighbours = {path.stem.encode(): path for path in top.parent.glob("*.py")}
    found = [top]
    for path in found:
        imports = b" ".join(re.findall(rb"(?m)^\s*(?:from|import) (.*)", path.read_bytes()))
        found += [
            neighbours.pop(name) for name in re.findall(rb"\w+", imports) if name in neighbours
        ]
    return set(found)
