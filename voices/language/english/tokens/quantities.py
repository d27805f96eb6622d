"""Numbers that count or measure: ordinals, fractions, scores and decimals."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english import word_classes as wc
from voices.language.english.numbers import NUMBER, SCALES, SPACED, VULGAR, WHOLE
from voices.language.english.tables import listed
from voices.language.english.tokens.counting import counts, measures
from voices.language.english.tokens.rules import (
    Match,
    Rules,
    Start,
    after,
    follows,
    preceded,
    word_after,
    word_before,
)
from voices.language.english.tokens.units import named

rule = Rules()
_NUMBER_STARTS = (Start.DIGIT, ".")
SAID_AS_PAIRS = listed("24/7 24-7 24x7 9/11")
#: Nouns that a number follows, to give a place in a series.
NUMBERED = listed("page step part slide question episode chapter track lesson season")
#: The denominators of the fractions that people measure with.
HALVINGS = (2, 3, 4, 8, 16, 32, 64)
#: Words that come before an amount, and not before a year or a label.
BEFORE_AN_AMOUNT = listed(
    "about almost approximately around exactly least nearly only over roughly some than"
)
BEFORE_A_SUM = listed(
    "cost costs paid pay owe owes earn earns worth totals equals plus minus times"
)
_SCORED = (
    r"(?i)\b(?:scor(?:e[ds]?|ing)|rat(?:e[ds]?|ing)|marks?|grade|got|answered|g[ai]ve(?= \w+ ))"
    r"(?: it| th(?:e|is|at) \w+| this| them| him| her| me| of| is| was|:)?(?: an?)? "
)
# "2/3 days" means two or three.
_NOT_IN_FRACTIONS = r" ?(?:days|weeks|months|years|times|minutes|mins|[cm]m)\b"
# "2m" is two million before these, and two meters before any other.
_IN_MILLIONS = listed(
    "people users viewers views visitors customers subscribers followers listeners readers voters"
    " votes workers jobs homes households children adults residents passengers tourists copies"
    " units shares tonnes tons barrels doses downloads dollars pounds euros years"
)


@rule(Start.DIGIT, rf"({WHOLE})(?i:st(?! \d\d? ?lb)|nd|rd|th)(s?)\b")
def _ordinal(match: Match) -> str:
    return numbers.ordinal(match[1]) + match[2]


@rule(
    Start.DIGIT,
    r"(?<![/.:-])([1-9]\d{0,2}|0)([-/x])([1-9]\d{0,2}|0)(?:(?![\w/%]|[-.,:]\d)|(?=[cm]m))",
)
def _pair(match: Match) -> str | None:
    """Two numbers that are neither a fraction nor a range."""
    one, other = int(match[1]), int(match[3])
    is_split = min(one, other) > 9 and one + other == 100 and one % 5 == 0
    link: str | None
    if match[0] in SAID_AS_PAIRS and not measures(after(match)):
        link = ""
    elif match[2] == "/":
        link = _slash(match, one, other, is_split=is_split)
    elif match[2] == "-" and not measures(after(match)) and not re.match(r" ?=| \d/", after(match)):
        link = "" if one == other or (is_split and one > other) else None
    else:
        link = None
    if link is None:
        return None
    return f"{numbers.cardinal(match[1])} {link} {numbers.cardinal(match[3])}"


def _slash(match: Match, one: int, other: int, *, is_split: bool) -> str | None:
    """Return the words for a slash between two numbers, or None if they are a fraction."""
    later = after(match)
    if preceded(match, r"(?i)\bodds(?: of| are| were|:)? "):
        return "to"
    if 1 < one < other != 10 and re.match(_NOT_IN_FRACTIONS, later):
        return "slash"
    if one < other and (later.startswith(" of ") or (measures(later) and other in HALVINGS)):
        return None
    if follows(match, ("size", "sizes", "age", "ages", "aged", "year", "years")):
        return "slash"
    if one <= other and follows(match, NUMBERED):
        return "of"
    if 0 < one < other and (other in HALVINGS or (measures(later) and (one == 1 or other < 10))):
        return "out of" if preceded(match, r"\bscored ") else None
    is_score = preceded(match, _SCORED) or (one > 1 and other in (10, 100)) or one == other < 10
    if one <= other and (is_score or (counts(later) and not is_split)):
        return "out of"
    if 0 < one < other and (other <= 10 or other == 12 or (one == 1 and other > 31)):
        return None
    may_be_a_date = one <= 12 and one < other <= 31  # which is often said as its two numbers
    return "" if is_split or one == other or may_be_a_date else "over"


@rule(
    [Start.DIGIT, *VULGAR],
    rf"(?:(?<![A-Za-z])(\d{{1,3}})[ -]?)??(?:([{VULGAR}])"
    r"|(?<![\d/])([1-9]\d?)[/⁄]([1-9]\d{0,2})(?i:ths?|rds?|nds?)?(?![\d/]|[.,]\d))",
)
def _fraction(match: Match) -> str | None:
    top, bottom = (
        unicodedata.normalize("NFKC", match[2]).split("⁄") if match[2] else match.group(3, 4)
    )
    is_another_number = match[1] and int(bottom) > 9 and int(bottom) not in HALVINGS
    return None if int(top) >= int(bottom) or is_another_number else fraction(match[1], top, bottom)


def fraction(whole: str | None, top: str, bottom: str) -> str:
    """('2', '3', '4') -> 'two and three quarters'."""
    part = {"2": "half", "4": "quarter"}.get(bottom) or numbers.ordinal(bottom).removeprefix("one ")
    count = "a" if whole and top == "1" and part[0] != "e" else numbers.cardinal(top)
    start = f"{numbers.cardinal(whole)} and" if whole else ""
    return f"{start} {count} {named(part, plural=top != '1')}"


@rule(Start.DIGIT, r"""(?<![°\d])(?<!° )(\d)['’′] ?(1[01]|\d)(?:["”″]|''|(?![\w'’′]|\.\d))""")
def _height(match: Match) -> str:
    return f"{numbers.cardinal(match[1])} foot {numbers.cardinal(match[2])}"


@rule(_NUMBER_STARTS, rf"({NUMBER})([kKmM]|bn|mn)\b")
def _scaled(match: Match) -> str | None:
    """A letter may be only a letter, as in "a 10k run" and "4K films", or a unit."""
    letter, later = match[2], after(match)
    is_named = preceded(match, r"(?i)\b(?:an?|my|your|his|her|their) ")
    if letter == "m":
        scales = any(word in _IN_MILLIONS for word in re.findall("[a-z]+", later)[:2])
        scales = scales and counts(later) and not later.startswith(" of ")
    elif letter == "M":
        scales = counts(later) or len(match[1]) > 1
    elif letter in "kK":
        is_large = re.fullmatch(r"[5-9]\d|\d{3}|\d+\.\d", match[1]) and not is_named
        is_a_rate = re.match(r" (?:a|per) (?:year|month)\b", later)
        has_a_noun = counts(later) or word_after(match) in ("likes", "reads", "saves", "follows")
        is_counted = (has_a_noun or is_a_rate) and not re.fullmatch(r"[48]|\d{4}", match[1])
        scales = bool(is_large or is_counted)
    else:
        scales = True
    return f"{numbers.decimal(match[1])} {SCALES[letter]}" if scales else None


@rule(
    Start.DIGIT,
    r"(?<![A-Za-z/:-])(?<!\b\d )(?<!\b\d\d )(?<!\b\d{3} )"
    rf"(?:({SPACED})|[1-9]\d{{0,2}} \d{{3}})(\.\d\d?)?(?! ?\d|[-/]|[.,]\d)",
)
def _spaced_thousands(match: Match) -> str | None:
    """ "2 500" may be two numbers. After "about" it is one, and so is "12 500" after a verb."""
    previous = wc.classes(word_before(match).lower())
    is_an_object = previous in ("have", "be", "of") or previous[:1] in (wc.VERB_WITH_S, wc.PAST)
    noun = word_after(match)  # in "12 200 word essays", it is no plural
    is_plural = noun == "people" or wc.PLURAL in wc.classes(noun)
    is_likely = is_an_object and is_plural and match[0][1] != " " and not follows(match, ("aged",))
    is_a_size = re.match(r" ?(?:g|ml|mg|times)\b", after(match))  # "about 2 400 g tins"
    is_an_amount = counts(after(match)) or not noun
    is_placed = is_likely or follows(match, BEFORE_AN_AMOUNT)
    if not (match[1] or (is_placed and is_an_amount and not is_a_size)):
        return None
    return numbers.decimal(re.sub(r"[\s']", "", match[0]))


@rule(
    Start.DIGIT,
    r"[1-9]\d{0,2}(?:\.\d{3}){1,4},\d+"
    r"|(?<!,)\d+,\d\d?(?= ?(?:%|°|[kcmd]?[mglL]\b))|(?<!,)0,0\d\b(?!,)",
)
def _decimal_comma(match: Match) -> str:
    return numbers.decimal(match[0].replace(".", "").replace(",", "."))


@rule(_NUMBER_STARTS, rf"({NUMBER})(['’]s\b)?")
def _number(match: Match) -> str:
    said = numbers.decimal(match[1])
    return said + "'s" if match[2] else said
