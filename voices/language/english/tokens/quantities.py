"""Numbers that count or measure: ordinals, fractions, ranges and decimals."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english.numbers import NUMBER, SCALES, VULGAR, WHOLE
from voices.language.english.tables import listed
from voices.language.english.tokens.rules import (
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
    word_before,
)
from voices.language.english.tokens.units import named, starts_with_a_unit

rule = Rules()
_NUMBER_STARTS = (Start.DIGIT, ".")
_SAID_AS_PAIRS = listed("24/7 24-7 24x7 9/11 7/11 7-11 50-50 20-20 60-40 80-20 70-30")
_SCORING = r"(?i)\b(?:rat(?:ed?|ing)|scor(?:e[ds]?|ing)|g[ai]ves?|got|marks?|grade)\b"
_COUNTED_OFF = listed("page step part slide question episode day round level epoch")


@rule(Start.DIGIT, rf"({WHOLE})(?i:st|nd|rd|th)(s?)\b")
def _ordinal(match: Match) -> str:
    return numbers.ordinal(match[1]) + match[2]


@rule(Start.DIGIT, r"(?<![/-])(\d{1,3})([-/x])(\d{1,3})(?![\w/%-]|[.,]\d)")
def _pair(match: Match) -> str | None:
    """Two numbers that are neither a fraction nor a range."""
    one, other = int(match[1]), int(match[3])
    first, second = numbers.cardinal(match[1]), numbers.cardinal(match[3])
    if starts_with_a_unit(after(match)) or re.match(" of | (?:cup|inch|mile)", after(match)):
        return None
    if match[2] == "/" and one <= other:
        if follows(match, _COUNTED_OFF):
            return f"{first} of {second}"
        if other in (10, 100) or is_out_of(match):
            return f"{first} out of {second}"
    split = match[2] == "/" and one > 9 and (one + other == 100 or one in (20, other))
    dated = match[0] == "7-11" and re.match(" [a-z]+s\\b", after(match))
    return f"{first} {second}" if split or (match[0] in _SAID_AS_PAIRS and not dated) else None


@rule(
    [Start.DIGIT, *VULGAR],
    rf"(?:(\d{{1,3}})[ -]?)??(?:([{VULGAR}])"
    r"|(?<![\d/])([1-9]\d?)[/⁄]([1-9]\d{0,2})(?i:ths?|rds?|nds?)?(?![\d/]|[.,]\d))",
)
def _fraction(match: Match) -> str | None:
    top, bottom = (
        unicodedata.normalize("NFKC", match[2]).split("⁄") if match[2] else match.group(3, 4)
    )
    return fraction(match[1], top, bottom) if int(top) < int(bottom) else None


def is_out_of(match: Match) -> bool:
    """Is a pair of numbers a score, or a place in a series?"""
    scored = re.search(_SCORING, before(match)) or after(match).startswith(" star")
    return bool(scored) or follows(match, _COUNTED_OFF)


def fraction(whole: str | None, top: str, bottom: str) -> str:
    """('2', '3', '4') -> 'two and three quarters'."""
    part = {"2": "half", "4": "quarter"}.get(bottom) or numbers.ordinal(bottom).removeprefix("one ")
    count = "a" if whole and top == "1" and part[0] != "e" else numbers.cardinal(top)
    start = f"{numbers.cardinal(whole)} and" if whole else ""
    return f"{start} {count} {named(part, plural=top != '1')}"


@rule(Start.DIGIT, r"""(?<![°\d])(?<!° )(\d)['’′] ?(\d\d?)(?:["”″]|''|(?![\w.]))""")
def _height(match: Match) -> str:
    return f"{numbers.cardinal(match[1])} foot {numbers.cardinal(match[2])}"


@rule(
    _NUMBER_STARTS, rf"({NUMBER})(k|M|bn|mn|K(?= [a-z]+s\b)|m(?= (?:people|[a-z]+ers|views)\b))\b"
)
def _scaled(match: Match) -> str | None:
    screen = match[0] in ("4K", "8K", "5K", "4k", "3M")
    return None if screen else f"{numbers.decimal(match[1])} {SCALES[match[2]]}"


@rule(
    Start.DIGIT,
    r"(?<!\b\d )(?<!\b\d\d )(?<!\b\d{3} )"
    r"[1-9]\d{0,2}(?:([ \u2009\u202f'])\d{3})+(?! ?\d|-|[.,]\d{3})",
)
def _spaced_thousands(match: Match) -> str | None:
    first, *groups = match[0].split(match[1])
    surely = match[1] != " " or any(group[0] == "0" for group in groups)
    labelled = word_before(match).istitle() and not follows(match, ("about", "some", "over"))
    likely = len(first) < 3 and not labelled and after(match)[:1] != "/"
    return numbers.cardinal(first + "".join(groups)) if surely or likely else None


@rule(Start.DIGIT, r"[1-9]\d{0,2}(?:\.\d{3})+,\d+|\d+,\d\d?(?= ?(?:%|°|k?[mg]\b))")
def _decimal_comma(match: Match) -> str:
    return numbers.decimal(match[0].replace(".", "").replace(",", "."))


@rule(_NUMBER_STARTS, rf"({NUMBER})(['’]s\b)?")
def _number(match: Match) -> str:
    said = numbers.decimal(match[1])
    return said + "'s" if match[2] else said
