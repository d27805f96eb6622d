"""The values of SSML's attributes. A bad one raises `ValueError`."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from voices.language.codes import base_code
from voices.language.front_end import Language
from voices.language.text.cues import Style

LONGEST_BREAK = 60  # seconds, for all the breaks between two words
# The supported elements, each with its supported attributes.
_ELEMENTS = {
    "speak": "version",
    "p": "",
    "s": "",
    "break": "time strength",
    "say-as": "interpret-as format detail language",
    "sub": "alias",
    "phoneme": "ph alphabet type",
    "prosody": "rate pitch volume",
    "emphasis": "level",
    "voice": "name",
    "mark": "name",
    "bookmark": "mark",
    "w": "role",
    "token": "role",
    "lang": "",
    "meta": "name content http-equiv",
    "metadata": "",
    "desc": "",
}
# What each level does: a factor of speed, semitones, and decibels.
_EMPHASES = {
    "strong": (0.8, 2, 4),
    "moderate": (0.9, 1, 2),
    "none": (1, 0, 0),
    "reduced": (1.1, -1, -3),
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


def ignored(name: str, given: dict[str, str], language: Language) -> Iterator[str]:
    """Yield a warning for each thing in a start tag that has no effect."""
    if name not in _ELEMENTS:
        yield f"<{name}> is not supported; its text is spoken"
        return
    asked = given.get("xml:lang", language.code)
    if base_code(asked) != language.base_code:
        yield f"text in {asked[:30]!r} is read as {language.name}"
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
        if sign == "-" or unit not in ("s", "ms", ""):
            raise _unreadable("time", given["time"], "250ms or 2s")
        return number / (1 if unit == "s" else 1000)
    if (strength := given.get("strength", "medium").strip().lower()) not in _STRENGTHS:
        raise _unreadable("strength", given["strength"], ", ".join(_STRENGTHS))
    return _STRENGTHS[strength]


def emphasis(given: dict[str, str], outer: Style) -> Style:
    if (level := given.get("level", "moderate").strip().lower()) not in _EMPHASES:
        raise _unreadable("level", given["level"], ", ".join(_EMPHASES))
    speed, semitones, decibels = _EMPHASES[level]
    return Style(outer.speed * speed, outer.pitch + semitones, outer.gain * 10 ** (decibels / 20))


def prosody(
    given: dict[str, str], outer: Style, usual_hertz: float, warn: Callable[[ValueError], None]
) -> Style:
    """Return the style that a <prosody> asks for, which may lie beyond the limits.

    A value with a sign is relative to the `outer` style. Zero changes nothing, as with Azure.
    A value that cannot be read goes to `warn`, and the others still count.
    """

    def value(name: str, read: Callable[[str, float], float], kept: float) -> float:
        try:
            return read(given[name], kept) if name in given else kept
        except ValueError as error:
            warn(error)
            return kept

    return Style(
        value("rate", _speed, outer.speed),
        value("pitch", partial(_pitch, usual_hertz=usual_hertz), outer.pitch),
        value("volume", _gain, outer.gain),
    )


def with_signs(given: dict[str, str], *, for_azure: bool) -> dict[str, str]:
    """Write 10% as +10% in markup that was made for Azure, where the two mean the same.

    A pitch with no sign gives such markup away, since no other engine accepts that.
    """
    unsigned = [name for name, value in given.items() if re.fullmatch(r" *[\d.]+% *", value)]
    if for_azure or ("pitch" in unsigned and _quantity(given["pitch"]).number):
        return given | {name: "+" + given[name].strip() for name in unsigned}
    return given


def _speed(value: str, outer: float) -> float:
    if (label := value.strip().lower()) in _RATES:
        return _RATES[label]
    sign, number, unit = _quantity(label)
    if number == 0 and unit in ("%", ""):
        return outer
    if unit == "%":
        return outer * (1 + number / 100) if sign else number / 100
    if unit or sign:
        raise _unreadable("rate", value, f"80%, {', '.join(_RATES)}")
    return number


def _pitch(value: str, outer: float, usual_hertz: float) -> float:
    if (label := value.strip().lower()) in _PITCHES:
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
        raise _unreadable("pitch", value, f"+2st, -10%, 180Hz, {', '.join(_PITCHES)}")
    return 12 * math.log2(max(hertz, 1) / usual_hertz)


def _gain(value: str, outer: float) -> float:
    if (label := value.strip().lower()) in _VOLUMES:
        return 10 ** (_VOLUMES[label] / 20)
    sign, number, unit = _quantity(label)
    if unit == "%" and (sign or number == 0):
        return outer * max(1 + number / 100, 0)
    if unit in ("%", ""):  # on SSML 1.0's scale, where the voice's own volume is 100
        return max(outer + number / 100, 0) if sign else number / 100
    if unit != "db":
        raise _unreadable("volume", value, f"-6dB, 80, {', '.join(_VOLUMES)}")
    return outer * 10 ** (min(number, _ABSURD_DECIBELS) / 20)


def _quantity(value: str) -> _Quantity:
    if match := _QUANTITY.fullmatch(value.strip().lower()):
        return _Quantity(match[1], float(match[1] + match[2]), match[3])
    return _Quantity("", 0, "?")


def _unreadable(attribute: str, value: str, examples: str) -> ValueError:
    return ValueError(f"has {attribute}={value[:30]!r}; it takes such as {examples}")
