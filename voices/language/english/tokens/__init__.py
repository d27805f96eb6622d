"""How each kind of written token is said. At any place, the first rule that applies wins."""

from voices.language.english.tokens import (
    abbreviations,
    codes,
    dates,
    markup,
    quantities,
    symbols,
    words,
)

RULES = [
    *markup.rule,
    *codes.rule,
    *dates.rule,
    *quantities.rule,
    *abbreviations.rule,
    *symbols.rule,
    *words.rule,
]
