"""Postal addresses in the US."""

import re

from voices.language.english import numbers
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.abbreviations import TITLES, starts_a_sentence
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    word_before,
)

rule = Rules()
_STREETS = table(
    "Dr = drive, St = street, Ave = avenue, Rd = road, Blvd = boulevard, Ln = lane, Hwy = highway,"
    " Pkwy = parkway, Expy = expressway, Fwy = freeway, Tpke = turnpike, Ct = court, Pl = place,"
    " Sq = square, Cir = circle, Ter Terr = terrace, Trl = trail, Cres = crescent, Rte = route"
)
_ONLY_AFTER_A_NAME = listed("Ct Pl Sq Cir Ter Terr Cres")
_DIRECTIONS = table(
    "N = north, S = south, E = east, W = west, NE = northeast, NW = northwest, SE = southeast,"
    " SW = southwest"
)
_STATES = table(
    "AL Ala = alabama, AK = alaska, AZ Ariz = arizona, AR Ark = arkansas, CA Calif = california,"
    " CO Colo = colorado, CT Conn = connecticut, DE Del = delaware, FL Fla = florida,"
    " GA Ga = georgia, HI = hawaii, ID = idaho, IL Ill = illinois, IN Ind = indiana, IA = iowa,"
    " KS Kan = kansas, KY Ky = kentucky, LA La = louisiana, ME = maine, MD Md = maryland,"
    " MA Mass = massachusetts, MI Mich = michigan, MN Minn = minnesota, MS Miss = mississippi,"
    " MO Mo = missouri, MT Mont = montana, NE Neb = nebraska, NV Nev = nevada,"
    " NH = new hampshire, NJ = new jersey, NM = new mexico, NY = new york, NC = north carolina,"
    " ND = north dakota, OH = ohio, OK Okla = oklahoma, OR Ore = oregon, PA Pa = pennsylvania,"
    " RI = rhode island, SC = south carolina, SD = south dakota, TN Tenn = tennessee,"
    " TX Tex = texas, UT = utah, VT Vt = vermont, VA Va = virginia, WA Wash = washington,"
    " WV = west virginia, WI Wis = wisconsin, WY Wyo = wyoming, DC = D C"
)
# These are also words or degrees, as in "Ann Lee, MD".
_DOUBTFUL = listed("AL CO DE HI ID IN LA MA MD ME MS OH OK OR PA Del Ill La Miss Mo Pa")
_KIND = rf"(?i:{any_of([*_STREETS, *_STREETS.values(), 'way'])})\b"
_NAME = r"(?:[A-Z][\w'’]*\.?|\d+(?:st|nd|rd|th))"
_STREET = rf"(?:{_NAME} ){{1,4}}{_KIND}"
_PLACE = r"(?:[A-Z][a-z.]+ ){0,2}[A-Z][a-z]+, $"


@rule(Start.DIGIT, rf"\d{{3,4}}(?= {_STREET})")
def _house_number(match: Match) -> str | None:
    return None if word_before(match).lower() in ("in", "since") else numbers.paired(match[0])


@rule(_DIRECTIONS, rf"({any_of(_DIRECTIONS)})\b(?:\.?(?= {_STREET})()|{GOES_ON})")
def _direction(match: Match) -> str | None:
    if match[2] is not None:
        placed = re.search(r"(?:\d|\b(?:on|at|onto|to|down|along)) $", before(match))
        return _DIRECTIONS[match[1]] if placed else None
    after_a_street = re.search(rf"{_NAME} {_KIND}\.? $", before(match))
    return _DIRECTIONS[match[1]] if after_a_street else None


@rule(_STREETS, rf"(?<![\w'’])(?ai:({any_of(_STREETS)}))\b(?:\.(?= [NS][EW]\b)|{GOES_ON})")
def _street(match: Match) -> str | None:
    kind, name = match[1].title(), word_before(match)
    following = re.match(r"\.?(?: +| *\n *)([A-Z]\w*)", after(match))
    named = name[:1].isdigit() or (name[:1].isupper() and not starts_a_sentence(name))
    if match[1] != kind:  # in lower case or capitals, it needs a whole address
        numbered = re.search(rf"\b\d+ (?:{_NAME} ){{1,3}}$|\d(?:st|nd|rd|th) $", before(match))
        return _STREETS[kind] if numbered else None
    if kind in _ONLY_AFTER_A_NAME and not named:
        return None
    if kind not in TITLES or not following or following[1] in _DIRECTIONS:
        return _STREETS[kind]
    # In "Call Dr. Lee", the capital only starts the sentence; in "on Oak Dr. Turn", it names.
    placed = re.search(r"(?:\d|\b(?:on|at|to|down|along)) (?:\w+\.? ){1,3}$", before(match))
    return _STREETS[kind] if named and (placed or starts_a_sentence(following[1])) else None


@rule(
    _STATES,
    rf"(?<=[a-z,] )({any_of(_STATES)})(?:(?<=[A-Z])|(?=\.))(?![\w'’&/-])"
    rf"{GOES_ON}(,? \d{{5}}(?:-\d{{4}})?\b)?",
)
def _state(match: Match) -> str | None:
    earlier = before(match)
    if match[2]:
        return f"{_STATES[match[1]]} {' , '.join(map(numbers.digits, match[2].split('-')))}"
    located = re.search(rf"(?:\b(?i:in|to|from|of|near|at|outside) |{_KIND}\.?, ){_PLACE}", earlier)
    titled = match[1] in ("MD", "MA", "MS", "Miss") and not re.search(
        rf"\b(?i:in|near) {_PLACE}", earlier
    )
    sure = (located and not titled) if match[1] in _DOUBTFUL else re.search(_PLACE, earlier)
    return _STATES[match[1]] if sure else None


def written_out(address: str) -> str:
    """Expand the short forms in what is known to be an address, where rules would need proof."""

    def expanded(match: Match) -> str:
        word, ends_a_part = match[1], re.match(r",| \d|$| [NS][EW]\b", after(match))
        if (
            word in _STATES
            and re.fullmatch(r"[\d ,-]*(?:USA?)?", after(match))
            and "," in before(match)
        ):
            return match[0] if after(match) else _STATES[word]  # a rule reads it with its ZIP code
        return _DIRECTIONS.get(word) or (ends_a_part and _STREETS.get(word.title())) or match[0]

    return re.sub(r"\b([A-Za-z]{1,4})\b\.?", expanded, address)
