"""Short ways to write tables and lists of words in the source."""

import re
from collections.abc import Iterable


def any_of(choices: Iterable[str]) -> str:
    """Return a pattern for any of some strings, trying the longest first."""
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


def table(text: str) -> dict[str, str]:
    """Read "key = value" pairs that commas part; several keys may share a value."""
    pairs = (entry.split(" = ") for entry in text.split(","))
    return {key: value.strip() for keys, value in pairs for key in keys.split()}


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())
