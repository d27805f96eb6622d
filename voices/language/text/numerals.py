"""Finding the numbers in a text, and telling their decimal marks from marks between groups."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from voices.language.text.scripts import UNSPACED

_BLANKS = " \u00a0\u2002-\u200a\u202f\u205f"
_MARKED = re.compile(r"\d+(?:[.,'’٫٬]\d+)*|(?<![\w.)\]])\.\d+(?![.,]?\d)")
_SPACED = re.compile(rf"\d{{1,3}}(?:[{_BLANKS}]\d{{3}})+(?:[.,٫]\d+)?(?![.,:]?\d)")
_GROUPS = re.compile(r"[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}")  # the second is India's
_IN_A_PHONE_NUMBER = re.compile(r"(?:\+\d+|(?<![\d:.,])0\d+)\)?(?:\s\d+)*\s$")
_PHONE_ENDING = re.compile(r"-\d\d-\d\d")  # +7 495 123-45-67
_IN_A_CODE = re.compile(rf"(?:[^\W\d{UNSPACED}]|\d[:/])$")  # Q3, 14:30, 1/2
_LOOK_BACK = 30


class Numeral(NamedTuple):
    whole: str  # ASCII digits
    places: str = ""  # those after the decimal mark
    is_grouped: bool = False


def numbers_in(text: str, decimal_mark: str) -> Iterator[re.Match[str]]:
    """Yield each run of digits, with the marks and blanks inside it.

    >>> [number[0] for number in numbers_in("2020 12 500 in Q3 120 or 030 123 456", ",")]
    ['2020', '12 500', '3', '120', '030', '123', '456']
    """
    position = 0
    while number := _MARKED.search(text, position):
        spaced = _SPACED.match(text, number.start())
        if spaced and _is_one_number(spaced, decimal_mark):
            number = spaced
        yield number
        position = number.end()


def _is_one_number(spaced: re.Match[str], decimal_mark: str) -> bool:
    before = spaced.string[max(spaced.start() - _LOOK_BACK, 0) : spaced.start()]
    after = spaced.string[spaced.end() : spaced.end() + 6]
    first, *others = ascii_digits(spaced[0]).split()
    if first[0] == "0" or _IN_A_PHONE_NUMBER.search(before) or _PHONE_ENDING.match(after):
        return False
    if before.endswith("+") and len(others) > 2 and "000" not in others:  # +34 612 345 678
        return False
    if " " not in spaced[0] or any(group[0] == "0" for group in others):
        return True  # a special blank is there to join them, and "000" is no number by itself
    # Languages with a decimal point group with commas, so their blank parts two numbers.
    is_in_a_row = _IN_A_CODE.search(before) or re.match(r"\s\d|-[^\W\d]", after)
    return decimal_mark == "," and not is_in_a_row


def ascii_digits(written: str) -> str:
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), written)


def parsed(written: str, decimal_mark: str, group_marks: Collection[str]) -> Numeral | None:
    """Return None for what is no single number, such as a date or a version.

    Either a point or a comma may be the decimal mark, since programs write a point in any language.
    Only before exactly three digits does the language's own custom decide.

    >>> [parsed(written, ",", ".")[:2] for written in ("19.5", "1.234", "1,234", "1,234.5")]
    [('19', '5'), ('1234', ''), ('1', '234'), ('1234', '5')]
    """
    written = ascii_digits(written)
    groups, marks = re.split(r"\D", written), re.findall(r"\D", written)
    if not marks:
        return Numeral(written)
    if len(marks) > 1:
        has_places = marks[-1] in ".,٫" and marks[-1] != marks[0]
    elif marks[0] in ".,٫":
        is_custom = marks[0] in group_marks or groups[1].endswith("00")
        is_group = is_custom and marks[0] not in (decimal_mark, "٫")
        has_places = not (is_group and _GROUPS.fullmatch("_".join(groups)))
    else:
        has_places = False
    places = groups.pop() if has_places else ""
    if len(groups) == 1:
        return Numeral(groups[0] or "0", places)
    kinds = {" " if mark.isspace() else mark for mark in marks[: len(groups) - 1]}
    is_address = kinds == {"."} and len(groups) == 4 and _is_ip_address(groups)
    if len(kinds) > 1 or is_address or not _GROUPS.fullmatch("_".join(groups)):
        return None
    return Numeral("".join(groups), places, is_grouped=True)


def _is_ip_address(groups: list[str]) -> bool:
    return all(len(group) <= 3 and 10 <= int(group) < 256 and group[0] != "0" for group in groups)
