"""Dates, years and decades."""

import re

from voices.language.english import numbers
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.quantities import is_out_of
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
)
from voices.language.english.tokens.units import COUNTED, starts_with_a_unit

rule = Rules()
_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_NUMBERS = {name[:n]: i for i, name in enumerate(_MONTHS, start=1) for n in (3, 9)} | {"sept": 9}
_WRITTEN = [form for name in _NUMBERS for form in (name.title(), name.upper())]
_WRITTEN += [name for name in _NUMBERS if name not in ("march", "mar", "may")]
_MONTH = rf"({any_of(_WRITTEN)})(?![A-Za-z])"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th)?\b(?![:.,]\d|%)"
_YEAR = r"(?:1\d|20)\d\d"
_WEEKDAYS = table(
    "Mon = monday, Tue Tues = tuesday, Wed Weds = wednesday, Thu Thur Thurs = thursday,"
    " Fri = friday, Sat = saturday, Sun = sunday"
)
_WEEKDAY = any_of(_WEEKDAYS)
_BEFORE_A_YEAR = listed("in since until till during year circa fiscal the by of from before after")
_BEFORE_A_DAY = listed("on due until since dated by expires")
_BEFORE_SECONDS = listed("took takes after every for wait within timeout")


def date(month: int, day: int, year: str = "") -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return f"{_MONTHS[month - 1]} {numbers.ordinal(str(day))} {_said_year(year)}"


def _said_year(year: str | None) -> str:
    if year == "00":
        return "two thousand"
    return numbers.year(year) if year and len(year) == 4 else numbers.second_pair(int(year or 0))


def _month_name(written: str) -> str:
    return _MONTHS[_NUMBERS[written.lower()] - 1]


@rule(Start.DIGIT, r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)(T(?=\d))?")
def _year_first(match: Match) -> str | None:
    said = date(int(match[3]), int(match[4]), match[1])
    return said and said + (" at" if match[5] else "")


@rule(Start.DIGIT, r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
def _year_last(match: Match) -> str | None:
    """Month first, as in the US, unless that cannot be."""
    one, other = int(match[1]), int(match[3])
    return date(one, other, match[4]) or date(other, one, match[4])


@rule(Start.DIGIT, rf"({_YEAR})([-/])(\d\d|{_YEAR})(?![\w/]|[-.,]\d)")
def _year_and_more(match: Match) -> str | None:
    """A season such as 1998/99, or a month such as 2022/05."""
    year, more = int(match[1]), int(match[3])
    if starts_with_a_unit(after(match)):
        return None
    if more in (year + 1, (year + 1) % 100) or more > 12:
        joint = "to" if match[2] == "-" else ""
        return f"{numbers.year(match[1])} {joint} {_said_year(match[3])}"
    return f"{_MONTHS[more - 1]} {numbers.year(match[1])}" if more else None


@rule(Start.DIGIT, rf"(0[1-9]|1[0-2])/({_YEAR})(?![\w/])")
def _month_and_year(match: Match) -> str:
    return f"{_MONTHS[int(match[1]) - 1]} {numbers.year(match[2])}"


@rule(Start.DIGIT, r"(\d\d?)/(\d\d?)(?![\d/])")
def _month_and_day(match: Match) -> str | None:
    odd_fraction = int(match[2]) > 12 and int(match[2]) != 16 and not is_out_of(match)
    padded = "0" in (match[1][0], match[2][0])
    weekday = re.search(rf"(?:day|\b(?:{_WEEKDAY})\.?),? $", before(match))
    dated = odd_fraction or padded or weekday or follows(match, _BEFORE_A_DAY)
    if not dated or match[0] in ("9/11", "24/7") or "of" in after(match)[:4]:
        return None
    return date(int(match[1]), int(match[2]))


@rule(_NUMBERS, rf"{_MONTH}(?:\.? |[-/]){_DAY}(?:[-–]{_DAY})?(?:(?:,? |[-/])({_YEAR})\b)?")
def _month_first(match: Match) -> str:
    until = f"to {numbers.ordinal(str(int(match[3])))}" if match[3] else ""
    return f"{date(_NUMBERS[match[1].lower()], int(match[2]))} {until} {_said_year(match[4])}"


@rule(
    Start.DIGIT,
    rf"{_DAY}(?:[-–]{_DAY})?([ /-]){_MONTH}(?:\.(?= \d|,)|(?!\3 )[-/]({_YEAR}|\d\d)\b(?! [A-Z]))?",
)
def _day_first(match: Match) -> str:
    article = "" if follows(match, ("the",)) else "the"
    days = " to the ".join(numbers.ordinal(str(int(day))) for day in match.group(1, 2) if day)
    return f"{article} {days} of {_month_name(match[4])} {_said_year(match[5])}"


@rule(_NUMBERS, rf"{_MONTH}(\.?(?=[ -]{_YEAR})|{GOES_ON})")
def _month(match: Match) -> str | None:
    """Jan and Mar may be names, and dec or oct anything, so those need more than their letters."""
    name, near = _month_name(match[1]), before(match)[-5:] + after(match)[:5]
    surely = match[1] in ("Feb", "Apr", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec")
    placed = follows(match, _BEFORE_A_YEAR - {"the", "of", "by", "from"})
    shortened = match[2] or re.search(rf"[-–]{_MONTH}|{_MONTH}[-–]", near)
    dated = re.match(rf"[ -]{_YEAR}", after(match))
    if name == match[1].lower() or not (
        surely or dated or (match[1].istitle() and (placed or shortened))
    ):
        return None
    return name


@rule(_WEEKDAYS, rf"({_WEEKDAY})\b(?:\.?( ?[-–] ?)({_WEEKDAY})\b)?{GOES_ON}")
def _weekday(match: Match) -> str | None:
    if match[3]:
        return f"{_WEEKDAYS[match[1]]} to {_WEEKDAYS[match[3]]}"
    is_a_word = match[1] in ("Mon", "Wed", "Sat", "Sun")
    dated = re.match(rf"\.?,? (?:\d|{_MONTH})|(?:,|/| and| &) ?(?:{_WEEKDAY})\b", after(match))
    listed_ = re.search(rf"\b(?:(?:{_WEEKDAY})(?:,|/| and| &)|on|next|every) ?$", before(match))
    dotted = match[0].endswith(".") and match[1] != "Sun"
    return _WEEKDAYS[match[1]] if dated or listed_ or dotted or not is_a_word else None


@rule(
    Start.DIGIT, rf"(?:({_YEAR})|(\d\d?0))(?:['’]?|(?<=[12]\d\d0) )s\b(?:[-–]['’]?(?=\d+0['’]?s))?"
)
def _decade(match: Match) -> str | None:
    if follows(match, _BEFORE_SECONDS):
        return None
    said = numbers.year(match[1]) if match[1] else numbers.cardinal(match[2])
    said = "two thousand" if match[2] == "00" else said
    return numbers.plural(said) + ("" if match[0].endswith("s") else " to")


@rule(Start.DIGIT, r"(?<=['’])0\d\b")
def _short_year(match: Match) -> str:
    return _said_year(match[0])


@rule(Start.DIGIT, rf"{_YEAR}(?![\w%°]|[.,]\d)")
def _year(match: Match) -> str | None:
    if (
        starts_with_a_unit(re.sub(r"^[-–]\d+", "", after(match), count=1))
        and after(match)[0] in "-–"
    ):
        return None
    counts = not follows(match, _BEFORE_A_YEAR) and re.match(COUNTED, after(match))
    if counts and (match[0].endswith("000") or not match[0].endswith("00")):
        return None
    return numbers.year(match[0])
