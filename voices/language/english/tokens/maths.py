"""Powers, subscripts, scientific notation, Greek letters and a little LaTeX."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english.tables import any_of, table
from voices.language.english.tokens.rules import Match, Rules, Start, after, before

rule = Rules()
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ"
_GREEK = "αβγδεζηθικλμνξοπρστυφχψωΓΔΘΛΞΠΣΦΨΩµϕϵ∆"
_GREEK_NAMES = {
    letter: unicodedata.name(unicodedata.normalize("NFKC", letter.replace("∆", "Δ")))
    .split()[-1]
    .lower()
    .replace("lamda", "lambda")
    for letter in _GREEK
}
_COMMANDS = table(
    "times cdot = times, div = divided by, pm = plus or minus, le leq = less than or equal to,"
    " ge geq = greater than or equal to, ne neq = is not equal to, approx = approximately,"
    " infty = infinity, sqrt = the square root of, sum = the sum of, int = the integral of,"
    " to rightarrow = to, in = in, sin = sine, cos = cosine, tan = tangent, log = log"
)
_COMMANDS |= {form: name for name in _GREEK_NAMES.values() for form in (name, name.title())}
_COMMANDS |= dict.fromkeys("frac dfrac left right text mathrm mathbf boxed quad".split(), "")


def _spoken(term: str) -> str:
    """Say a short term such as -3 or n+1."""
    signs = {"+": "plus", "-": "minus", "−": "minus"}
    pieces = re.findall(r"\d+(?:\.\d+)?|.", unicodedata.normalize("NFKC", term))
    return " ".join(
        signs.get(piece) or (piece.upper() if piece.isalpha() else numbers.decimal(piece))
        for piece in pieces
    )


def _power(exponent: str) -> str:
    plain = unicodedata.normalize("NFKC", exponent)
    if plain in ("2", "3"):
        return "squared" if plain == "2" else "cubed"
    return f"to the power of {_spoken(plain)}"


@rule(Start.DIGIT, r"(?<![\w-])(\d(?:\.\d+)?|\d+(?=[eE][-−+]))[eE](?:\+|([-−]))?0?(\d{1,3})\b(?!-)")
def _scientific(match: Match) -> str:
    exponent = f"to the minus {numbers.cardinal(match[3])}" if match[2] else _power(match[3])
    return f"{numbers.decimal(match[1])} times ten {exponent}"


@rule(_RAISED, rf"[{_RAISED}]{{1,12}}")
def _raised(match: Match) -> str:
    earlier = before(match)
    is_an_isotope = not earlier[-1:].strip() or (earlier[-1] == "," and after(match)[:1].isupper())
    if is_an_isotope or match[0][-1] in "⁺⁻":  # or an ion's charge
        return _spoken(match[0])
    after_a_word = re.search(r"[a-z]{4}$", earlier) and match[0] not in "²³ⁿ"
    is_footnote = after_a_word or earlier[-1] in '.,;:!?"”'
    return "" if is_footnote else _power(match[0])


@rule(
    "^*",
    r"(?:(?<=[\w)}])\^|(?<=\d )\^ |(?<=\d)\*\*(?=-?\d))"
    r"(?:[{(]([-+\w.]{1,12})[})]|([-−]?(?:\d+(?:\.\d+)?|[a-z]\b)))",
)
def _caret(match: Match) -> str | None:
    exponent = match[1] or match[2]
    return (
        _power(exponent) if re.fullmatch(r"(?a)(?:[-−+a-zA-Z]|\d+(?:\.\d+)?)+", exponent) else None
    )


@rule(_LOWERED, rf"[{_LOWERED}]{{1,12}}")
def _lowered(match: Match) -> str:
    return _spoken(match[0])


@rule(_GREEK, rf"(?<![\u0370-\u03ff\u1f00-\u1fff])[{_GREEK}](?![\u0370-\u03ff\u1f00-\u1fff\u0301])")
def _greek_letter(match: Match) -> str | None:
    """One letter is a symbol. Several are Greek, which cannot be said."""
    in_greek = re.search(r"[\u0370-\u03ff]{2} $", before(match)) or re.match(
        r" [\u0370-\u03ff]{2}", after(match)
    )
    return None if in_greek else _GREEK_NAMES[match[0]]


@rule("\\", rf"\\({any_of(_COMMANDS)})(?![A-Za-z\\])\{{?")
def _command(match: Match) -> str:
    return _COMMANDS[match[1]]


@rule("{}", r"\}\{|[{}]")
def _brace(match: Match) -> str | None:
    if match[0] == "}{" and "frac{" in before(match):
        return "over"
    return "" if re.search(r"(?:\\[a-z]+|[_^])(?:\{|$)", before(match)) else None


@rule("$", r"\$\$?")
def _formula_edge(match: Match) -> str | None:
    opens = re.match(r"[\\A-Za-z][^$\n]*\S\$(?!\w)|[A-Za-z]\$", after(match))
    closes = re.search(r"\$[\\A-Za-z][^$\n]*(?<!\s)$", before(match))
    is_displayed = match[0] == "$$" and re.search(r"[\\^_=]", before(match) + after(match))
    return "" if opens or closes or is_displayed else None


rule.say("\\", r"\\[()\[\]]", "")
