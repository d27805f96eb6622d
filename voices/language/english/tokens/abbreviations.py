"""Titles, shortened words and initials."""

import re
from string import ascii_lowercase

from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.acronyms import is_name
from voices.language.english.tokens.counting import counts
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    after,
    follows,
    preceded,
    word_after,
    word_before,
)
from voices.language.english.word_classes import CLOSED_CLASSES, VERB_WITH_S, classes

rule = Rules()
TITLES = table(
    "Mr = mister, Mrs = missus, Ms = ms, Dr = doctor, Prof = professor, St = saint, Mt = mount,"
    " Ft = fort, Rev = reverend, Fr = father, Gen = general, Col = colonel, Maj = major,"
    " Capt = captain, Lt Lieut = lieutenant, Sgt = sergeant, Cpl = corporal, Adm = admiral,"
    " Gov = governor, Sen = senator, Rep = representative, Pres = president, Hon = honorable,"
    " Pvt Pte = private, Pfc = private first class, Spc = specialist, Cmdr Cdr = commander,"
    " Brig = brigadier, Ens = ensign, Det = detective, Insp = inspector, Supt = superintendent,"
    " Ofc = officer, Atty = attorney, Amb = ambassador, Msgr = monsignor, Drs = doctors,"
    " Mme = madame, Mlle = mademoiselle, Sens = senators, Reps = representatives, Rt = right,"
    " Messrs = messrs, Mmes = mesdames, Revd = reverend, Profs = professors, Wm = william,"
    " Geo = george, Thos = thomas, Chas = charles, Jas = james, Robt = robert"
)
_TITLES_WITHOUT_A_STOP = listed(
    "Mr Mrs Ms Dr Prof St Mt Capt Lt Sgt Pvt Cpl Cmdr Mme Mlle Messrs Revd Wm"
)
_SHORTENED = table(
    "etc = et cetera, Jr Jnr = junior, Sr Snr = senior, Inc = incorporated, Ltd = limited,"
    " Corp = corporation, Bros = brothers, dept = department, Univ = university, Esq = esquire,"
    " govt gov't = government, misc = miscellaneous, PhD Ph.D = P H D, avg = average,"
    " appt = appointment, assn = association, asst = assistant, attn = attention, bldg = building,"
    " mgr = manager, mgmt = management, mfg = manufacturing, intl int'l = international,"
    " natl nat'l = national, qty = quantity, amt = amount, acct = account, pkg = package,"
    " cont'd = continued, pls plz = please, thx = thanks, yrs = years, hrs = hours, msg = message,"
    " mtg = meeting, Mtn = mountain, pct = percent, tmrw = tomorrow, ppl = people,"
    " WWI WW1 ww1 = world war one, WWII WW2 wwii ww2 = world war two"
)
_SHORTENED |= {key.title(): said for key, said in _SHORTENED.items() if key.isalpha()}
# Without their full stop, these are words or names. Neither ends a sentence.
_WITH_A_STOP = table(
    "incl = including, excl = excluding, esp = especially, max = maximum, min = minimum,"
    " orig = originally, prev = previous, viz = namely, est = estimated, temp = temperature"
)
_IN_BRACKETS = table(
    "pop = population, ed = editor, eds = editors, trans = translated, lit = literally"
)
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
_WITH_MARKS = table(
    "w/ = with, w/o w/out = without, w/in = within, b/c = because, c/o = care of, y/o = year old,"
    " &c = et cetera"
) | {"et al": "and others"}
_BEFORE_A_YEAR = table("c = circa, b = born, d = died, r = reigned, fl = flourished")
_SAYING = listed("say says said saying answered replied voted vote or")


def starts_a_sentence(word: str) -> bool:
    """Is it a little word with a capital, and so no name?"""
    lower = word.lower()
    return word.istitle() and (lower in CLOSED_CLASSES or lower in ("then", "now"))


@rule(TITLES, rf"(?ai:({any_of(TITLES)}))\b(\.(?! (?:The|It|He|She|They|We|I|But|Then) )|)")
def _title(match: Match) -> str | None:
    written, stop = match.groups()
    following = re.match(r"\s*(\w*)", after(match))
    title, name = written.title(), following[1] if following else ""
    if title in ("Mr", "Mrs", "Dr"):  # in capitals, they may be initials: "an MR scan"
        is_shouted = name.isupper() and len(name) > 2
        return TITLES[title] if stop or is_shouted or not written.isupper() else None
    if written == "Ms" and stop:
        return TITLES[title]
    if written in ("st", "mt", "prof"):
        return TITLES[title] if is_name(name) and not preceded(match, r"\d ?") else None
    marked = stop or written in _TITLES_WITHOUT_A_STOP
    before_a_name = name[:1].isupper() and (name in ("May", "Will") or not starts_a_sentence(name))
    return TITLES[title] if marked and written[0].isupper() and before_a_name else None


@rule(_ALWAYS_GOING_ON, rf"({any_of(_ALWAYS_GOING_ON)})\b\.?")
def _always_going_on(match: Match) -> str:
    return _ALWAYS_GOING_ON[match[1]]


@rule(_SHORTENED, rf"({any_of(_SHORTENED)})\b(?:\.?(['’]s)\b|{GOES_ON})")
def _shortened(match: Match) -> str:
    return _SHORTENED[match[1]] + ("'s" if match[2] else "")


@rule(
    _BEFORE_A_NUMBER,
    rf"(?:(?ai:({any_of(_BEFORE_A_NUMBER)}))\.|(?<=[a-z] )(No)|(Fig|Vol|Apt|pp|pg))"
    r"(?= ?\(?\d| [IVX]{2,}\b)",
)
def _before_a_number(match: Match) -> str | None:
    """A word may end one sentence, and a count start the next: "He said no. 5 people left"."""
    short = (match[1] or match[2] or match[3]).lower()
    number = re.match(r" \d[\d,]*", after(match))
    if number and short in ("no", "fig", "figs", "chap", "sec", "sect", "apt", "art", "ref"):
        rest = after(match)[number.end() :]
        is_a_count = counts(rest) and not re.match(r" of \d", rest) and not follows(match, ("the",))
        may_be_a_verb = VERB_WITH_S in classes("".join(rest.split()[:1]))  # "no. 5 works"
        is_a_word = match[0].islower() or short == "no"
        if follows(match, _SAYING) or (is_a_word and is_a_count and not may_be_a_verb):
            return None
    return _BEFORE_A_NUMBER[short]


@rule(
    [*_WITH_A_STOP, *_IN_BRACKETS],
    rf"(?:(?ai:({any_of(_WITH_A_STOP)}))|(?<=\()({any_of(_IN_BRACKETS)}))\.(?= [a-z\d$€£]|[,)])",
)
def _with_a_stop(match: Match) -> str | None:
    if match[2]:
        return _IN_BRACKETS[match[2]]
    ends_a_phrase = preceded(match, r"\b(?:a|to the|[ap]\.?m\.?|\d ?[ap]m) ")  # "wait a min."
    return None if ends_a_phrase else _WITH_A_STOP[match[1].lower()]


@rule(_BEFORE_A_YEAR, rf"(?<![\w.])({any_of(_BEFORE_A_YEAR)})\. ?(?=\d{{3,4}}\b|(?<=c\.)\d)")
def _before_a_year(match: Match) -> str | None:
    """After a word, only "c." is likely: "plan b. 100 people came" has none."""
    ends_a_sentence = match[1] != "c" and word_before(match).islower()
    return None if ends_a_sentence else _BEFORE_A_YEAR[match[1]]


@rule(["Co"], rf"Co(?=\.)(?:\.(['’]s)|(?<=[a-z,] Co)(?<!and Co)(\.)(?= [A-Z])|{GOES_ON})")
def _company(match: Match) -> str:
    if match[2]:
        is_county = not word_before(match).istitle() and not starts_a_sentence(word_after(match))
        return "county" if is_county else "company ."
    return "company's" if match[1] else "company"


@rule(_WITH_MARKS, rf"(?<![\w/])(?i:({any_of(_WITH_MARKS)}))(?:(?<=/)(?!\w/)|\b(?!/){GOES_ON})")
def _with_marks(match: Match) -> str:
    return _WITH_MARKS[match[1].lower()]


rule.say(["ea"], rf"(?<=[\d¢] )ea\b{GOES_ON}", "each")
rule.say(["yo"], r"(?<=\d)yo\b", "year old")


@rule("v", r"(?<=[\w.] )v\.?(?= [A-Z])")
def _versus(match: Match) -> str | None:
    return "versus" if preceded(match, r"[A-Z][\w.]* ") else None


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
