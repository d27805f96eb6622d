"""How each kind of written token is said. At any place, the first rule that applies wins.

The last rules read numbers and words plainly. Any other reading must win on evidence: the token's
own form, or the construction that it stands in. A word that is merely nearby is no evidence.
"""

from functools import cache

from voices.language.english.tokens import (
    abbreviations,
    addresses,
    codes,
    dates,
    layout,
    maths,
    money,
    quantities,
    ranges,
    roman,
    states,
    symbols,
    times,
    units,
    words,
)
from voices.language.english.tokens.rules import Rule, Start

RULES = [
    *layout.rule,
    *money.rule,
    *addresses.rule,
    *states.rule,
    *times.rule,
    *codes.rule,
    *dates.rule,
    *units.rule,
    *maths.rule,
    *quantities.rule,
    *roman.rule,
    *abbreviations.rule,
    *ranges.rule,
    *symbols.rule,
    *words.rule,
]
#: The heads that some rule names. Any other word between spaces needs no rule.
WATCHED = frozenset().union(*(rule.heads for rule in RULES))


def rules_for(head: str) -> list[Rule]:
    """Return the rules that may apply where the text has this `HEAD`."""
    named = head.lower()
    kinds = (head.isdecimal(), head.isupper(), head.isalpha())
    return _rules(named if named in WATCHED else "", *kinds)


def rules_naming(word: str) -> list[Rule]:
    """Return the rules that may apply to a plain word between spaces."""
    return _rules(word.lower(), False, False, False)


@cache
def _rules(named: str, digit: bool, capitals: bool, letter: bool) -> list[Rule]:
    kinds = {Start.DIGIT: digit, Start.CAPITALS: capitals, Start.LETTER: letter}
    heads = {named, *(kind for kind, fits in kinds.items() if fits)}
    return [rule for rule in RULES if heads & rule.heads]
