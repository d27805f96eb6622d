"""Runs of letters: words, initialisms and shouting."""

import re
import unicodedata

from costs.phones import without_stress
from voices.language.english import lexicon
from voices.language.english.tokens.rules import (
    Match,
    Rules,
    after,
    before,
    word_after,
    word_before,
)

rule = Rules()
# Latin letters, with accents, as ligatures, full width or as mathematical bold and italic.
LETTER = r"A-Za-zÀ-ÖØ-öø-ɏḀ-ỿﬀ-ﬆＡ-Ｚａ-ｚ𝐀-𝚣"
_INVISIBLE = "\u0300-\u036f\u00ad\u200b-\u200d\u2060"  # accents, soft hyphens and joiners
_RUN = rf"[{LETTER}][{LETTER}{_INVISIBLE}]*"
# Those that Unicode does not take apart into a-z and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "th", "þ": "th", "ı": "i", "ß": "ss"}
    | {"Æ": "Ae", "Œ": "Oe", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "Th", "Þ": "Th", "’": "'", "ʼ": "'"}
)
# CMUdict has these as words, but in capitals among lower-case text they are initials.
_INITIALISMS = frozenset(
    "AB AC AD ADA AI AP API BA CIA DA EPA ER EST ET ETA EU FAA FAQ ICU ID IOU IP IRA IT LA MA MIT"
    " OS PA PO SAT SOS UFO UI UK UN UPS URL US USA VIP WHO".split()
)
_ALSO_COMMON_WORDS = frozenset("AD IT LA MA PA SAT UPS US WHO".split())
_LONGEST_INITIALISM = 4  # letters, of one that CMUdict lacks
_LONGEST_WORD = 45  # letters; a longer run is said in pieces


def plain_letters(text: str) -> str:
    """Take off accents and undo ligatures."""
    if text.isascii():
        return text
    return re.sub(f"[{_INVISIBLE}]", "", unicodedata.normalize("NFKD", text)).translate(_PLAIN)


def say_word(word: str) -> str:
    """Spell a lower-case word that cannot be sounded, and cut up one that is too long."""
    if len(word) > _LONGEST_WORD:
        pieces = (
            word[i : i + _LONGEST_WORD].strip("'") for i in range(0, len(word), _LONGEST_WORD)
        )
        return " ".join(map(say_word, filter(None, pieces)))
    return word if re.search("[aeiouy]", word) or not _is_spelled(word) else _spell(word)


@rule(rf"({_RUN})-\n[^\S\n]*({_RUN})")
def _broken_at_a_line_end(match: Match) -> str | None:
    whole = plain_letters(match[1] + match[2]).lower()
    return whole if whole.isalpha() and lexicon.look_up(whole) else None


@rule(rf"{_RUN}(?:['’ʼ]{_RUN})*")
def _word(match: Match) -> str | None:
    written = plain_letters(match[0])
    if not re.fullmatch(r"[A-Za-z]+(?:'[A-Za-z]+)*", written):
        return None
    word = written.lower()
    if word == "a":
        return "A" if _names_a_letter(match) else "a"
    if written.islower() or written.istitle() or len(word) > _LONGEST_WORD:
        return say_word(word)
    if capitals := re.fullmatch(r"([A-Z]+)(?:'?s|'S)|([A-Z]+)", written):
        stem = capitals[1] or capitals[2]
        shouted = stem in _ALSO_COMMON_WORDS and _is_shouted(match)
        paired = len(stem) <= 2 and re.match(r"&[A-Z]", after(match))  # AT&T
        spelled = paired or (_is_initialism(stem) and not shouted)
        ending = "'s" if capitals[1] else ""
        return _spell(stem) + ending if spelled else word
    if "'" in word or lexicon.look_up(word):
        return say_word(word)
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", written)  # camelCase
    return " ".join(
        _spell(part) if len(part) == 1 or _is_initialism(part) else say_word(part.lower())
        for part in parts
    )


def _spell(word: str) -> str:
    return " ".join(word.upper().replace("'", ""))


def _is_initialism(word: str) -> bool:
    return word.isupper() and (word in _INITIALISMS or _is_spelled(word.lower()))


def _is_spelled(word: str) -> bool:
    """Does CMUdict say it as letters? If it is unknown, is it short or without a vowel?"""
    if known := lexicon.look_up(word):
        letters = [*map(without_stress, lexicon.spell(word))]
        return len(word) > 1 and [*map(without_stress, known[0])] == letters
    return len(word) <= _LONGEST_INITIALISM or not re.search("[aeiouy]", word)


def _is_shouted(match: Match) -> bool:
    neighbours = (word for word in (word_before(match), word_after(match)) if word.isascii())
    capitals = (word for word in neighbours if len(word) > 1 and word.isalpha() and word.isupper())
    return any(word in _ALSO_COMMON_WORDS or not _is_initialism(word) for word in capitals)


def _names_a_letter(match: Match) -> bool:
    """Tell the letter A from the article, which never ends a phrase nor leads other letters."""
    if re.match(r"\s*$|[,.;:!?)\d&/+]|[ -][A-Z]\b(?!-[a-z])", after(match)):
        return True
    inside = re.search(
        r"(?:\b[a-z]+ |\d|&|\b[A-Z] |\b(?:Plan|Type|Vitamin|Class|Grade) )$", before(match)
    )
    return match[0] == "A" and bool(inside)
