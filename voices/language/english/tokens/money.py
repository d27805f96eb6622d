"""Sums of money."""

import re

from voices.language.english import numbers
from voices.language.english.numbers import NUMBER, SCALES
from voices.language.english.tables import any_of, table
from voices.language.english.tokens.rules import Match, Rules, Start, after, follows
from voices.language.english.tokens.units import named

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
_WITH_A_COMMA = r"(?:\d{1,3}(?:[. ]\d{3})+|\d+),\d\d(?![\d,]\d|\d)|\d{1,3}(?:\.\d{3}){2,}(?!\d)"
_SUM = rf"{_WITH_A_COMMA}|\d{{1,3}}(?:[ '\u202f\u2009]\d{{3}})*[ '\u202f\u2009]\d00\b|{NUMBER}"
_SCALE = rf"(?:(?:[ -](?=\w\w|[mb]\b))?({any_of(SCALES)})\b)?"


@rule(CURRENCIES, rf"({_SIGN}) ?(-?)({_SUM})(?:[-–]({_SUM}))?{_SCALE}")
def _sign_first(match: Match) -> str:
    return ("minus " if match[2] else "") + _money(match, match[1], match[3], match[4], match[5])


@rule([Start.DIGIT, "."], rf"({_SUM})(?:[-–]({_SUM}))?{_SCALE} ?({_SIGN})(?<!\.)(?! ?\d|\w)")
def _sign_last(match: Match) -> str:
    return _money(match, match[4], match[1], match[2], match[3])


def _money(match: Match, sign: str, amount: str, upper: str | None, scale: str | None) -> str:
    unit, cent = CURRENCIES[sign].split("/")
    # "A $5 bill" is a five dollar bill.
    describes = follows(match, ("a", "an")) and re.match(" [a-z]", after(match))
    amount = _with_a_point(amount)
    whole, _, fraction = amount.partition(".")
    if scale or upper or len(fraction) not in (0, 2) or (fraction.strip("0") and not cent):
        until = f"to {numbers.decimal(_with_a_point(upper))}" if upper else ""
        said = f"{numbers.decimal(amount)} {until} {SCALES.get(scale or '', '')}"
        return f"{said} {named(unit, plural=not describes)}"
    large = f"{numbers.cardinal(whole or '0')} {named(unit, plural=whole != '1' and not describes)}"
    if not (change := int(fraction or 0)):
        return large
    small = f"{numbers.cardinal(str(change))} {named(cent, plural=change != 1 and not describes)}"
    return f"{large} and {small}" if whole.strip("0") else small


def _with_a_point(amount: str) -> str:
    if re.fullmatch(_WITH_A_COMMA, amount):
        amount = amount.replace(".", "").replace(",", ".")
    return re.sub(r"[\s']", "", amount)
