"""Punctuation and symbols, where no other rule has claimed them."""

import re

from voices.language.english import numbers
from voices.language.english.character_names import character_name
from voices.language.english.numbers import VULGAR
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.money import CURRENCIES
from voices.language.english.tokens.ranges import EQUATION, subtracts
from voices.language.english.tokens.rules import Match, Rules, after, before, follows, preceded
from voices.language.english.tokens.units import named
from voices.language.english.word_classes import CLOSED_CLASSES, classes

rule = Rules()
_SYMBOLS = table(
    "& = and, % = percent, ‰ = per thousand, + = plus, @ = at, ° = degrees, × ⋅ ∗ = times,"
    " ÷ = divided by, ± +/- = plus or minus, − = minus, ≠ = is not equal to, ≈ ≃ ≅ = approximately,"
    " ≤ ⩽ = less than or equal to, ≥ ⩾ = greater than or equal to, √ = square root of,"
    " ∞ = infinity, § = section, §§ = sections, ¶ = paragraph, © = copyright, → -> ⟶ = to,"
    " № = number, ¢ = cents, ∑ = the sum of, ∏ = the product of, ∫ = the integral of, ∂ = partial,"
    " ∇ = del, ∈ = in, ∉ = not in, ⊂ ⊆ = is a subset of, ∪ = union, ∩ = intersection,"
    " ∅ = the empty set, ∀ = for all, ∃ = there exists, ¬ = not, ∧ && = and, ∨ = or,"
    " ⇒ ⟹ = implies, ⇔ = if and only if, ≡ = is equivalent to, ∝ = is proportional to,"
    " ∴ = therefore, ∠ = angle, ≪ = much less than, ≫ = much greater than, ♯ = sharp, ♭ = flat,"
    " ⌘ = command, ⌥ = option, ⇧ = shift, ← = left arrow,"
    " ↑ = up, ↓ = down, ♠ = spades, ♣ = clubs, ♦ = diamonds, ′ = prime"
)
_SYMBOLS |= {"<=": _SYMBOLS["≤"], ">=": _SYMBOLS["≥"], "!=": _SYMBOLS["≠"]}
_SYMBOLS |= {
    sign: named(names.partition("/")[0], plural=True)
    for sign, names in CURRENCIES.items()
    if len(sign) == 1
}
_BETWEEN_NUMBERS = table("* · = times, : = to, / = over")
# How the names of the Bible's books start. After one, 1:5 is a chapter and a verse.
_BOOKS = "|".join(
    "Gen Exod Lev Num Deut Josh Judg Ruth Sam Kings Chron Ezra Neh Esth Job Ps Prov Eccl Isa Jer"
    " Lam Ezek Dan Hos Joel Amos Jon Mic Hab Zech Mal Matt Mark Luke John Acts Rom Cor Gal Eph Phil"
    " Col Thess Tim Titus Heb James Pet Jude Rev".split()
)
_KEYS = table("* = star, # = pound")
_BEFORE_A_KEY = listed(
    "press presses pressing dial hit enter type tap by with the then or and a an"
)
_VARIABLE = r"(?<![\w'’-])[b-z]"


@rule("'\"`‘“", r"""(?<!\S)(?:(['"`])([!-/:-@\[-_{-~])\1|[‘“]([!-/:-@\[-_{-~])[’”])(?!\w)""")
def _quoted_sign(match: Match) -> str:
    sign = match[2] or match[3]
    return _KEYS.get(sign) or character_name(sign)


rule.say(">", r"(?<=[a-z]{3} )>(?= [A-Z][a-z]{2})", ",")  # Settings > General
rule.say("(", r"(?<=\b[fgh])\((?=\w\))", "of")
rule.say("-", r"(?:(?<=\ba [B-D])|(?<=\ban A))-(?=[,.]| [a-z]|$)", "minus")  # a grade
rule.say("!?？", r"!{0,9}[?？][?!]*", "?")
rule.say("!！", r"[!！]+(?!=)", "!")
rule.say("(", r"(?<=[a-z])\(\)", "")  # print()


@rule("-", r"(?<![^\s`(\[])(?:(--)(?=([a-z]{2,20}))|-(?=([a-z]{1,3}|[A-Z])\b(?![-'’])))")
def _option(match: Match) -> str | None:
    """A command's option, such as -v or --force. Before a little word, it is only a dash."""
    name = match[2] or match[3]
    if name == "I" or (len(name) > 1 and name in CLOSED_CLASSES):
        return None
    return "dash dash" if match[1] else "dash"


rule.say(".,;()[]{}…—|，-―", r"\.\.\.+|[,;()\[\]{}…—|，―]|--+(?!>)", ",")
rule.say(".", r"(?<![^\s(`*\"“])\.(?=[a-z]|[A-Z]{2})", "dot")  # .NET


@rule(".", r"(?<=\w)\.(?=_*([A-Za-z]+)( ?))")
def _dot(match: Match) -> str:
    """In "ended.then it", a space was left out. In "notes.txt" and "os.Path", none was."""
    word, following = re.search(r"(?<!\S)\w+$", before(match)), match[1].lower()
    opens = following in CLOSED_CLASSES or following in ("then", "now", "also")
    if match[1].istitle() and word and not opens:  # a name, or any word, may open a sentence
        return "." if match[2] and classes(word[0].lower()) else "dot"
    return "." if opens and word and (match[2] or match[1].istitle()) else "dot"


rule.say(".。", r"\.(?!\d)|。", ".")
rule.say("=", r"={4,}", ",")
rule.say("=", r"=+>?", "equals")


@rule("*#", r"(?<![^\s(\"“'‘])[*#](?:(?=\d\d\b)|(?![^\s.,;)\"”'’]))|(?<=\d)#(?!\w)")
def _key(match: Match) -> str | None:
    if re.search(rf"(?:\d|\)|{_VARIABLE}|\ba) $", before(match)) and match[0] == "*":
        return "times" if re.match(r" (?:[\d(]|[a-z]\b)", after(match)) else "star"
    if after(match)[:1].isdigit():  # *67 is dialled, but #12 is a number
        return _KEYS[match[0]] if follows(match, ("dial", "press")) else None
    if match[0] == "#" and after(match).startswith(" of "):
        return "number"
    is_named = before(match)[-1:].strip() or follows(match, _BEFORE_A_KEY)
    return _KEYS[match[0]] if is_named else None


rule.say("#", r"#(?= ?\d)", "number")
rule.say("#", r"(?<=\b[A-G])#", "sharp")
rule.say("#", r"(?<!\S)#(?=[A-Za-z])", "hashtag")
rule.say("~∼", rf"(?<!~)[~∼](?= ?[$€£]?[\d{VULGAR}])", "about")
rule.say("<", r"(?<= )<(?= )|<(?=[$€£]?\.?\d)|(?<=\b[a-z])<(?=[a-z]\b(?!>))", "less than")
rule.say(
    ">",
    r"(?<= )>(?= )|(?:(?<!\w)|(?<=\b[a-z]))>(?=[$€£]?\.?\d)|(?<=\b[a-z])(?<!<.)>(?=[a-z]\b)",
    "greater than",
)
rule.say("-–", rf"(?<![\w%°)'\"-])[-–](?=[$€£]?\.?[\d{VULGAR}])|(?<=[\s(]['\"])-(?=\d)", "minus")


@rule("★⭐", r"((?:[★⭐]\ufe0f?){1,10})(☆{0,9})")
def _stars(match: Match) -> str | None:
    count = len(match[1].replace("\ufe0f", ""))
    if count == 1 and not match[2]:  # by itself, it is an ornament
        return "stars" if re.search(r"\d ?$", before(match)) else None
    total = f"out of {numbers.cardinal(str(count + len(match[2])))}" if match[2] else ""
    return f"{numbers.cardinal(str(count))} {total} stars"


@rule("-–", r"[-–]")
def _dash(match: Match) -> str | None:
    earlier, later = before(match), after(match)
    if later.startswith(">"):
        return None
    spaced = earlier[-1:].isspace() and later[:1].isspace()
    if re.match(r" ?(?:\d|[b-z]\b)", later):
        is_term = preceded(match, r"(?<![\w'’-])[knxyz] ?|[²³] ") and not re.match(
            r"\d+-|\w\w", later
        )
        if is_term or subtracts(match):
            return "minus"
    joins_names = not spaced and later[:1].isupper()  # Bose–Einstein
    return "," if spaced or (match[0] == "–" and not joins_names) else ""


@rule("x×", r"[xX×](?= ?[$£€]?\.?\d)|(?<=\d)x\b(?! ?[-+=^²³] ?[\w(]|[²³])|(?<=\d )x(?= [a-z])")
def _times(match: Match) -> str | None:
    """Between lengths it is "by". In a sum, or before a number of things, it is "times"."""
    later = after(match)
    if not (size := re.match(r" ?\.?\d[\d.,/]*", later)):
        return "times" if preceded(match, r"\d ?") else None
    if not preceded(match, rf"(?:[\d{VULGAR}\"″'′]|\d ?(?:[cm]?m|ft|in)) ?"):
        return None
    is_sum = (
        (later[0] == " " and before(match)[-1].isdigit())
        or re.match(rf"{EQUATION}| ?10[\^⁰¹²³⁴-⁹⁻]| ?[\d.]+ (?:equals|makes|is \d)", later)
        or preceded(match, r"(?i)\b(?:what(?: is|['’]s)|calculate|multiply) [\d.,]+ ?")
        or re.match(r" ?(?:[km]?g|[mc]?[lL]|oz|lbs?|tb?sp|mins?|minutes?)\b", later[size.end() :])
    )
    return "times" if is_sum else "by"


@rule(_SYMBOLS, any_of(_SYMBOLS))
def _symbol(match: Match) -> str:
    return _SYMBOLS[match[0]]


@rule("*:/·", r"[*/·](?= ?\d)|:(?=\d)|(?<=\d ):(?= \d)")
def _operator(match: Match) -> str | None:
    if not preceded(match, r"\d ?"):  # "8oz/225g" gives one amount in two ways
        return "," if match[0] == "/" and preceded(match, r"\d ?°?[A-Za-z]+ ?") else None
    if match[0] == "/" and (
        preceded(match, r"\d/\d+|[A-Z]-\d+") or re.match(r"\d+/\d", after(match))
    ):
        return ","  # part of a code or a list
    if match[0] == ":" and preceded(match, rf"\b(?:{_BOOKS})[a-z]*\.? \d+"):
        return ","
    return _BETWEEN_NUMBERS[match[0]]


@rule("/*", rf"(?<={_VARIABLE})[/*](?=[b-z]\b|\d)")
def _between_variables(match: Match) -> str | None:
    return _BETWEEN_NUMBERS[match[0]] if re.search("[=+^]", before(match) + after(match)) else None


rule.say(":", r":", ",")
