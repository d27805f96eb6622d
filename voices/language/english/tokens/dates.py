"""Dates, years and decades."""

import re

from voices.language.english import numbers
from voices.language.english import word_classes as wc
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.counting import counts, measures
from voices.language.english.tokens.quantities import (
    BEFORE_A_SUM,
    BEFORE_AN_AMOUNT,
    HALVINGS,
    SAID_AS_PAIRS,
)
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
    preceded,
    word_after,
    word_before,
)
from voices.language.english.tokens.units import starts_with_a_unit

rule = Rules()
_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_NUMBERS = {name[:n]: i for i, name in enumerate(_MONTHS, start=1) for n in (3, 9)} | {"sept": 9}
_VERBS = ("march", "mar", "may")
_WRITTEN = [form for name in _NUMBERS for form in (name.title(), name.upper(), name)]
_MONTH = rf"({any_of(_WRITTEN)})(?![A-Za-z])"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th|(?<=[23])d(?=,| of))?\b(?![:.,/]\d|%)"
_YEAR = r"(?:1\d|20)\d\d"
_WEEKDAYS = table(
    "mon = monday, tue tues = tuesday, wed weds = wednesday, thu thur thurs = thursday,"
    " fri = friday, sat = saturday, sun = sunday"
)
_WEEKDAY = rf"(?ai:{any_of(_WEEKDAYS)})"
#: The name of a month or of a day of the week, whole or shortened.
CALENDAR_NAME = rf"(?i:{any_of([*_NUMBERS, *_WEEKDAYS, *_WEEKDAYS.values()])})"
_BEFORE_A_MONTH = listed("in since until till during early late mid last next this every")
_BEFORE_A_YEAR = listed(
    "in since until till during year circa fiscal early late mid spring summer autumn winter"
) | set(_NUMBERS)
_OFTEN_BEFORE_A_YEAR = listed("the by of from before after its his her their our")
_EVERYDAY_FRACTIONS = listed("1/2 1/3 2/3 1/4 3/4")
_BEFORE_A_COUNT = BEFORE_AN_AMOUNT | listed("has have had are were")
_SEVERAL = listed("several many few both all")
_BEFORE_SECONDS = listed("took takes after every for in wait waited within under than another")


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
    if len(match[4]) == 2 and measures(after(match)):  # 5/10/15 minutes
        return None
    return date(one, other, match[4]) or date(other, one, match[4])


@rule(Start.DIGIT, rf"({_YEAR})([-/])(\d\d|{_YEAR})(?![\w/]|[-.,]\d)")
def _year_and_more(match: Match) -> str | None:
    """A season such as 1998/99, or a month such as 2022/05."""
    year, more = int(match[1]), int(match[3])
    if measures(after(match)) or (more > 99 and year < 1700 and counts(after(match))):
        return None
    is_range = match[2] == "-" and more > year % 100
    if is_range or more in (year + 1, (year + 1) % 100) or more > 12:
        joint = "to" if match[2] == "-" else ""
        return f"{numbers.year(match[1])} {joint} {_said_year(match[3])}"
    return f"{_MONTHS[more - 1]} {numbers.year(match[1])}" if more else None


@rule(Start.DIGIT, rf"(0[1-9]|1[0-2])/({_YEAR})(?![\w/])")
def _month_and_year(match: Match) -> str:
    return f"{_MONTHS[int(match[1]) - 1]} {numbers.year(match[2])}"


@rule(Start.DIGIT, r"(0?[1-9]|1[0-2])/([2-9]\d)(?![\w/]|[.,]\d)")
def _expiry(match: Match) -> str | None:
    """27 is a year on a card and a day on a coupon. "August twenty seven" is right for both."""
    if not preceded(match, r"(?i)\b(?:exp(?:ir\w+)?\.?(?: date| on| in)?(?: is|:)?|valid thru) "):
        return None
    return f"{_MONTHS[int(match[1]) - 1]} {numbers.cardinal(match[2])}"


@rule(Start.DIGIT, r"(?<![\w/])(\d\d?)/(\d\d?)(?![\w/]|[.,]\d)")
def _month_and_day(match: Match) -> str | None:
    """3/4 is a fraction and 12/15 may be a score, unless they stand where only a date can."""
    one, other, later = int(match[1]), int(match[2]), after(match)
    if match[0] in SAID_AS_PAIRS or measures(later) or later.startswith(" of "):
        return None
    from_a_day = r"(?:\d\d?/\d\d? ?(?:[-–]|to) ?)?"
    weekday = rf"{any_of(_WEEKDAYS.values())}|{_WEEKDAY}\.?"
    if "0" in (match[1][0], match[2][0]):
        is_date = True
    elif match[0] in _EVERYDAY_FRACTIONS and follows(match, ("on", "until", "till")):
        is_date = False  # "the tank is on 3/4"
    elif preceded(
        match, rf"(?i)\b(?:on|due|until|till|since|dated|expires|{weekday}),? {from_a_day}"
    ):
        # A fraction goes on to say of what: "on 1/2 a tank", "until 3/4 full".
        following = word_after(match)
        goes_on = following and wc.CLOSED_CLASSES.get(following.lower(), "article") == "article"
        is_date = not (goes_on and one < other and other in (*HALVINGS, 10))
    else:
        placed = preceded(match, rf"(?i)\b(?:by|from|before|after|through|starting) {from_a_day}")
        is_date = bool(placed) and one <= 12 < other != 16 and not counts(later)
    return (date(one, other) or date(other, one)) if is_date else None


@rule(
    _NUMBERS, rf"{_MONTH}(?:\.? |[-/]){_DAY}(?:[-–]{_DAY})?(?:(?:,? |[-/])({_YEAR})\b(?![.,]\d))?"
)
def _month_first(match: Match) -> str | None:
    later = after(match)
    if not _is_marked(match):  # "we march 20 miles", "in May 20 people came"
        is_a_count = measures(later) or (counts(later) and follows(match, _BEFORE_A_MONTH))
        is_placed = follows(match, ("on", "the", "until", "since"))
        if (is_a_count or match[1] in _VERBS) and not is_placed:
            return None
    until = f"to {numbers.ordinal(str(int(match[3])))}" if match[3] else ""
    day = date(_NUMBERS[match[1].lower()], int(match[2]))
    if match[4] and int(match[4]) < 1700 and counts(later):  # "on May 5, 1250 people came"
        return f"{day} {until} , {numbers.cardinal(match[4])}"
    return f"{day} {until} {_said_year(match[4])}"


def _is_marked(match: Match) -> bool:
    """Does a date have an ordinal's ending, or a year?"""
    return bool(re.search(r"(?i)\d(?:st|nd|rd|th)|\d{4}", match[0]))


@rule(
    Start.DIGIT,
    rf"(?<![A-Za-z]){_DAY}(?:[-–]{_DAY})?([ /-]){_MONTH}(?! \d\d?(?:st|nd|rd|th|, \d|\.(?!\d)))"
    rf"(?:\.(?= \d|,)|(?!\3 )[-/]({_YEAR}|\d\d)\b(?! [A-Z]))?",
)
def _day_first(match: Match) -> str | None:
    if match[4] in _VERBS and not re.match(rf" {_YEAR}|[.,]|$", after(match)):  # "the 2nd may fail"
        return None
    article = "" if follows(match, ("the",)) else "the"
    days = " to the ".join(numbers.ordinal(str(int(day))) for day in match.group(1, 2) if day)
    return f"{article} {days} of {_month_name(match[4])} {_said_year(match[5])}"


@rule(_NUMBERS, rf"{_MONTH}(\.?(?=[ -]{_YEAR})|{GOES_ON})")
def _month(match: Match) -> str | None:
    """Jan and Mar may be names, and dec or oct anything, so those need more than their letters."""
    name, later = _month_name(match[1]), after(match)
    if name == match[1].lower() or re.match("['’]s", later):
        return None
    is_month = (
        match[1] in ("Feb", "Apr", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec", "feb", "sept")
        or re.match(rf"[ -]{_YEAR}| ?[-–] ?{_MONTH}|, {_MONTH}", later)
        or preceded(match, rf"\b{_MONTH} ?[-–] ?")
        or (follows(match, _BEFORE_A_MONTH) and match[1] not in ("mar", "dec", "oct"))
        or (match[1].istitle() and match[2])
    )
    return name if is_month else None


@rule(_WEEKDAYS, rf"({_WEEKDAY})\b(?!['’]){GOES_ON}")
def _weekday(match: Match) -> str | None:
    """Sat, Sun, Wed and Mon are also words, so they need another day, a date or a time."""
    short, later = match[1], after(match)
    link = r"\.?(?: ?[-–/&] ?|, | and | or | to | thru | through )"
    by_a_day = re.match(rf"{link}{_WEEKDAY}\b", later) or preceded(match, rf"\b{_WEEKDAY}{link}")
    two_words = r"\b(?:wed|sat), (?:sat|sun) [a-z]"  # "we sat, sun in our faces"
    in_a_list = by_a_day and not re.search(two_words, before(match)[-5:] + match[0] + later[:8])
    if short.lower() not in ("mon", "wed", "weds", "sat", "sun") or in_a_list:
        return _WEEKDAYS[short.lower()]
    if not short.istitle() or follows(match, ("the",)):
        return None
    number = re.match(r"\.?,? \d+", later)
    is_day = (
        (number and not counts(later[number.end() :]))
        or re.match(rf"\.?,? (?:{_MONTH}|morning|afternoon|evening|night)", later)
        or (
            follows(match, ("on", "next", "last", "every", "this"))
            and not word_after(match).istitle()
        )
        or (match[0].endswith(".") and short != "Sun")
    )
    return _WEEKDAYS[short.lower()] if is_day else None


@rule(Start.DIGIT, r"(?<![\d.])(\d{1,4})(['’]?)s\b([-–]['’]?(?=\d+0['’]?s))?")
def _plural(match: Match) -> str | None:
    """A decade, or another number in the plural. Otherwise the s may stand for seconds."""
    digits = match[1]
    describes = wc.classes(word_after(match))[:1] in (wc.NOUN, wc.PLURAL)  # "for 90s kids"
    is_decade = digits.endswith("0") and (len(digits) == 4 or describes)
    if follows(match, _BEFORE_SECONDS) and not (is_decade or match[2]):
        return None
    is_counted = wc.classes(word_before(match).lower()) == "number" or follows(match, _SEVERAL)
    if digits in ("100", "1000") and after(match).startswith(" of "):
        said = numbers.cardinal(digits).removeprefix("one ")
    elif digits.endswith("0") and digits != "0":
        said = "two thousand" if digits == "00" else numbers.paired(digits)
    elif re.fullmatch(_YEAR, digits):
        return numbers.year(digits) + "'s"
    elif is_counted or re.fullmatch(r"7\d7", digits):
        said = numbers.paired(digits)
    else:
        return None
    return numbers.plural(said) + (" to" if match[3] else "")


@rule(Start.DIGIT, r"(?<=['’])0\d\b")
def _short_year(match: Match) -> str:
    return _said_year(match[0])


@rule(Start.DIGIT, rf"{_YEAR}(?![\w%°]|[.,]\d)")
def _year(match: Match) -> str | None:
    is_round = match[0].endswith("00") and not starts_with_a_unit(after(match))  # fifteen hundred
    return numbers.year(match[0]) if is_round or _is_a_year(match) else None


def _is_a_year(match: Match) -> bool:
    year, later, previous = int(match[0]), after(match), word_before(match).lower()
    if previous in _BEFORE_A_YEAR and not starts_with_a_unit(later):
        return True
    if measures(later) or previous in BEFORE_A_SUM or re.match(" [+*×=] ", later):
        return False
    if not counts(later):
        is_a_value = preceded(match, r"(?<![Ii]t)(?<!year)(?<!date) (?:is|was|are|were|[+*×=]) ")
        return year >= 1700 or not (is_a_value or wc.VERB_WITH_S in wc.classes(previous))
    if previous in _OFTEN_BEFORE_A_YEAR or preceded(match, "['’]s "):
        return year >= 1700 or word_before(match).istitle()
    is_an_object = wc.classes(previous)[:1] in (wc.VERB, wc.VERB_WITH_S, wc.PAST)
    is_an_amount = is_an_object or previous in _BEFORE_A_COUNT
    return 1950 <= year < 2040 and not is_an_amount and word_after(match) != "people"
