"""Punctuation and symbols, where no other rule has claimed them."""

import re

from voices.language.english.tokens.rules import Match, Rules, after, any_of, before, table

rule = Rules()
_SYMBOLS = table(
    "& = and, % = percent, ‰ = per thousand, + = plus, @ = at, ° = degrees, × = times,"
    " ÷ = divided by, ± +/- = plus or minus, − = minus, ≠ = is not equal to, ≈ = approximately,"
    " ≤ = less than or equal to, ≥ = greater than or equal to, √ = square root of, ∞ = infinity,"
    " π = pi, § = section, ¶ = paragraph, © = copyright, → -> = to, ² = squared, ³ = cubed,"
    " № = number, $ = dollars, € = euros, £ = pounds, ¥ = yen, ₹ = rupees, ¢ = cents"
)
_SYMBOLS |= {"<=": _SYMBOLS["≤"], ">=": _SYMBOLS["≥"], "!=": _SYMBOLS["≠"]}
_BETWEEN_NUMBERS = table("x X * = times, ^ = to the power of, : = to, / = over")

rule.say(r"!{0,9}[?？][?!]*", "?")
rule.say(r"[!！]+(?!=)", "!")
rule.say(r"\.\.\.+|[,;()\[\]{}…—|，]|--+", ",")
rule.say(r"(?<=\w)\.(?=[a-z])", "dot")
rule.say(r"\.(?!\d)|。", ".")
rule.say(r"=+>?", "equals")
rule.say(r"#(?=\d)", "number")
rule.say(r"(?<=\b[CF])#", "sharp")
rule.say(r"(?<!\S)#(?=[A-Za-z])", "hashtag")
rule.say(r"~(?= ?[$€£]?\d)", "about")
rule.say(r"(?<= )<(?= )|<(?=\d)", "less than")
rule.say(r"(?<= )>(?= )|(?<!\w)>(?=\d)", "greater than")
rule.say(r"(?<![\w%)-])[-–](?=[$€£]?\.?\d)", "minus")


@rule(any_of(_SYMBOLS))
def _symbol(match: Match) -> str:
    return _SYMBOLS[match[0]]


@rule(r"[-–]")
def _dash(match: Match) -> str:
    if re.search(r"(?:[\d%°]|\d ?[ap]\.?m\.?) ?$", before(match)) and re.match(
        r" ?[$€£]?\d", after(match)
    ):
        return "minus" if re.match(r"[\d .+*/-]+=", after(match)) else "to"
    spaced = before(match)[-1:].isspace() and after(match)[:1].isspace()
    if match[0] == "–" and not spaced and re.search(r"[A-Z]\w+$", before(match)):
        return "to" if after(match)[:1].isupper() else ","  # as between days of the week
    return "," if spaced or match[0] == "–" else ""


@rule(r"[xX*^:/](?= ?\d)")
def _operator(match: Match) -> str | None:
    if not re.search(r"\d ?$", before(match)) or (match[0] == ":" and after(match)[0] == " "):
        return None
    return "by" if match[0] in "xX" and "=" not in after(match) else _BETWEEN_NUMBERS[match[0]]


rule.say(r"(?<=\d)x\b", "times")
rule.say(r":", ",")
