"""What a character is called when it stands alone, as on a key or in a spelled word."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english.tables import table

# Where Unicode's own name is not what people say.
_SIGNS = table(
    ". = dot, - ‐ ‑ = dash, _ = underscore, / = slash, \\ = backslash, @ = at, + = plus, # = hash,"
    " \" = quote, ' ’ = apostrophe, ‘ = left apostrophe,"
    " “ = left quote, ” = right quote, « = left angle quote, » = right angle quote, ` = back tick,"
    " [ = left bracket, ] = right bracket, { = left brace, } = right brace, | = bar, ^ = caret,"
    " * = star, $ = dollar, % = percent, < = less than, > = greater than, … = ellipsis,"
    " – = N dash, — = M dash, \u20e3 = keycap, 🏻 = light skin tone,"
    " 🏼 = medium light skin tone, 🏽 = medium skin tone, 🏾 = medium dark skin tone,"
    " 🏿 = dark skin tone"
) | {"=": "equals"}


def character_name(character: str) -> str:
    """Return words as a token rule would, in which a capital stands for a letter's name.

    >>> [character_name(character) for character in "a7.,é"]
    ['A', 'seven', 'dot', 'comma', 'E acute']
    """
    if character.isascii() and character.isalnum():
        return numbers.digits(character) or character.upper()
    if character in _SIGNS or character.isspace():
        return _SIGNS.get(character, "")
    name = unicodedata.name(character, "").lower()
    if accented := re.fullmatch(r"latin \w+ letter (\w) with (.*)", name):
        name = f"{accented[1].upper()} {accented[2]}"
    name = re.sub(r"(?:latin |greek )?(?:small|capital) letter ", "", name)
    name = re.sub(r"(?<=-)[0-9a-f]{4,5}$", lambda code: " ".join(code[0].upper()), name)
    return " ".join(numbers.digits(part) or part for part in re.findall(r"[a-zA-Z]+|\d", name))
