"""A user's own function from audio to a number."""

import inspect
import math
import reprlib
from annotationlib import Format
from collections.abc import Callable

import numpy as np

from costs.common.errors import UniselError
from costs.plugins.registry import blamed_on, import_file
from synth.speech import Speech


class ScorerFault(UniselError):
    """The scorer failed on some speech. The join cost that spoke it is not to blame."""


class Scorer:
    """Calls a function, or the one that "FILE.py:FUNCTION" names, and blames it for its faults."""

    def __init__(self, request: str | Callable[..., float]) -> None:
        if isinstance(request, str):
            self._name, self._function = request, _load(request)
        else:
            self._name, self._function = getattr(request, "__name__", repr(request)), request
        with blamed_on(self._name, "scorer"):
            self._takes_rate = _takes(self._function, 2)
            if not (self._takes_rate or _takes(self._function, 1)):
                raise TypeError("it must take (audio, sample_rate), or only the audio")

    def __call__(self, speech: Speech) -> float:
        audio = speech.audio.copy()  # since the function may write to it
        arguments = (audio, speech.sample_rate) if self._takes_rate else (audio,)
        try:
            with blamed_on(self._name, "scorer"):
                numbers = np.ravel(given := self._function(*arguments))
                is_number = len(numbers) == 1 and numbers.dtype.kind in "buif"
                if not (is_number and math.isfinite(numbers[0])):
                    raise ValueError(f"it must return one finite number, not {reprlib.repr(given)}")
        except UniselError as error:
            raise ScorerFault(str(error)) from error
        return float(numbers[0])


def _load(request: str) -> Callable[..., float]:
    file, _, name = request.rpartition(":")
    if not file.endswith(".py"):
        raise UniselError(f"a scorer is given as FILE.py:FUNCTION, not as {request!r}")
    with blamed_on(request, "scorer"):
        module = import_file(file, request, "scorer")
    if not callable(function := getattr(module, name, None)):
        raise UniselError(f"{file} has no function {name!r} to be the scorer")
    return function


def _takes(function: Callable[..., float], count: int) -> bool:
    """Can the function be called with so many arguments?"""
    try:
        inspect.signature(function, annotation_format=Format.FORWARDREF).bind(*range(count))
    except TypeError:
        return False
    return True
