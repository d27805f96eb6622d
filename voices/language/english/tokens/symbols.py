"""Punctuation and symbols, where no other rule has claimed them."""

import re

from voices.language.english import numbers
from voices.language.english.character_names import character_name
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.money import CURRENCIES
from voices.language.english.tokens.rules import Match, Rules, after, before, follows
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
_BETWEEN_NUMBERS = table("x X * · = times, : = to, / = over")
_KEYS = table("* = star, # = pound")
_BEFORE_A_KEY = listed(
    "press presses pressing dial hit enter type tap by with the then or and a an"
)
_VARIABLE = r"(?<![\w'’-])[b-z]"


@rule("'\"`‘“", r"""(?<!\S)(?:(['"`])([!-/:-@\[-_{-~])\1|[‘“]([!-/:-@\[-_{-~])[’”])(?!\w)""")
def _quoted_sign(match: Match) -> str:
    sign = match[2] or match[3]
    return _KEYS.get(sign) or character_name(sign)


rule.say("<", r"(?<=[!)] )<3(?![\w.])", "")  # a heart
rule.say(">", r"(?<=[a-z]{3} )>(?= [A-Z][a-z]{2})", ",")  # Settings > General
rule.say("(", r"(?<=\b[fgh])\((?=\w\))", "of")
rule.say("-", r"(?<= [A-D])-(?=[,.]| [a-z]|$)(?! (?:and|or) )", "minus")  # a grade
rule.say("!", r"(?<=\[)!(?=[A-Z])", "")  # [!NOTE]
rule.say("×", r"(?<=\d)×(?=\d+(?![\d.]*[\^⁰¹²³⁴-⁹⁻]| ?=))", "by")
rule.say("-–", r"(?:(?<=\d{4})|(?<=\d{4} ))[-–] ?(?=present|now|today)", "to")
rule.say("!?？", r"!{0,9}[?？][?!]*", "?")
rule.say("!！", r"[!！]+(?!=)", "!")
rule.say("(", r"(?<=[a-z])\(\)", "")  # print()
rule.say("-", r"(?<![^\s`(\[])--(?=[a-z]{2})", "dash dash")
rule.say("-", r"(?<![^\s`(\[])-(?=[A-Za-z]{1,3}\b(?![-'’]))", "dash")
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
rule.say("~∼", r"(?<!~)[~∼](?= ?[$€£]?\d)", "about")
rule.say("<", r"(?<= )<(?= )|<(?=[$€£]?\.?\d)|(?<=\b[a-z])<(?=[a-z]\b(?!>))", "less than")
rule.say(
    ">",
    r"(?<= )>(?= )|(?:(?<!\w)|(?<=\b[a-z]))>(?=[$€£]?\.?\d)|(?<=\b[a-z])(?<!<.)>(?=[a-z]\b)",
    "greater than",
)
rule.say("-–", r"(?<![\w%°)-])[-–](?=[$€£]?\.?\d)", "minus")


@rule("★⭐", r"((?:[★⭐]\ufe0f?){1,10})(☆{0,9})")
def _stars(match: Match) -> str | None:
    count = len(match[1].replace("\ufe0f", ""))
    if count == 1 and not match[2]:  # by itself, it is an ornament
        return "stars" if re.search(r"\d ?$", before(match)) else None
    total = f"out of {numbers.cardinal(str(count + len(match[2])))}" if match[2] else ""
    return f"{numbers.cardinal(str(count))} {total} stars"


@rule(_SYMBOLS, any_of(_SYMBOLS))
def _symbol(match: Match) -> str:
    return _SYMBOLS[match[0]]


@rule("-–", r"[-–]")
def _dash(match: Match) -> str:
    earlier, later = before(match), after(match)
    spaced = earlier[-1:].isspace() and later[:1].isspace()
    if (
        spaced
        and re.search(rf"{_VARIABLE} $|[²³] $", earlier)
        and re.match(r" (?:\d|[b-z]\b)", later)
    ):
        return "minus"
    if re.search(r"(?<![\w-])[nxyk]$", earlier) and re.match(r"\d\b(?!-)", later):
        return "minus"
    low = re.search(
        r"(\S*?)(?:(\d+)|[%°]|\d ?(?i:[ap]\.?m\.?)|\d(?:st|nd|rd|th|[kKmM]|bn)) ?$", earlier
    )
    if low and (high := re.match(r" ?[$€£]?(\d+)(-\w)?", later)):
        if re.match(r"[\d .+*/-]+=", later):
            return "minus"
        # No range is part of a longer name, as in Llama-2-7B, or runs far backwards.
        in_a_name = re.search(r"[A-Za-z]-?$|\d-$", low[1]) or re.match(r"\d+-(?:\d|\w\w?\b)", later)
        backwards = len(low[2] or "") > 2 and len(high[1]) == 1 and low[2][-1] > high[1]
        return "" if match[0] == "-" and not spaced and (in_a_name or backwards) else "to"
    if match[0] == "–" and not spaced and re.search(r"[A-Z]\w+$", earlier):
        return "to" if later[:1].isupper() else ","  # as between days of the week
    if re.search(r"[A-Z][a-z]+day ?$", earlier) and re.match(r" ?[A-Z][a-z]+day\b", later):
        return "to"
    return "," if spaced or match[0] == "–" else ""


@rule("x*:/·", r"[xX*:/·](?= ?\d)")
def _operator(match: Match) -> str | None:
    earlier, later = before(match), after(match)
    if not re.search(r"[\d\"″'′] ?$", earlier) or (match[0] == ":" and later[0] == " "):
        return None
    if match[0] == "/" and (
        re.search(r"\d/\d+$|[A-Z]-\d+$", earlier) or re.match(r"\d+/\d", later)
    ):
        return ""  # part of a code
    is_verse = re.search(
        r"[a-z] [A-Z][a-z]+\.? \d+$|^[A-Z][a-z]+\.? \d+$|\d [A-Z][a-z]+\. \d+$", earlier
    )
    if match[0] == ":" and is_verse and not re.search("(?i)ratio|scale|odds|mix", earlier):
        return ""
    is_size = match[0] in "xX" and "=" not in later and not re.match(r" ?10[\^⁰¹²³⁴-⁹⁻]", later)
    return "by" if is_size else _BETWEEN_NUMBERS[match[0]]


@rule("/*", rf"(?<={_VARIABLE})[/*](?=[b-z]\b|\d)")
def _between_variables(match: Match) -> str | None:
    return _BETWEEN_NUMBERS[match[0]] if re.search("[=+^]", before(match) + after(match)) else None


rule.say("x", r"(?<=\d)x\b(?! ?[-+=^²³] ?[\w(]|[²³])", "times")
rule.say(":", r":", ",")
