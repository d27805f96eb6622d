"""The values of SSML's attributes. A bad one raises `ValueError`."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from voices.language.cues import Style

LONGEST_BREAK = 60  # seconds, for all the breaks between two words
_ELEMENTS = {
    "speak": "version",
    "p": "",
    "s": "",
    "break": "time strength",
    "say-as": "interpret-as format detail",
    "sub": "alias",
    "phoneme": "ph alphabet type",
    "prosody": "rate pitch volume",
    "mark": "name",
}
_STRENGTHS = {
    "none": 0,
    "x-weak": 0.05,
    "weak": 0.15,
    "medium": 0.4,
    "strong": 0.7,
    "x-strong": 1.2,
}
_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1, "fast": 1.3, "x-fast": 1.7, "default": 1}
_PITCHES = {"x-low": -6, "low": -3, "medium": 0, "high": 3, "x-high": 6, "default": 0}  # semitones
_VOLUMES = {"silent": -math.inf, "x-soft": -12, "soft": -6, "medium": 0, "loud": 3, "x-loud": 6}
_VOLUMES["default"] = 0  # dB
_ABSURD_DECIBELS = 1000  # more would overflow
_QUANTITY = re.compile(r"([+-]?)(\d{1,9}\.?\d*|\.\d+) ?([a-z%]*)")


class _Quantity(NamedTuple):
    sign: str  # "+", "-" or none
    number: float
    unit: str  # in lower case; "?" if the value is no quantity


def ignored(name: str, given: dict[str, str]) -> Iterator[str]:
    """Yield a warning for each thing in a start tag that has no effect."""
    if name not in _ELEMENTS:
        yield f"<{name}> is not supported; its text is spoken"
        return
    if not given.get("xml:lang", "en").lower().startswith("en"):
        yield f"text in {given['xml:lang']!r} is read as US English"
    for attribute in given:
        if attribute not in _ELEMENTS[name].split() and not attribute.startswith(("xml", "xsi:")):
            yield f"{attribute} of <{name}> is not supported"


def required(given: dict[str, str], attribute: str) -> str:
    if attribute not in given:
        raise ValueError(f"needs the attribute {attribute}")
    return given[attribute]


def break_seconds(given: dict[str, str]) -> float:
    if "time" in given:
        sign, number, unit = _quantity(given["time"])
        if sign == "-" or unit not in ("s", "ms"):
            raise _unreadable("time", given, "250ms or 2s")
        return number / (1000 if unit == "ms" else 1)
    if (strength := given.get("strength", "medium").strip().lower()) not in _STRENGTHS:
        raise _unreadable("strength", given, ", ".join(_STRENGTHS))
    return _STRENGTHS[strength]


def prosody(given: dict[str, str], outer: Style, usual_hertz: float) -> Style:
    """Return the style that a <prosody> asks for, which may lie beyond the limits.

    A value with a sign is relative to the `outer` style. Zero changes nothing, as with Azure.
    """
    return Style(
        _speed(given, outer.speed) if "rate" in given else outer.speed,
        _pitch(given, outer.pitch, usual_hertz) if "pitch" in given else outer.pitch,
        _gain(given, outer.gain) if "volume" in given else outer.gain,
    )


def _speed(given: dict[str, str], outer: float) -> float:
    if (label := given["rate"].strip().lower()) in _RATES:
        return _RATES[label]
    sign, number, unit = _quantity(label)
    if number == 0 and unit in ("%", ""):
        return outer
    if unit == "%":
        return outer * (1 + number / 100) if sign else number / 100
    if unit or sign:
        raise _unreadable("rate", given, f"80%, {', '.join(_RATES)}")
    return number


def _pitch(given: dict[str, str], outer: float, usual_hertz: float) -> float:
    if (label := given["pitch"].strip().lower()) in _PITCHES:
        return _PITCHES[label]
    sign, number, unit = _quantity(label)
    if number == 0 and unit in ("%", "hz", ""):
        return outer
    hertz = usual_hertz * 2 ** (outer / 12)
    if unit == "hz":
        hertz = hertz + number if sign else number
    elif unit == "%" and sign:
        hertz *= 1 + number / 100
    elif unit == "st":
        return outer + number
    else:
        raise _unreadable("pitch", given, f"+2st, -10%, 180Hz, {', '.join(_PITCHES)}")
    return 12 * math.log2(max(hertz, 1) / usual_hertz)


def _gain(given: dict[str, str], outer: float) -> float:
    if (label := given["volume"].strip().lower()) in _VOLUMES:
        return 10 ** (_VOLUMES[label] / 20)
    _, number, unit = _quantity(label)
    if number == 0 and unit == "%" and label[0] in "+-":  # without a sign, it could mean silence
        return outer
    if unit != "db":
        raise _unreadable("volume", given, f"-6dB, {', '.join(_VOLUMES)}")
    return outer * 10 ** (min(number, _ABSURD_DECIBELS) / 20)


def _quantity(value: str) -> _Quantity:
    if match := _QUANTITY.fullmatch(value.strip().lower()):
        return _Quantity(match[1], float(match[1] + match[2]), match[3])
    return _Quantity("", 0, "?")


def _unreadable(attribute: str, given: dict[str, str], examples: str) -> ValueError:
    return ValueError(f"has {attribute}={given[attribute][:30]!r}; it takes such as {examples}")
