"""Times of day, and lengths of time."""

import re

from voices.language.english import numbers
from voices.language.english.tables import listed, table
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
)
from voices.language.english.tokens.units import named

rule = Rules()
# A zone or a day after "p.m." starts no sentence.
_HALF = (
    rf"(?i:([ap])\.?m\b)(?:\.(?= (?:[A-Z]{{1,3}}T|UTC|Eastern|Pacific|[A-Z][a-z]+day)\b)|{GOES_ON})"
)
_SPANS = table("d = day, h hr hrs = hour, m min mins = minute, s sec secs = second")
_SPAN = r"(\d{1,3}(?:\.\d+)?) ?(d|h(?:rs?)?|m(?:ins?)?|s(?:ecs?)?)(?![A-Za-z])"
_BEFORE_A_TIME = listed("at by until till since from before after around is was")
_TIMED = r"(?i)\b(?:took|takes|last(?:s|ed)|timer|duration|elapsed|record|ran|time of)\b"
_ZONE = r"Z\b| ?(?:UTC|GMT|[A-Z]{1,2}[SD]?T\b|[ap]\.?m\b|[AP]\.?M\b)|[-+]\d\d:?\d\d"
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
    order = ["day hour minute second".index(unit) for _, unit in parts]
    return duration(*parts) if order == sorted(set(order)) else None


@rule(Start.DIGIT, r"(?:(\d{1,3}):)?(\d\d?):([0-5]\d(?:\.\d{1,3})?)(?![\d:]|\.\d)")
def _with_colons(match: Match) -> str | None:
    hours, minutes, seconds = match.groups()
    if re.match(_ZONE, after(match)):
        return None
    timed = re.search(_TIMED, before(match))
    if not hours:
        is_duration = "." in seconds or (timed and not follows(match, _BEFORE_A_TIME))
        return duration((minutes, "minute"), (seconds, "second")) if is_duration else None
    dated = re.search(r"\d[T ]$|\[$", before(match))
    if int(hours) < 24 and not timed and (dated or follows(match, _BEFORE_A_TIME)):
        return None
    return duration((hours, "hour"), (minutes, "minute"), (seconds, "second"))


@rule(Start.DIGIT, _TIME)
def _time(match: Match) -> str:
    hour, minutes = int(match[1]), int(match[2] or match[4] or match[5] or 0)
    said = f"{numbers.cardinal(str(hour))} {numbers.second_pair(minutes)}"
    if not (minutes or match[6] or "clock" in after(match)[:9]):
        said += "o'clock" if 1 <= hour <= 12 else "hundred"
        said = "midnight" if hour in (0, 24) else said
    if float(match[3] or 0):
        said += f" and {duration((match[3], 'second'))}"
    return f"{said} {match[6].upper() + ' M' if match[6] else ''} {'U T C' if match[7] else ''}"


@rule(Start.DIGIT, r"0(\d)([0-5]\d)(?= ?(?:hrs|hours)\b)")
def _military(match: Match) -> str:
    return f"oh {numbers.digits(match[1])} {numbers.second_pair(int(match[2])) or 'hundred'}"


def time_of_day(text: str) -> str | None:
    match = re.fullmatch(rf"{_TIME}\.?", text)
    return match and _time(match)
