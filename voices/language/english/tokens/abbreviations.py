"""Titles, shortened words, initials and Roman numerals."""

import re

from voices.language.context import FUNCTION_WORDS
from voices.language.english import numbers
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    after,
    any_of,
    before,
    table,
    word_after,
    word_before,
)

rule = Rules()
_TITLES = table(
    "Mr = mister, Mrs = missus, Ms = ms, Dr = doctor, Prof = professor, St = saint, Mt = mount,"
    " Ft = fort, Rev = reverend, Fr = father, Gen = general, Col = colonel, Maj = major,"
    " Capt = captain, Lt = lieutenant, Sgt = sergeant, Cpl = corporal, Adm = admiral,"
    " Gov = governor, Sen = senator, Rep = representative, Pres = president, Hon = honorable"
)
_TITLES_WITHOUT_A_STOP = frozenset("Mr Mrs Ms Dr Prof St Mt Capt Lt Sgt".split())
_STREETS = table(
    "Dr = drive, St = street, Ave = avenue, Rd = road, Blvd = boulevard, Ln = lane, Hwy = highway"
)
_SHORTENED = table(
    "etc Etc = et cetera, Jr = junior, Sr = senior, Inc = incorporated, Ltd = limited,"
    " Corp = corporation, Bros = brothers, Dept dept = department, Univ = university,"
    " govt Govt = government, misc Misc = miscellaneous, Tue Tues = tuesday, Thu Thurs = thursday,"
    " Fri = friday, PhD Ph.D = P H D"
)
_ALWAYS_GOING_ON = table(
    "vs Vs = versus, e.g E.g = for example, i.e I.e = that is, approx Approx = approximately,"
    " cf = compare"
)
_BEFORE_A_NUMBER = table(
    "no = number, nos = numbers, p = page, pp = pages, vol = volume, fig = figure, ch = chapter,"
    " sec = section, eq = equation, apt = apartment, ste = suite, ext = extension, ca = circa,"
    " est = established, tel = telephone, rm = room"
)
_NUMBERED = frozenset(
    "chapter part volume vol book act scene section article title war phase stage type class level"
    " grade appendix episode bowl round figure table tier apollo rocky vatican".split()
)
_RULERS = frozenset(
    "Henry Edward George Charles James William Richard Elizabeth Mary Louis Napoleon Philip Peter"
    " Catherine Alexander Nicholas Frederick Francis Leo Pius Benedict Constantine Ramses".split()
)
_SENTENCE_OPENERS = FUNCTION_WORDS | {"then", "this", "what", "how", "now"}


def _starts_a_sentence(word: str) -> bool:
    return word.istitle() and word.lower() in _SENTENCE_OPENERS


@rule(rf"({any_of(_STREETS)})\b{GOES_ON}")
def _street(match: Match) -> str | None:
    name, following = word_before(match), re.match(r"\.?(?: +| *\n *)([A-Z]\w*)", after(match))
    named = name[:1].isdigit() or (name[:1].isupper() and not _starts_a_sentence(name))
    if match[1] not in _TITLES or not following:
        return _STREETS[match[1]]
    # In "Call Dr. Lee", the capital only starts the sentence; in "on Oak Dr. Turn", it names.
    placed = re.search(r"(?:\d|\b(?:on|at|to|down|along)) (?:\w+ ){1,2}$", before(match))
    return _STREETS[match[1]] if named and (placed or _starts_a_sentence(following[1])) else None


@rule(rf"(?ai:({any_of(_TITLES)}))\b(\.?)")
def _title(match: Match) -> str | None:
    title, name = match[1].title(), word_after(match)
    if title in ("Mr", "Mrs") or (match[1], match[2]) in (("Ms", "."), ("dr", "."), ("DR", ".")):
        return _TITLES[title]
    marked = match[2] or match[1] in _TITLES_WITHOUT_A_STOP
    before_a_name = name[:1].isupper() and not _starts_a_sentence(name)
    return _TITLES[title] if marked and match[1][0].isupper() and before_a_name else None


@rule(rf"({any_of(_ALWAYS_GOING_ON)})\b\.?")
def _always_going_on(match: Match) -> str:
    return _ALWAYS_GOING_ON[match[1]]


@rule(rf"({any_of(_SHORTENED)})\b{GOES_ON}")
def _shortened(match: Match) -> str:
    return _SHORTENED[match[1]]


@rule(rf"(?ai:({any_of(_BEFORE_A_NUMBER)}))\.(?= ?\d| [IVX]{{2,}}\b)")
def _before_a_number(match: Match) -> str:
    return _BEFORE_A_NUMBER[match[1].lower()]


rule.say(rf"Co(?=\.){GOES_ON}", "company")
rule.say(r"Mon\.(?=,| \w)", "monday")
rule.say(r"Wed\.(?=,| \w)", "wednesday")
rule.say(r"Sat\.(?=,| \w)", "saturday")
rule.say(r"Sun\.(?=,| \d)", "sunday")
rule.say(rf"et al\b{GOES_ON}", "and others")
rule.say(r"(?<= )v\.(?= [A-Z])", "versus")
rule.say(r"w/o\b", "without")
rule.say(r"w/(?= )", "with")


@rule(r"([IVXLCDM]+|[ivx]+)\b(?!['’](?!s)|-|\.[A-Za-z])(['’]s)?")
def _roman(match: Match) -> str | None:
    numeral, name = match[1].upper(), word_before(match)
    if not numbers.ROMAN_NUMERAL.fullmatch(numeral):
        return None
    value, ending = numbers.from_roman(numeral), "'s" if match[2] else ""
    small = set(numeral) <= set("IVX")
    # A lone letter may be "I" or a label, and MIX is a word, so those need plainer evidence.
    plain = small and len(numeral) > 1
    if name.lower() in _NUMBERED and (plain or (name[0].isupper() and (small or len(numeral) > 1))):
        return numbers.cardinal(value) + ending
    if match[1].islower():
        return None
    if small and (name in _RULERS or (plain and name.istitle() and not _starts_a_sentence(name))):
        surname = re.match(r"\. ([A-Z]\w*)", after(match))  # as in James I. Smith
        if plain or not surname or _starts_a_sentence(surname[1]):
            return f"the {numbers.ordinal(value)}{ending}"
    return (
        numbers.cardinal(value) + ending if plain and numeral not in ("IV", "XX", "XXX") else None
    )


@rule(r"([A-Za-z](?:\.[A-Za-z]\b)+|[A-Z](?=\. ?[A-Z]))(\.?)")
def _initials(match: Match) -> str | None:
    """Their last full stop ends the sentence only if what follows looks like the start of one."""
    following = word_after(match)
    if match[1] == "I" and not word_before(match).istitle() and len(following) > 1:
        return None
    ends = match[2] and not re.match(r"[,;:)]|\s*\w", after(match))
    ends = ends or (
        match[2] and _starts_a_sentence(following) and not re.match(r" \w\.", after(match))
    )
    return " ".join(match[1].upper().split(".")) + (" ." if ends else "")
