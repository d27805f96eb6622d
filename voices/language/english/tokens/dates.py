"""Dates, years and times of day."""

from voices.language.english import numbers
from voices.language.english.tokens.quantities import COUNTED
from voices.language.english.tokens.rules import GOES_ON, Match, Rules, after, any_of, word_before

rule = Rules()
_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_NUMBERS = {name[:n]: i for i, name in enumerate(_MONTHS, start=1) for n in (3, 9)} | {"sept": 9}
_WRITTEN = [form for name in _NUMBERS for form in (name.title(), name.upper())]
_WRITTEN += [name for name in _MONTHS if name not in ("march", "may")]
_MONTH = rf"({any_of(_WRITTEN)})(?![A-Za-z])"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th)?\b(?![:.,]\d|%)"
_YEAR = r"(?:1\d|20)\d\d"
_HALF = rf"(?i:([ap])\.?m\b){GOES_ON}"
_BEFORE_A_YEAR = frozenset(
    "in since until till during year circa the by of from before after".split()
)


def date(month: int, day: int, year: str = "") -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    said = numbers.year(year) if len(year) == 4 else numbers.second_pair(int(year or 0))
    return f"{_MONTHS[month - 1]} {numbers.ordinal(str(day))} {said}"


@rule(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)(T(?=\d))?")
def _year_first(match: Match) -> str | None:
    return date(int(match[2]), int(match[3]), match[1])


@rule(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
def _year_last(match: Match) -> str | None:
    """Month first, as in the US, unless that cannot be."""
    one, other = int(match[1]), int(match[3])
    return date(one, other, match[4]) or date(other, one, match[4])


@rule(r"(\d\d?)/(\d\d?)(?![\d/])")
def _month_and_day(match: Match) -> str | None:
    odd_fraction = int(match[2]) > 12 and int(match[2]) != 16
    dated = odd_fraction or word_before(match).lower() in ("on", "due", "until", "since", "dated")
    return date(int(match[1]), int(match[2])) if dated and "of" not in after(match)[:4] else None


@rule(rf"{_MONTH}\.? {_DAY}(?:[-–]{_DAY})?(?:,? ({_YEAR})\b)?")
def _month_first(match: Match) -> str:
    until = f"to {numbers.ordinal(str(int(match[3])))}" if match[3] else ""
    year = numbers.year(match[4]) if match[4] else ""
    return f"{date(_NUMBERS[match[1].lower()], int(match[2]))} {until} {year}"


@rule(rf"{_DAY} {_MONTH}(?:\.(?= \d))?")
def _day_first(match: Match) -> str:
    article = "" if word_before(match).lower() == "the" else "the"
    day, month = numbers.ordinal(str(int(match[1]))), _MONTHS[_NUMBERS[match[2].lower()] - 1]
    return f"{article} {day} of {month}"


@rule(rf"{_MONTH}(?:\.?(?= {_YEAR})|(?<=Feb|Apr|Aug|Oct|Nov|Dec|ept){GOES_ON})")
def _month(match: Match) -> str:
    return _MONTHS[_NUMBERS[match[1].lower()] - 1]


@rule(
    rf"(2[0-4]|[01]?\d)(?::([0-5]\d)(?::([0-5]\d))?(?![\d:])"
    rf"|(?:\.([0-5]\d))?(?= ?(?i:[ap]\.?m\b)))(?: ?{_HALF})?"
)
def _time(match: Match) -> str:
    hour, minutes, seconds = int(match[1]), int(match[2] or match[4] or 0), int(match[3] or 0)
    said = numbers.second_pair(minutes)
    if not said and not match[5] and "clock" not in after(match)[:9]:
        said = "o'clock" if 1 <= hour <= 12 else "hundred"
    if seconds:
        said += f" and {numbers.cardinal(str(seconds))} {'seconds' if seconds > 1 else 'second'}"
    return f"{numbers.cardinal(str(hour))} {said} {match[5].upper() + ' M' if match[5] else ''}"


@rule(rf"(?:({_YEAR})|(\d\d?0))['’]?s\b")
def _decade(match: Match) -> str:
    return numbers.plural(numbers.year(match[1]) if match[1] else numbers.cardinal(match[2]))


@rule(rf"{_YEAR}(?![\w%°]|[.,]\d)")
def _year(match: Match) -> str | None:
    counts = COUNTED.match(after(match)) and word_before(match).lower() not in _BEFORE_A_YEAR
    if counts and (match[0].endswith("000") or not match[0].endswith("00")):
        return None
    return numbers.year(match[0])
