"""The values of Roman numerals, for any language."""

import re

_ROMAN_LETTERS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
#: A well-formed Roman numeral, or nothing.
ROMAN_NUMERAL = re.compile("M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})")


def from_roman(numeral: str) -> str:
    """Return the digits of a Roman numeral in capitals. A letter before a greater one is taken off.

    >>> from_roman("MCMXIV")
    '1914'
    """
    values = [_ROMAN_LETTERS[letter] for letter in numeral]
    following = [*values[1:], 0]
    return str(sum(-a if a < b else a for a, b in zip(values, following, strict=True)))
