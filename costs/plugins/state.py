"""A plug-in's settings and learned state, by scikit-learn's rule.

The settings are the constructor's arguments. What `fit` learns is in attributes like `mean_`.
"""

import copy
import inspect
import json
from abc import ABC
from annotationlib import Format
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from costs.common.arrays import Array

_LAYOUT = "learned_layout"


class PlugIn(ABC):
    """The base of join costs and target costs. It notes the constructor's arguments."""

    _given: tuple[tuple[object, ...], dict[str, object]]

    def __new__(cls, /, *positional: Any, **named: Any) -> Self:
        plug_in = super().__new__(cls)
        vars(plug_in)["_given"] = positional, named
        return plug_in

    def __init__(self) -> None:  # noqa: B027
        """Take no settings. Without this, `__new__` would let any arguments pass."""

    def fit(self, data: Any, /) -> Self:
        return self


def _constructor(kind: type[PlugIn]) -> inspect.Signature:
    # An annotation may name what is imported only for a type checker.
    return inspect.signature(kind.__init__, annotation_format=Format.FORWARDREF)


def default_settings(kind: type[PlugIn]) -> dict[str, Any]:
    _, *parameters = _constructor(kind).parameters.values()
    return {parameter.name: parameter.default for parameter in parameters}


def settings(plug_in: PlugIn) -> dict[str, object]:
    """Return the constructor's arguments; an attribute of the same name has the latest value."""
    positional, named = plug_in._given
    arguments = _constructor(type(plug_in)).bind_partial(None, *positional, **named)
    arguments.apply_defaults()
    _, *given = arguments.arguments.items()
    return {name: vars(plug_in).get(name, value) for name, value in given}


def learn(plug_in: PlugIn, data: object) -> dict[str, Array]:
    """Fit a copy of a plug-in to `data`, and return what it learned as named arrays.

    The arrays are numbered. One more holds the *layout*: JSON that says where each belongs.
    """
    fitted = copy.deepcopy(plug_in)
    before = _unlearned(fitted)
    fitted.fit(data)
    for name, value in _unlearned(fitted).items():
        if before.get(name) != value:
            raise TypeError(f"fit set {name}; name it {name}_ so that it is stored")

    arrays: list[Array] = []
    layout = [(n, _take_apart(n, v, arrays)) for n, v in vars(fitted).items() if n.endswith("_")]
    text = json.dumps(layout, default=_plain_key)
    return {_LAYOUT: np.array(text), **{f"learned_{i}": array for i, array in enumerate(arrays)}}


def restore[Kind: PlugIn](plug_in: Kind, learned: Mapping[str, Array]) -> Kind:
    """Return a copy of a plug-in that knows what `learn` gave."""
    restored = copy.copy(plug_in)
    arrays = (learned[f"learned_{i}"] for i in range(len(learned)))
    for name, layout in json.loads(learned[_LAYOUT].item()):
        setattr(restored, name, _put_together(layout, arrays))
    return restored


def _unlearned(plug_in: PlugIn) -> dict[str, str]:
    """Describe the attributes that `fit` must leave alone, since they are not stored."""
    return {
        name: str(list(vars(value))) if isinstance(value, PlugIn) else repr(value)
        for name, value in vars(plug_in).items()
        if not name.endswith("_")
        and name != "_given"
        and not isinstance(getattr(type(plug_in), name, None), cached_property)
    }


def _take_apart(name: str, value: object, arrays: list[Array]) -> object:
    """Add a value's arrays to `arrays`. Its layout is None, or for a dict [key, layout] pairs."""
    if isinstance(value, Mapping):
        return [(key, _take_apart(name, item, arrays)) for key, item in value.items()]
    try:
        array = np.asarray(value)
    except ValueError:  # a list of arrays of different shapes
        array = np.asarray(None)
    if array.dtype.hasobject:
        raise TypeError(f"{name} must be an array, a number or a dict of those")
    arrays.append(array)
    return None


def _put_together(layout: Any, arrays: Iterator[Array]) -> object:
    if layout is not None:
        return {_hashable(key): _put_together(item, arrays) for key, item in layout}
    array = next(arrays)
    return np.array(array) if array.ndim else array.item()


def _plain_key(key: object) -> object:
    if isinstance(key, np.generic):
        return key.item()
    raise TypeError(f"a learned dict's keys must be text, numbers or tuples of those, not {key!r}")


def _hashable(key: object) -> object:
    return tuple(map(_hashable, key)) if isinstance(key, list) else key  # JSON made tuples lists
