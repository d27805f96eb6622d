"""A dash or a tilde between two numbers, times or days, which is said as "to"."""

import re

from voices.language.english.numbers import VULGAR
from voices.language.english.tables import any_of
from voices.language.english.tokens.dates import CALENDAR_NAME
from voices.language.english.tokens.quantities import NUMBERED
from voices.language.english.tokens.rules import Match, Rules, after, before, preceded

rule = Rules()
#: Matches the rest of a sum, up to its equals sign.
EQUATION = r"[\d .+*/x×-]+="
_HYPHENS, _TILDES = "-‐‑", "~∼〜～"
_SIGNS = _HYPHENS + "‒–—" + _TILDES
# The ends of a range, each with its unit if that is in letters.
_LOW = (
    rf"(\S*?)(\d[\d,.]*|[{VULGAR}])"
    r"(?:[%°'\"′″]|°[CF]|st|nd|rd|th| ?(?i:[ap]\.?m\.?)|( ?[A-Za-z]{1,4}))?( ?)"
)
_HIGH = re.compile(rf"( ?)[$€£]?(\.?\d[\d,.]*|[{VULGAR}])( ?[A-Za-z]*)")
# Other ranges, as what stands before the sign and what stands after it.
_IN_WORDS = (
    (rf"\b{CALENDAR_NAME}\.? ?", rf" ?{CALENDAR_NAME}\b"),  # Mon-Fri
    (rf"\b{CALENDAR_NAME}\.? \d\w*(?:, \d+)? ?", rf" ?{CALENDAR_NAME}\.? \d"),  # May 30-June 2
    (rf"(?:\d\w* {CALENDAR_NAME}|\d{{4}}) ?", rf" ?\d\w* {CALENDAR_NAME}\b"),  # 30 May-2 June
    (r"\b\d{4} ?", r" ?(?i:present|now|today|date)(?! [a-z])"),
    (r"\d(?: ?[ap]\.?m\.?)? ?", r" ?(?:noon|midnight)\b"),
    (r"\b(?:noon|midnight) ?", r" ?\d"),
    (r"\bA", r"Z\b"),
    (r"\b[IVX]+", r"[IVX]{2,}\b"),
)
_MAY_END_ONE = rf" ?(?:[$€£]?\.?[\d{VULGAR}]|{CALENDAR_NAME}\b|(?i:no|pres|tod|date|midn)|[ZIVX])"


@rule(_SIGNS, rf"[{_SIGNS}](?={_MAY_END_ONE})")
def _range(match: Match) -> str | None:
    later = after(match)
    if any(re.match(high, later) and preceded(match, low) for low, high in _IN_WORDS):
        return "to"
    high = _HIGH.match(later)
    low = high and re.search(r"[\d¼-¾⅐-⅞]", before(match)[-8:]) and preceded(match, _LOW)
    if not (low and high) or subtracts(match):
        return None
    if low[3] and low[3].strip() != high[3].strip() and low[3] not in ("k", "m", "M"):
        return None  # 5kg-10kg is a range, and 7B-2 a name
    return "to" if _joins(match, low, high) else None


def subtracts(dash: Match) -> bool:
    """Is a dash between numbers a minus, as in "5-1=4", "2^15 - 1" and "x = 5 - 1"?"""
    later = after(dash)
    if preceded(dash, r"\d ?") and re.match(EQUATION, later):
        return True
    if not (second := re.match(r" ?(\d+)(?![\d^])", later)):
        return False
    first = preceded(dash, r" [=+*×] (\d+) ")
    return bool(preceded(dash, r"\^\d+ ?") or (first and int(first[1]) > int(second[1])))


def _joins(match: Match, low: Match, high: Match) -> bool:
    """Could the sign join these numbers, by how it is spaced and which way they run?"""
    sign, space_before, space_after = match[0], low[4], high[1]
    first, second = (re.sub(r"\D", "", end[2].partition(".")[0]) for end in (low, high))
    rises = (len(first), first) <= (len(second), second) or not second
    if space_before and not space_after:  # "in 2019 ~50 came", "at 6 -5°C", but "10 -15 minutes"
        return (
            sign not in _TILDES and rises and not re.match(r"[\d.]+ ?(?:°|deg|C\b)", after(match))
        )
    if sign == "—":
        return rises and len(second) - len(first) <= 1
    if space_before:  # a score may fall, but "Step 1 - 2 eggs" and "2019 - 5 tips" are headings
        is_heading = preceded(match, rf"(?i)\b(?:{any_of(NUMBERED)}|day|week|level|option) \d+ ")
        return not is_heading and (rises or len(first) <= 3)
    if sign not in _HYPHENS:
        return True
    # No range is part of a longer name, as in Llama-2-7B, or runs far backwards.
    in_a_name = re.search(r"[A-Za-z]-?$|\d-$", low[1]) and not re.search(r"\dT$|\d+x$", low[1])
    backwards = len(first) > 2 and len(second) == 1 and first[-1] > second and "," not in high[2]
    return not (in_a_name or backwards or re.match(r"\d+-(?:\d|\w\w?\b)", after(match)))
