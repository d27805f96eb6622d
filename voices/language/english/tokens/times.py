"""Times of day, and lengths of time."""

import re

from voices.language.english import numbers
from voices.language.english.tables import listed, table
from voices.language.english.tokens.counting import measures
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
    preceded,
)
from voices.language.english.tokens.units import named

rule = Rules()
# A zone or a day after "p.m." starts no sentence.
_HALF = (
    rf"(?i:([ap])\.?m\b)(?:\.(?= (?:[A-Z]{{1,3}}T|UTC|Eastern|Pacific|[A-Z][a-z]+day)\b)|{GOES_ON})"
)
_SPANS = table("d = day, h hr hrs = hour, m min mins = minute, s sec secs = second")
_SPAN = r"(\d{1,3}(?:\.\d+)?) ?(d|h(?:rs?)?|m(?:ins?)?|s(?:ecs?)?)(?![A-Za-z])"
_BEFORE_A_TIME = listed("at by until till since from before after around between")
_ZONE = r"Z\b| ?(?:UTC|GMT|[A-Z]{1,2}[SD]?T\b|[ap]\.?m\b|[AP]\.?M\b)|[-+]\d\d:?\d\d"
_AFTER_A_TIME = (
    r" (?:train|bus|flight|ferry|service|sharp|hrs|GMT|BST|CET|UTC|o'clock|tonight|tomorrow"
    r"|(?:in the|this) (?:morning|afternoon|evening))\b"
)
_TIMETABLED = (
    r"(?i)\b(?:(?:leav|depart|arriv|land|meet|start|begin|finish)\w{0,3}|due|left|ends|see you"
    r"|trains?|bus(?:es)?|flights?)"
    r"(?: \w+)? at $"
    r"|\b(?:kick-off|check-in|check-out|departure|arrival|deadline|time)(?: is| was|:) $"
)
# What stands at a level or moves by an amount, and so is given no time.
_LEVELS = (
    r"\b(?:stood|stands?|priced|valued|trad(?:ed|es|ing)|peaked|rated|fixed|held|estimated|measured"
    r"|steady|stable|unchanged|flat|capped|sold|sells?|remain(?:s|ed)?|higher|lower) at $"
    r"|\b(?:rose|rises?|fell|falls?|up|down|grew|(?:in|de)creased?|dropped|multipl\w+|divided?"
    r"|rang(?:es?|ed|ing))(?: \S+)? (?:by|from) $"
    r"|\b(?i:prices?|shares|stock|index|rates?|yields?|dollar|euro)"
    r" (?:(?:clos|open|end|finish|settl)\w+|is|was|are|were) at $"
)
_AFTER_A_PRICE = r" (?:each(?! \w)|apiece|per|a share)\b"
_QUARTER_HOUR = r"(?:0?[5-9]|1\d|2[0-3])\.(?:00|15|30|45)"
_LINK = r"(?: ?[-–] ?|, | to | and | or | until | till )"
_TIME = (
    r"(2[0-4]|[01]?\d)(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?![\d:])"
    r"|(?:\.([0-5]\d))?(?= ?(?i:[ap]\.?m\b))"
    r"|\.([0-5]\d)(?= ?(?:[-–]|to) ?\d\d?(?:[.:]\d\d)? ?(?i:[ap]\.?m\b)))"
    rf"(?: ?{_HALF})?(Z\b)?"
)


def duration(*parts: tuple[str, str]) -> str:
    """(('1', 'hour'), ('05', 'minute')) -> 'one hour and five minutes'."""
    amounts = [(re.sub(r"^0+(?=\d)", "", amount), unit) for amount, unit in parts]
    shown = [(amount, unit) for amount, unit in amounts if float(amount)] or amounts[-1:]
    *start, last = (f"{numbers.decimal(n)} {named(unit, plural=n != '1')}" for n, unit in shown)
    return f"{' '.join(start)} and {last}" if start else last


@rule(Start.DIGIT, rf"(?<![A-Za-z])(?:{_SPAN} ?){{1,3}}{_SPAN}|(\d\d?)h([0-5]\d)\b")
def _with_letters(match: Match) -> str | None:
    if match[5]:
        return duration((match[5], "hour"), (match[6], "minute"))
    parts = [(amount, _SPANS[unit]) for amount, unit in re.findall(_SPAN, match[0])]
    order = [("day", "hour", "minute", "second").index(unit) for _, unit in parts]
    is_decade = match[0].endswith("0s") and parts[-2][1] != "minute"  # "2d 80s games"
    return duration(*parts) if order == sorted(set(order)) and not is_decade else None


@rule(Start.DIGIT, r"(?:(\d{1,3}):)?(\d\d?):([0-5]\d(?:\.\d{1,3})?)(?![\d:]|\.\d)")
def _with_colons(match: Match) -> str | None:
    """8:15 is "eight fifteen" whether it is a time or a length of time, so it is left alone."""
    hours, minutes, seconds = match.groups()
    if re.match(_ZONE, after(match)) or _is_a_ratio(match):
        return None
    if hours:
        is_time = preceded(match, r"\d[T ]|\[") or follows(match, _BEFORE_A_TIME)
        parts = (hours, "hour"), (minutes, "minute"), (seconds, "second")
        return None if is_time and int(hours) < 24 else duration(*parts)
    if "." in seconds or (int(minutes) > 24 and seconds == "00"):
        return duration((minutes, "minute"), (seconds, "second"))
    if int(minutes) > 24:
        return f"{numbers.cardinal(minutes)} {numbers.second_pair(int(seconds))}"
    return None


@rule(Start.DIGIT, _TIME)
def _time(match: Match) -> str | None:
    if not match[6] and _is_a_ratio(match):
        return None
    hour, minutes = int(match[1]), int(match[2] or match[4] or match[5] or 0)
    said = _clock(hour, minutes, is_marked=bool(match[6]) or "clock" in after(match)[:9])
    if float(match[3] or 0):
        said += f" and {duration((match[3], 'second'))}"
    return f"{said} {match[6].upper() + ' M' if match[6] else ''} {'U T C' if match[7] else ''}"


def _is_a_ratio(match: Match) -> bool:
    named_before = preceded(match, r"(?i)\b(?:ratio|scale|odds|diluted?)(?: of| is| are| was|:)? ")
    named_after = re.match(r" (?:ratio|scale|dilution|odds|model)\b", after(match))
    return bool(named_before or named_after)


def _clock(hour: int, minutes: int, *, is_marked: bool = False) -> str:
    """If the time `is_marked`, as by "p.m.", a whole hour needs no more words."""
    if minutes or is_marked:
        return f"{numbers.cardinal(str(hour))} {numbers.second_pair(minutes)}"
    if hour in (0, 24):
        return "midnight"
    return numbers.cardinal(str(hour)) + (" o'clock" if hour <= 12 else " hundred")


@rule(Start.DIGIT, r"(?<![\w.])(2[0-3]|[01]\d|[1-9])\.([0-5]\d)(?![\w%]|[.,]\d)")
def _with_a_point(match: Match) -> str | None:
    """The less 17.30 looks like a decimal, the less evidence it needs to be a time."""
    # In a list or a range, the evidence stands before the first and after the last.
    earlier = re.sub(rf"(?:\d\d?\.[0-5]\d{_LINK})+$", "", before(match))
    later = re.sub(rf"^(?:{_LINK}\d[\d.]*\d)+", "", after(match))
    previous = "".join(earlier.lower().split()[-1:])
    is_marked = re.match(_AFTER_A_TIME, later) or (
        previous == "the" and re.match(" to [A-Z]", later)
    )
    is_a_level = re.search(_LEVELS, earlier) or re.match(_AFTER_A_PRICE, later)
    if is_a_level or (measures(later) and not is_marked):
        is_time = False
    elif match[1][0] == "0" or re.search(_TIMETABLED, earlier):
        is_time = True
    elif is_marked or re.fullmatch(_QUARTER_HOUR, match[0]):
        partner = re.match(_LINK + _QUARTER_HOUR, after(match)) or preceded(
            match, _QUARTER_HOUR + _LINK
        )
        is_time = (
            bool(partner) or previous in _BEFORE_A_TIME or bool(is_marked and previous == "the")
        )
    else:
        is_round = match[2] in ("00", "30") or (match[2][1] in "05" and int(match[1]) >= 5)
        is_time = is_round and previous in ("at", "until", "till")
    return _clock(int(match[1]), int(match[2])) if is_time else None


@rule(
    Start.DIGIT,
    r"(?:(?=0)|(?<=\b[Aa]t ))([01]\d|2[0-3])([0-5]\d)(?= ?(?:hrs|hours)\b)"
    r"|(1[0-2]|[1-9])([0-5]\d)(?= ?[ap]m\b(?! I\b))",
)
def _without_a_mark(match: Match) -> str:
    """0800 hours, or 930am."""
    hour, minutes = match[1] or match[3], int(match[2] or match[4])
    said = f"oh {numbers.digits(hour[1])}" if hour[0] == "0" else numbers.cardinal(hour)
    return f"{said} {numbers.second_pair(minutes) or ('hundred' if match[1] else '')}"


@rule(
    "+-−",
    r"(?:(?<=UTC)|(?<=GMT)|(?<=T\d\d:\d\d)|(?<=\d[T ]\d\d:\d\d:\d\d)"
    r"|(?<=:\d\d\.\d{3})|(?<=:\d\d\.\d{6})|(?<=:\d\d )(?=.\d{4}\b))"
    r"([-+−])(1[0-4]|0?\d)(?::?([0-5]\d))?(?![\d:])",
)
def _offset(match: Match) -> str:
    """How far a time zone is from Greenwich, as at the end of a timestamp."""
    hours, minutes = int(match[2]), int(match[3] or 0)
    zone = "" if before(match).endswith(("UTC", "GMT")) else "U T C"
    sign = "plus" if match[1] == "+" else "minus"
    is_greenwich = zone and not (hours or minutes)
    return zone if is_greenwich else f"{zone} {sign} {_clock(hours, minutes, is_marked=True)}"


def time_of_day(text: str) -> str | None:
    match = re.fullmatch(rf"{_TIME}\.?", text)
    return match and _time(match)
