"""Whether a number counts or measures something. If so, it is no code, date or time.

Each function takes the text that follows the number.
"""

import re

from voices.language.english import word_classes as wc
from voices.language.english.tables import any_of, listed
from voices.language.english.tokens.units import starts_with_a_unit

# These measure in the singular too, as in "a 1250 mile trip".
_MEASURES = listed(
    "hundred thousand million billion trillion percent dollar euro pound cent buck quid yen yuan"
    " rupee inch inches foot feet yard mile meter metre kilometer kilometre acre hectare square"
    " gram kilo kilogram ounce ton tonne liter litre gallon pint quart cup teaspoon tablespoon"
    " degree calorie watt volt minute hour"
)
_IN_THE_PLURAL = listed("second day week month year time point page word vote")
_MEASURE = re.compile(
    rf" ?%| per cent|[ -](?:{any_of(_MEASURES)})s?\b"
    rf"| (?:{any_of(_IN_THE_PLURAL)})s\b|-(?:{any_of(_IN_THE_PLURAL)})\b",
    re.IGNORECASE,
)
_PLURALS_WITHOUT_S = listed("people men women children staff police sheep cattle fish aircraft")
_REST_OF_A_RANGE = re.compile(r"^[-–~]\d[\d.,]*")


def measures(later: str) -> bool:
    """Does a unit follow, as a symbol or in words?

    >>> measures(" km away"), measures("-20 dollars"), measures(" chairs")
    (True, True, False)
    """
    later = _REST_OF_A_RANGE.sub("", later)
    return starts_with_a_unit(later) or bool(_MEASURE.match(later))


def counts(later: str) -> bool:
    """Does a unit follow, or "of", or a noun phrase in the plural?

    >>> counts(" new office chairs"), counts(" of them"), counts(" has windows")
    (True, True, False)
    """
    if measures(later) or later.startswith(" of "):
        return True
    phrase = re.match(r"(?: [A-Za-z]+\b(?!['’])){0,3}", _REST_OF_A_RANGE.sub("", later))
    for word in phrase[0].lower().split() if phrase else ():
        kind = wc.classes(word)[:1]
        if kind == wc.PLURAL or word in _PLURALS_WITHOUT_S or (not kind and word.endswith("s")):
            return True
        if kind not in (wc.ADJECTIVE, wc.NOUN) and word not in ("more", "other"):
            break
    return False
