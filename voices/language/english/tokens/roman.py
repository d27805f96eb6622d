"""Roman numerals, which only their neighbours tell from words and initials."""

import re

from voices.language.english import numbers
from voices.language.english import word_classes as wc
from voices.language.english.tables import listed
from voices.language.english.tokens.abbreviations import starts_a_sentence
from voices.language.english.tokens.acronyms import FIRST_NAMES
from voices.language.english.tokens.rules import Match, Rules, Start, after, before, word_before

rule = Rules()
_NUMBERED = listed(
    "chapter part volume vol book act scene section article title war phase stage type class level"
    " grade appendix episode bowl round figure table tier apollo rocky vatican division page pages"
    " schedule category series mark mk canto psalm annex league group unit plate factor saturn"
)
_RULERS = listed(
    "Henry Edward George Charles James William Richard Elizabeth Mary Louis Napoleon Philip Peter"
    " Catherine Alexander Nicholas Frederick Francis Leo Pius Benedict Constantine Ramses Ramesses"
    " Wilhelm Ferdinand Ivan Otto Gregory Clement Innocent Urban Alfonso Gustav Leopold Darius"
    " Ptolemy Mehmed Felipe Isabella Rudolf Maximilian Justinian Amenhotep Thutmose Selim Murad"
)
_CROWNED = (
    r"\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Czar|Sultan|Prince|Duke|Count|Kaiser|Pharaoh|Shah)"
    r" (?:[A-Z]\w+ ){1,2}$"
)
_SMALL = [
    tens + ones
    for tens in ("", "x", "xx", "xxx")
    for ones in " i ii iii iv v vi vii viii ix".split(" ")
][1:]


@rule(_SMALL, r"(?:(?<=^\()|(?<=[\s)]\())([ivx]{1,7})(?=\))")
def _list_item(match: Match) -> str | None:
    is_numeral = match[1] in _SMALL and match[1] != "x"
    return numbers.cardinal(numbers.from_roman(match[1].upper())) if is_numeral else None


@rule([Start.CAPITALS, *_SMALL], r"([IVXLCDM]+|[ivx]+)\b(?!['’](?!s)|-|\.[A-Za-z])(['’]s)?")
def _roman(match: Match) -> str | None:
    numeral, name = match[1].upper(), word_before(match)
    if (numeral == "I" and not name.istitle()) or not numbers.ROMAN_NUMERAL.fullmatch(numeral):
        return None
    value, ending = numbers.from_roman(numeral), "'s" if match[2] else ""
    small = set(numeral) <= set("IVX")
    # A lone letter may be "I" or a label, and MIX is a word, so those need plainer evidence.
    plain = small and len(numeral) > 1
    if name.lower() in _NUMBERED and (plain or (name[0].isupper() and (small or len(numeral) > 1))):
        is_pronoun = name == "Mark" and numeral == "I" and _is_told(match)
        return None if is_pronoun else numbers.cardinal(value) + ending
    if match[1].islower():
        return None
    if small and _is_regnal(match, name, plain=plain):
        return f"the {numbers.ordinal(value)}{ending}"
    titled = name.istitle() and not starts_a_sentence(name)
    if (plain and (titled or numeral not in ("IV", "XX", "XXX"))) or len(numeral) > 4:
        return numbers.cardinal(value) + ending
    return None


def _is_regnal(match: Match, name: str, *, plain: bool) -> bool:
    if re.search(_CROWNED, before(match)):
        return True
    if plain:
        names = re.findall(r"[A-Z]\w+(?= (?:[A-Z][\w.]* ){0,2}$)", before(match))
        return any(one in _RULERS or one.lower() in FIRST_NAMES for one in names)
    surname = re.match(r"\. ([A-Z]\w*)", after(match))  # as in James I. Smith
    if name not in _RULERS or (surname and not starts_a_sentence(surname[1])):
        return False
    return match[1] != "I" or not _is_told(match)


def _is_told(match: Match) -> bool:
    """Is it like "tell Mary I called", where a verb comes before the name?"""
    verb = re.search(r"(\w+) \w+ $", before(match))
    kind = wc.classes(verb[1].lower()) if verb else ""
    return kind[:1] in (wc.VERB, wc.PAST) and bool(re.match(" (?!of|in|and)[a-z]", after(match)))
