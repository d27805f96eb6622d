"""Roman numerals, which only their neighbours tell from words and initials."""

import re

from voices.language.english import lexicon, numbers
from voices.language.english import word_classes as wc
from voices.language.english.tables import listed
from voices.language.english.tokens.abbreviations import starts_a_sentence
from voices.language.english.tokens.acronyms import FIRST_NAMES, is_name
from voices.language.english.tokens.rules import (
    Match,
    Rules,
    Start,
    after,
    preceded,
    word_after,
    word_before,
)
from voices.language.text.roman_numerals import ROMAN_NUMERAL, from_roman

rule = Rules()
# Any numeral may follow these.
_PARTS = listed("chapter part volume vol book act scene canto psalm article title section bowl")
# After these, X and XL are more likely letters.
_RANKS = listed(
    "war phase stage type class level grade appendix episode round figure table tier division page"
    " pages schedule category series mark mk annex group unit plate factor apollo saturn vatican"
)
_RULERS = listed(
    "Henry Edward George Charles James William Richard Elizabeth Mary Louis Napoleon Philip Peter"
    " Catherine Alexander Nicholas Frederick Francis Leo Pius Benedict Constantine Ramses Ramesses"
    " Wilhelm Ferdinand Ivan Otto Gregory Clement Innocent Urban Alfonso Gustav Leopold Darius"
    " Ptolemy Mehmed Felipe Isabella Rudolf Maximilian Justinian Amenhotep Thutmose Selim Murad"
)
_CROWNED = (
    r"\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Czar|Sultan|Prince|Duke|Count|Kaiser|Pharaoh|Shah)"
    r" (?:[A-Z]\w+ ){1,2}"
)
_AFTER_THE_PRONOUN = listed(
    "am have do don't think know want need love like hope guess believe feel mean just really"
)
_SMALL = [
    tens + ones
    for tens in ("", "x", "xx", "xxx")
    for ones in " i ii iii iv v vi vii viii ix".split(" ")
][1:]


@rule(_SMALL, r"(?:(?<=^\()|(?<=[\s)]\())([ivx]{1,7})(?=\))")
def _list_item(match: Match) -> str | None:
    is_numeral = match[1] in _SMALL and match[1] != "x"
    return numbers.cardinal(from_roman(match[1].upper())) if is_numeral else None


@rule(
    [Start.CAPITALS, *_SMALL], r"([IVXLCDM]+|[ivx]+)\b(?!['’](?!s)|-(?![IVX])|\.[A-Za-z])(['’]s)?"
)
def _roman(match: Match) -> str | None:
    numeral, name = match[1].upper(), word_before(match)
    is_lone = len(numeral) == 1
    if is_lone and name.lower() not in _PARTS and name.lower() not in _RANKS and not name.istitle():
        return None
    if not ROMAN_NUMERAL.fullmatch(numeral):
        return None
    value, ending = from_roman(numeral), "'s" if match[2] else ""
    if _numbers_a_part(match, name):
        return numbers.cardinal(value) + ending
    if numeral.lower() in _SMALL and _numbers_a_person(match, name):
        return f"the {numbers.ordinal(value)}{ending}"
    if match[1].isupper() and not is_lone and _is_nothing_else(match, name):
        return (numbers.year(value) if len(value) == 4 else numbers.cardinal(value)) + ending
    return None


def _numbers_a_part(match: Match, name: str) -> bool:
    numeral, is_part = match[1].upper(), name.lower() in _PARTS
    if not (is_part or name.lower() in _RANKS):
        return False
    if numeral.lower() not in _SMALL:  # "Part C" is a letter
        return is_part and name[0].isupper() and bool(re.search("[IVX]", numeral))
    if numeral != "I":
        return len(numeral) > 1 or (name[0].isupper() and (is_part or numeral == "V"))
    if name.istitle() and match[1] == "I":
        # "Tell Mark I called", and "in this Chapter I explain".
        ends_a_phrase = name == "Mark" and not _is_a_subject(match)
        ends_a_phrase |= bool(preceded(match, r"\b(?i:this|that|each|next|last) \w+ "))
        return word_after(match) not in _AFTER_THE_PRONOUN and not (
            ends_a_phrase and _has_a_verb(match)
        )
    if preceded(match, "(?i)world war "):
        return True
    is_pronoun = _has_a_verb(match) or word_after(match).lower() in _AFTER_THE_PRONOUN
    return not is_pronoun and (match[1] == "I" or is_part)  # "type I diabetes"


def _numbers_a_person(match: Match, name: str) -> bool:
    numeral = match[1].upper()
    if match[1].islower():
        return len(numeral) > 1 and name.title() in _RULERS
    if numeral == "I" and word_after(match) in _AFTER_THE_PRONOUN:
        return False
    if preceded(match, _CROWNED):
        return True
    if len(numeral) > 1:
        is_heir = numeral in ("II", "III", "IV") and _follows_a_full_name(match)
        return (
            is_heir or name.title() in _RULERS or (name.istitle() and name.lower() in FIRST_NAMES)
        )
    surname = re.match(r"\. ([A-Z]\w*)", after(match))  # as in James I. Smith
    if name not in _RULERS or (surname and not starts_a_sentence(surname[1])):
        return False
    return numeral != "I" or not _has_a_verb(match) or _is_a_subject(match)


def _follows_a_full_name(match: Match) -> bool:
    """Is it like "Owen Marsh III"? A title such as "Star Trek II" starts with an ordinary word."""
    names = preceded(match, r"(\b(?:[Tt]he|[Aa]n?|[Mm]y) )?((?:[A-Z][A-Za-z'’]*\.?,? ){2,4})")
    if not names or names[1]:
        return False
    *given, surname = names[2].replace(",", "").split()
    if is_name(surname) and lexicon.look_up(surname.lower()) and wc.uses(given[-1].lower()) < 3:
        return True
    return any(name.endswith(".") or is_name(name) for name in given)


def _has_a_verb(match: Match) -> bool:
    """Could the next word follow the pronoun "I"?"""
    word = word_after(match).lower()
    kinds = wc.classes(word)
    if word in wc.CLOSED_CLASSES:
        return kinds in ("modal", "do", "have", "be", "not", "degree") and word not in ("is", "has")
    may_be_a_verb = wc.VERB in kinds and word not in ("trial", "study", "test")
    return bool(word) and (may_be_a_verb or kinds[:1] not in (wc.NOUN, wc.PLURAL, wc.VERB_WITH_S))


def _is_a_subject(match: Match) -> bool:
    """Does the name start a clause or belong to a noun? It does not in "tell Mary I called"."""
    openers = r"^|[.,;:(\"“] ?|\b(?i:of|under|by|when|after|that|and|the|his|her|son|father|\d+) "
    return bool(preceded(match, rf"(?:{openers})[A-Z]\w+ "))


def _is_nothing_else(match: Match, name: str) -> bool:
    """MIX is a word, and IV a drip, except after a name or at the head of a line."""
    numeral = match[1]
    if numeral not in ("IV", "XX", "XXX"):
        return numeral.lower() in _SMALL or len(numeral) > 4
    is_heading = preceded(match, r"^|\n") and re.match(r"\.(?!\w)|\n", after(match))
    in_a_title = name.istitle() and (is_name(name) or preceded(match, r"[\w,] \w+ "))
    return bool(is_heading or in_a_title or preceded(match, r"\b[IVX]+(?:[-–]|, | and | or | to )"))
