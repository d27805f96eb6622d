"""How each kind of written token is said. At any place, the first rule that applies wins."""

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
    roman,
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
    *times.rule,
    *codes.rule,
    *dates.rule,
    *units.rule,
    *maths.rule,
    *quantities.rule,
    *roman.rule,
    *abbreviations.rule,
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


@cache
def _rules(named: str, digit: bool, capitals: bool, letter: bool) -> list[Rule]:
    kinds = {Start.DIGIT: digit, Start.CAPITALS: capitals, Start.LETTER: letter}
    heads = {named, *(kind for kind, fits in kinds.items() if fits)}
    return [rule for rule in RULES if heads & rule.heads]
