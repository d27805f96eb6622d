"""Titles, shortened words and initials."""

import re
from string import ascii_lowercase

from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    after,
    before,
    follows,
    word_after,
    word_before,
)
from voices.language.english.word_classes import CLOSED_CLASSES

rule = Rules()
TITLES = table(
    "Mr = mister, Mrs = missus, Ms = ms, Dr = doctor, Prof = professor, St = saint, Mt = mount,"
    " Ft = fort, Rev = reverend, Fr = father, Gen = general, Col = colonel, Maj = major,"
    " Capt = captain, Lt Lieut = lieutenant, Sgt = sergeant, Cpl = corporal, Adm = admiral,"
    " Gov = governor, Sen = senator, Rep = representative, Pres = president, Hon = honorable,"
    " Pvt Pte = private, Pfc = private first class, Spc = specialist, Cmdr Cdr = commander,"
    " Brig = brigadier, Ens = ensign, Det = detective, Insp = inspector, Supt = superintendent,"
    " Ofc = officer, Atty = attorney, Amb = ambassador, Msgr = monsignor, Drs = doctors,"
    " Mme = madame, Mlle = mademoiselle, Sens = senators, Reps = representatives, Rt = right"
)
_TITLES_WITHOUT_A_STOP = listed("Mr Mrs Ms Dr Prof St Mt Capt Lt Sgt Pvt Cpl Cmdr Mme Mlle")
_SHORTENED = table(
    "etc = et cetera, Jr Jnr = junior, Sr Snr = senior, Inc = incorporated, Ltd = limited,"
    " Corp = corporation, Bros = brothers, dept = department, Univ = university, Esq = esquire,"
    " govt gov't = government, misc = miscellaneous, PhD Ph.D = P H D, avg = average,"
    " appt = appointment, assn = association, asst = assistant, attn = attention, bldg = building,"
    " mgr = manager, mgmt = management, mfg = manufacturing, intl int'l = international,"
    " natl nat'l = national, qty = quantity, amt = amount, acct = account, pkg = package,"
    " cont'd = continued, pls plz = please, thx = thanks, yrs = years, hrs = hours, msg = message,"
    " mtg = meeting, Mtn = mountain, pct = percent, tmrw = tomorrow, WWI WW1 = world war one,"
    " WWII WW2 = world war two"
)
_SHORTENED |= {key.title(): said for key, said in _SHORTENED.items() if key.isalpha()}
# Without their full stop, these are words or names. Neither ends a sentence.
_WITH_A_STOP = table(
    "incl = including, excl = excluding, esp = especially, est = estimated, max = maximum,"
    " min = minimum, orig = originally, prev = previous, temp = temperature, pop = population,"
    " viz = namely, ed = edition, eds = editors, trans = translated, lit = literally"
)
_WORDS_TOO = listed("pop lit ed temp")
_ALWAYS_GOING_ON = table(
    "vs Vs = versus, e.g E.g = for example, i.e I.e = that is, approx Approx = approximately,"
    " cf Cf = compare"
)
_BEFORE_A_NUMBER = table(
    "no = number, nos = numbers, p pg = page, pp = pages, vol = volume, vols = volumes,"
    " fig = figure, figs = figures, ch chap = chapter, sec sect = section, eq = equation,"
    " apt = apartment, ste = suite, ext = extension, ca = circa, est = established,"
    " tel = telephone, rm = room, art = article, para = paragraph, op = opus, ep = episode,"
    " pt = part, ver = version, ref = reference"
)
_BEFORE_A_YEAR = table("c = circa, b = born, d = died, r = reigned, fl = flourished")
_SAYING = listed("say says said saying answered replied voted vote or is was")


def starts_a_sentence(word: str) -> bool:
    """Is it a little word with a capital, and so no name?"""
    lower = word.lower()
    return word.istitle() and (lower in CLOSED_CLASSES or lower in ("then", "now"))


@rule(TITLES, rf"(?ai:({any_of(TITLES)}))\b(\.?)")
def _title(match: Match) -> str | None:
    title, name = match[1].title(), word_after(match)
    if title in ("Mr", "Mrs") or (match[1], match[2]) in (("Ms", "."), ("dr", "."), ("DR", ".")):
        return TITLES[title]
    marked = match[2] or match[1] in _TITLES_WITHOUT_A_STOP
    before_a_name = name[:1].isupper() and (name in ("May", "Will") or not starts_a_sentence(name))
    return TITLES[title] if marked and match[1][0].isupper() and before_a_name else None


@rule(_ALWAYS_GOING_ON, rf"({any_of(_ALWAYS_GOING_ON)})\b\.?")
def _always_going_on(match: Match) -> str:
    return _ALWAYS_GOING_ON[match[1]]


@rule(_SHORTENED, rf"({any_of(_SHORTENED)})\b(?:\.?(['’]s)\b|{GOES_ON})")
def _shortened(match: Match) -> str:
    return _SHORTENED[match[1]] + ("'s" if match[2] else "")


@rule(_BEFORE_A_NUMBER, rf"(?ai:({any_of(_BEFORE_A_NUMBER)}))\.(?= ?\(?\d| [IVX]{{2,}}\b)")
def _before_a_number(match: Match) -> str | None:
    is_a_word = match[1] == "art" or (match[1] == "no" and follows(match, _SAYING))
    return None if is_a_word else _BEFORE_A_NUMBER[match[1].lower()]


@rule(_WITH_A_STOP, rf"(?ai:({any_of(_WITH_A_STOP)}))\.(?= [a-z\d$€£]|[,)])")
def _with_a_stop(match: Match) -> str | None:
    word = match[1].lower()
    bracketed = before(match).endswith("(") or match[1] == "Temp"
    return _WITH_A_STOP[word] if bracketed or word not in _WORDS_TOO else None


@rule(_BEFORE_A_YEAR, rf"(?<![\w.])({any_of(_BEFORE_A_YEAR)})\. ?(?=\d{{3,4}}\b|(?<=c\.)\d)")
def _before_a_year(match: Match) -> str:
    return _BEFORE_A_YEAR[match[1]]


rule.say(["Co"], r"Co\.['’]s", "company's")
rule.say(["Co"], rf"Co(?=\.){GOES_ON}", "company")
rule.say(["ea"], rf"(?<=[\d¢] )ea\b{GOES_ON}", "each")
rule.say("c", r"(?:(?<=\d/\d )|(?<=[¼½¾] ))c\.(?= [a-z])", "cup")
rule.say(["et"], rf"et al\b{GOES_ON}", "and others")
rule.say("v", r"(?<= )v\.(?= [A-Z])", "versus")
rule.say("w", r"w/o\b", "without")
rule.say("w", r"w/(?= )", "with")
rule.say("b", r"b/c\b", "because")
rule.say("c", r"c/o\b", "care of")


@rule(ascii_lowercase, r"([A-Za-z](?:\.[A-Za-z]\b)+|[A-Z](?=\. ?[A-Z]))(?:\.(['’]s)\b|(\.?))")
def _initials(match: Match) -> str | None:
    """Their last full stop ends the sentence only if what follows looks like the start of one."""
    following = word_after(match)
    if match[1] == "I" and not word_before(match).istitle() and len(following) > 1:
        return None
    opens = starts_a_sentence(following) and not re.match(r" \w\.", after(match))
    if len(match[1]) == 1 and opens:  # it may be a numeral: "Charles I. Then"
        return None
    ends = match[3] and (opens or not re.match(r"[,;:)]|\s*[\w§$(]", after(match)))
    return " ".join(match[1].upper().split(".")) + ("'s" if match[2] else " ." if ends else "")
