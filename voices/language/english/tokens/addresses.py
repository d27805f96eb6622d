"""Streets, house numbers and the points of the compass."""

import re

from voices.language.english import numbers
from voices.language.english.tables import any_of, table
from voices.language.english.tokens.abbreviations import starts_a_sentence
from voices.language.english.tokens.acronyms import is_name
from voices.language.english.tokens.counting import counts
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
    preceded,
    word_before,
)
from voices.language.english.tokens.states import STATES
from voices.language.english.word_classes import CLOSED_CLASSES

rule = Rules()
_STREETS = table(
    "Dr = drive, St = street, Ave = avenue, Rd = road, Blvd = boulevard, Ln = lane, Hwy = highway,"
    " Pkwy = parkway, Expy = expressway, Fwy = freeway, Tpke = turnpike, Ct = court, Pl = place,"
    " Sq = square, Cir = circle, Ter Terr = terrace, Trl = trail, Cres = crescent, Rte = route"
)
_NOTHING_ELSE = ("Blvd", "Hwy", "Pkwy", "Expy", "Fwy", "Tpke", "Rte")
_DIRECTIONS = table(
    "N = north, S = south, E = east, W = west, NE = northeast, NW = northwest, SE = southeast,"
    " SW = southwest"
)
_DIRECTIONS |= {
    side + corner: f"{_DIRECTIONS[side]} {_DIRECTIONS[corner]}"
    for corner in ("NE", "NW", "SE", "SW")
    for side in corner
}
_KIND = rf"(?i:{any_of([*_STREETS, *_STREETS.values(), 'way'])})\b"
_NAME = r"(?:[A-Z][\w'’]{0,30}\.?|\d{1,3}(?:st|nd|rd|th))"
_STREET = rf"(?:{_NAME} ){{1,4}}{_KIND}"
_BEFORE_A_DIRECTION = (
    r"(?i)\b(?:winds?(?: \w+(?:ing|ed)| turns| is| are| was| were| will be|:)?(?: light| strong)?"
    r"|miles?|km|head(?:ing|ed|s)?|mov(?:ing|ed|es)|fac(?:ing|es)|veering|backing|bearing|due) "
)
_AFTER_A_DIRECTION = r"[ -](?:winds?|breeze|gales?|swell|corner|coast|side|facing)\b"


@rule(Start.DIGIT, rf"\d{{3,4}}(?=( {_STREET}))")
def _house_number(match: Match) -> str | None:
    """Not in "in 1929 Wall Street fell" or "250 Wall Street bankers"."""
    is_a_count = counts(after(match)[len(match[1]) :])
    return None if is_a_count or follows(match, ("in", "since")) else numbers.paired(match[0])


@rule(_DIRECTIONS, rf"({any_of(_DIRECTIONS)})\b(?![&'’]|\.[A-Z])(?:\.?(?= {_STREET})()|{GOES_ON})")
def _direction(match: Match) -> str | None:
    if match[2] is not None:  # before a street
        is_placed = bool(preceded(match, r"(?:\d|\b(?:on|at|onto|to|down|along)) "))
    else:
        is_placed = _gives_a_direction(match)
    return _DIRECTIONS[match[1]] if is_placed else None


def _gives_a_direction(match: Match) -> bool:
    """SW may be software, and W an initial, except after a street, a latitude or a wind."""
    letters, later = len(match[1]), after(match)
    if preceded(match, rf"{_NAME} {_KIND}\.? |°[\d ′'″\".]*[′'″\"] ?"):
        return True
    if preceded(match, _BEFORE_A_DIRECTION):
        return not re.match(r"\.? [A-Z]\.|-", later)
    if letters == 1:
        return False
    if preceded(match, r"\b(?:to|from|in) the ") and (letters == 3 or _ends(later)):
        return True
    return bool(re.match(_AFTER_A_DIRECTION, later)) or (letters == 2 and _starts_a_region(match))


def _ends(later: str) -> bool:
    """Does the noun phrase end here?"""
    word = re.match(r" ([A-Za-z]+)", later)
    return not word or word[1] in CLOSED_CLASSES


def _starts_a_region(match: Match) -> bool:
    name = re.match(r" ([A-Z][a-z]+)", after(match))
    return bool(name and is_name(name[1]) and follows(match, CLOSED_CLASSES))  # "in SE Asia"


@rule(_STREETS, rf"(?<![\w'’])(?ai:({any_of(_STREETS)}))\b(?:\.(?= [NS][EW]\b)|{GOES_ON})")
def _street(match: Match) -> str | None:
    kind, name = match[1].title(), word_before(match)
    if match[1] in _NOTHING_ELSE or match[1] in ("blvd", "hwy", "pkwy"):
        return _STREETS[kind]
    numbered = preceded(match, rf"\b\d+ (?:{_NAME} ){{1,3}}|\d(?:st|nd|rd|th) ")
    following = re.match(r"\.?\s*([A-Za-z]+)", after(match))
    if match[1] != kind:  # in lower case or capitals, it needs more of an address
        street = preceded(match, r"(?i)(?:\b\d+|\bon|\bat|\boff) (?:[a-z]+ )?([a-z]+) ")
        is_usual = kind in ("St", "Ave", "Rd") and not (following and is_name(following[1]))
        named = is_usual and street and street[1].lower() not in CLOSED_CLASSES
        return _STREETS[kind] if numbered or named else None
    if not (numbered or (name[:1].isupper() and not starts_a_sentence(name))):
        return None
    if kind in ("Dr", "St") and following and following[1].istitle():
        # A name makes it a title, as in "Mount St. Helens". A doctor's name may be any word.
        is_title = is_name(following[1]) if kind == "St" else not starts_a_sentence(following[1])
        has_a_house = preceded(match, rf"(?<!\b[Ii]n )\b\d+ (?:{_NAME} ){{1,3}}")
        if is_title and not has_a_house and following[1] not in _DIRECTIONS:
            return None
    return _STREETS[kind]


def written_out(address: str) -> str:
    """Expand the short forms in what is known to be an address, where rules would need proof."""

    def expanded(match: Match) -> str:
        word, ends_a_part = match[1], re.match(r",| \d|$| [NS][EW]\b", after(match))
        if (
            word in STATES
            and re.fullmatch(r"[\d ,-]*(?:USA?)?", after(match))
            and "," in before(match)
        ):
            return match[0] if after(match) else STATES[word]  # a rule reads it with its ZIP code
        return _DIRECTIONS.get(word) or (ends_a_part and _STREETS.get(word.title())) or match[0]

    return re.sub(r"\b([A-Za-z]{1,4})\b\.?", expanded, address)
