"""Sums of money."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english.numbers import NUMBER, SCALES, SPACED, WHOLE
from voices.language.english.tables import any_of, table
from voices.language.english.tokens.quantities import fraction
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    Start,
    after,
    before,
    word_after,
)
from voices.language.english.tokens.units import describes_a_noun, named
from voices.language.english.word_classes import NOUN, PLURAL, classes

rule = Rules()
# The unit and its hundredth.
CURRENCIES = table(
    "$ US$ USD = dollar/cent, € EUR = euro/cent, £ GBP = pound/penny, ¥ ￥ JPY = yen/,"
    " ₹ INR Rs Rs. ₨ = rupee/, A$ AU$ AUD = australian dollar/cent, C$ CA$ Can$ CAD = canadian"
    " dollar/cent, NZ$ NZD = new zealand dollar/cent, HK$ HKD = hong kong dollar/cent,"
    " S$ SG$ SGD = singapore dollar/cent, NT$ TWD = taiwan dollar/, MX$ Mex$ MXN = mexican peso/,"
    " R$ BRL = brazilian real/, CHF = swiss franc/, CNY RMB CN¥ = yuan/, ₩ KRW = won/,"
    " ₽ RUB = ruble/, ₺ = lira/, ₪ ILS = shekel/, ₫ VND = dong/, ₱ = peso/, ฿ THB = baht/,"
    " ₦ NGN = naira/, ₴ UAH = hryvnia/, ₿ BTC = bitcoin/, SEK = swedish krona/,"
    " NOK = norwegian krone/, DKK = danish krone/, PLN zł = zloty/, ZAR = rand/, AED = dirham/"
)
_SIGN = any_of(CURRENCIES)
# As in much of Europe: 1.234,56 or 12,50.
_WITH_A_COMMA = (
    r"(?:\d{1,3}(?:[. ]\d{3}){1,4}|\d+),\d\d(?![\d,]\d|\d)|\d{1,3}(?:\.\d{3}){2,4}(?!\.?\d)"
)
# "$5 100 times" has two numbers, and "12 500 €" has one.
_GROUPED = rf"(?:{SPACED})(?!\d)|[1-9]\d{{0,2}} \d{{3}}(?= ?[€£]|[.,;)](?!\d)|$| (?:a|per)\b)"
_SUM = rf"{_WITH_A_COMMA}|{_GROUPED}|{NUMBER}"
_SCALE = rf"(?:(?:[ -](?=\w\w|[mb]\b(?![/-])))?({any_of(SCALES)})\b)?"
# People often name the currency twice: "$8 bucks". But "a $500 grand prize" names it once.
_SAID_AGAIN = table("$ = dollars? bucks cents, £ = pounds? quid, € = euros?, ¥ = yen, ₹ = rupees")
_NAMES = "|".join(name for names in _SAID_AGAIN.values() for name in names.split())
_AGAIN = rf"(?: ((?i:{_NAMES})|grand|USD|CAD|AUD|NZD|GBP|EUR)\b)?"
_OLD_PENCE = r"(?:(\d\d?)s\.?,? ?(\d\d?)([¼½¾]?)d|(\d\d?)s)"


@rule([Start.DIGIT, "£"], rf"(?:£({WHOLE}),? )?{_OLD_PENCE}\b{GOES_ON}")
def _shillings(match: Match) -> str | None:
    """British money before 1971: 4s. 6d., £2 10s., or 15s. a week."""
    pounds, shillings, pence, part, alone = match.groups()
    is_a_rate = match[0].endswith(".") and re.match(r",? (?:a|an|per|each|apiece) ", after(match))
    if alone and not (pounds or (is_a_rate and not alone.endswith("0"))):
        return None
    said = [_amount(pounds, "pound"), _amount(shillings or alone, "shilling")]
    if part:
        said.append(f"{fraction(pence, *unicodedata.normalize('NFKC', part).split('⁄'))} pence")
    return " ".join(said if part else [*said, _amount(pence, "penny")])


def _amount(digits: str | None, unit: str) -> str:
    return f"{numbers.cardinal(digits)} {named(unit, plural=digits != '1')}" if digits else ""


@rule(
    CURRENCIES,
    rf"({_SIGN}) ?(-?)({_SUM})"
    rf"(?:[-–~](?:\1(?=[\d.]{{1,9}} ?(?:{any_of(SCALES)})\b))?({_SUM})(?!%))?"
    rf"{_SCALE}{_AGAIN}",
)
def _sign_first(match: Match) -> str:
    sign, minus, amount, upper, scale, again = match.groups(default="")
    start = "minus " if minus else ""
    if again in CURRENCIES:
        return start + _money(match, again, amount, upper, scale)
    if re.fullmatch(_SAID_AGAIN.get(sign[-1], "-").replace(" ", "|"), again.lower()):
        if re.search(r"[.,]\d\d$", amount) and not scale:  # it has cents
            return start + _money(match, sign, amount, upper, scale)
        return f"{start}{_figures(amount, upper, scale)} {again.lower()}"
    if again == "grand" and not scale and classes(word_after(match))[:1] not in (NOUN, PLURAL):
        return f"{start}{_figures(amount, upper, scale)} grand"
    return f"{start}{_money(match, sign, amount, upper, scale, again)} {again.lower()}"


@rule(
    [Start.DIGIT, "."],
    rf"(?<![A-Za-z])({_SUM})(?:[-–~]({_SUM}))?{_SCALE} ?({_SIGN})(?<!\.)(?! ?\d|\w)"
    r"(?:(?<=\$) (?:dollars?|bucks)\b|(?<=€) euros?\b)?",
)
def _sign_last(match: Match) -> str:
    amount, upper, scale, sign = match.groups(default="")
    return _money(match, sign, amount, upper, scale)


def _figures(amount: str, upper: str, scale: str) -> str:
    until = f"to {numbers.decimal(_with_a_point(upper))}" if upper else ""
    return f"{numbers.decimal(_with_a_point(amount))} {until} {SCALES.get(scale, '')}"


def _money(match: Match, sign: str, amount: str, upper: str, scale: str, word: str = "") -> str:
    """`word` is one that the match took in, though it is no part of the sum."""
    unit, cent = CURRENCIES[sign].split("/")
    describes = describes_a_noun(before(match), f" {word}" if word else after(match))
    whole, _, decimals = _with_a_point(amount).partition(".")
    if scale or upper or len(decimals) not in (0, 2) or (decimals.strip("0") and not cent):
        return f"{_figures(amount, upper, scale)} {named(unit, plural=not describes)}"
    large = f"{numbers.cardinal(whole or '0')} {named(unit, plural=whole != '1' and not describes)}"
    if not (change := int(decimals or 0)):
        return large
    small = f"{numbers.cardinal(str(change))} {named(cent, plural=change != 1 and not describes)}"
    return f"{large} and {small}" if whole.strip("0") else small


def _with_a_point(amount: str) -> str:
    if re.fullmatch(_WITH_A_COMMA, amount):
        amount = amount.replace(".", "").replace(",", ".")
    return re.sub(r"[\s']", "", amount)
