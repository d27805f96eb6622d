"""Runs of letters: words, initialisms and shouting."""

import re
import unicodedata

from voices.language.english import lexicon, word_classes
from voices.language.english.tables import table
from voices.language.english.tokens.acronyms import (
    BARE_CONTRACTIONS,
    is_initialism,
    is_ordinary,
    is_spelled,
)
from voices.language.english.tokens.rules import (
    Match,
    Rules,
    Start,
    after,
    before,
    follows,
    preceded,
    word_before,
)

rule = Rules()
# Latin letters, with accents, as ligatures, full width or as mathematical bold and italic.
LETTER = r"A-Za-zÀ-ÖØ-öø-ɏḀ-ỿﬀ-ﬆＡ-Ｚａ-ｚ𝐀-𝚣"
_INVISIBLE = "\u0300-\u036f\u00ad\u200b-\u200d\u2060"  # accents, soft hyphens and joiners
_RUN = rf"[{LETTER}][{LETTER}{_INVISIBLE}]*"
_APOSTROPHES = "'’ʼ´`‘"
# Those that Unicode does not take apart into a-z and an accent.
_LETTERS = table("æ = ae, œ = oe, ø = o, ł = l, đ = d, ð þ = th, ı = i, ß = ss")
_LETTERS |= table("Æ = Ae, Œ = Oe, Ø = O, Ł = L, Đ = D, Ð Þ = Th")
_PLAIN = str.maketrans(_LETTERS | dict.fromkeys(_APOSTROPHES, "'"))
_LONGEST_WORD = 45  # letters; a longer run is said in pieces
_LONGEST_ACRONYM = 6  # letters
_TRIPLED = re.compile(r"([a-z])\1\1")
_AFTER_A_MODAL = ("be", "have", "do", "like", "love", "rather", "never", "just", "probably")
_CLIPPED = {"th": "the", "an": "and", "o": "of", "ol": "old"}  # before an apostrophe


def plain_letters(text: str) -> str:
    """Take off accents and undo ligatures."""
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFKD", text.replace("´", "'"))
    return re.sub(f"[{_INVISIBLE}]", "", decomposed).translate(_PLAIN)


def say_letters(written: str) -> str:
    """Say a run of a-z and apostrophes in any mix of cases, whatever stands around it."""
    word = written.lower()
    if len(word) > _LONGEST_WORD:
        pieces = (
            word[i : i + _LONGEST_WORD].strip("'") for i in range(0, len(word), _LONGEST_WORD)
        )
        return " ".join(map(say_letters, filter(None, pieces)))
    if written.islower() or (written.istitle() and "'" not in word[:2]):
        word = _unstretched(word)
        is_name = written.istitle() and re.search("[aeiouy]", word)  # Ngo, Mbeki
        return _spell(word) if not is_name and is_spelled(word) else word
    if capitals := re.fullmatch(r"([A-Z]+)(?:'?s|'S)|([A-Z]+)", written):
        stem, ending = capitals[1] or capitals[2], "'s" if capitals[1] else ""
        is_stretched = len(word) > 5 and _unstretched(word) != word
        is_spelled_out = (
            written not in ("IT'S", "WHO'S") and not is_stretched and is_initialism(stem)
        )
        return _spell(stem) + ending if is_spelled_out else _unstretched(word)
    if written.endswith("'s") and written.count("'") == 1 and not lexicon.look_up(word):
        return say_letters(written[:-2]) + "'s"
    if "'" in word or (lexicon.look_up(word) and (len(word) > 3 or is_ordinary(word))):
        return word
    parts = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", written)  # camelCase
    has_a_word = any(p == "Py" or (is_ordinary(p.lower()) and not p.isupper()) for p in parts)
    is_formula = max(map(len, parts)) <= 2 and not has_a_word  # NaCl
    return " ".join(_spell(p) if is_formula or len(p) == 1 else say_letters(p) for p in parts)


@rule(Start.LETTER, rf"({_RUN})-\n[^\S\n]*({_RUN})")
def _broken_at_a_line_end(match: Match) -> str | None:
    whole = plain_letters(match[1] + match[2]).lower()
    return whole if whole.isalpha() and lexicon.look_up(whole) else None


@rule(Start.LETTER, r"([A-Za-z]{3,30})\((e?s)\)")
def _maybe_plural(match: Match) -> str:
    return say_letters(match[1] + ("" if match[1].endswith("s") and match[2] == "s" else match[2]))


@rule(Start.LETTER, r"(?<!['‘])([A-Za-z]{0,30}in|th|an|ol?)['’](?!\w)")
def _clipped(match: Match) -> str | None:
    """Dialect leaves letters out: th' and goin'."""
    word = match[1].lower()
    if word in _CLIPPED:
        return _CLIPPED[word]
    return (
        word + "'" if len(word) > 3 and not is_ordinary(word) and is_ordinary(word + "g") else None
    )


@rule(["id", "ill"], r"(?!ID [a-z])(?i:(id|ill)(?= ([a-z]+)))")
def _without_an_apostrophe(match: Match) -> str | None:
    """These are "I'd" and "I'll" between the start of a clause and a verb."""
    following = match[2].lower()
    is_verb = (
        word_classes.classes(following)[:1] == word_classes.VERB or following in _AFTER_A_MODAL
    )
    starts = preceded(
        match, r"(?i)(?:^|[.,!?] |\b(?:and|but|so|then|think|thought|guess|maybe|ok) )"
    )
    return f"i'{match[1][1:].lower()}" if is_verb and starts else None


@rule(Start.LETTER, rf"{_RUN}(?:(?:['’ʼ´]|[`‘](?=(?:[stdm]|ll|re|ve)\b(?!`))){_RUN})*")
def _word(match: Match) -> str | None:
    written = plain_letters(match[0]).replace("`", "'")
    if not re.fullmatch(r"[A-Za-z]+(?:'[A-Za-z]+)*", written):
        return None
    if written in ("a", "A"):
        return "A" if _names_a_letter(match) else "a"
    if re.fullmatch("[A-Z]s?", written) and re.search("[A-Z]&$", before(match)):  # M&Ms
        return "'".join(written)
    if len(written) <= 3 and _is_in_a_formula(match):
        return _spell(written)
    if written.isupper() and len(written) <= _LONGEST_WORD:
        stem = written.partition("'")[0]
        if len(written) <= 2 and re.match(r"&[A-Z]", after(match)):  # AT&T
            return _spell(written)
        if word_before(match) in ("an", "An") and re.fullmatch("[FLMNRS][A-Z]{1,3}", written):
            return _spell(written)  # only the letter's name starts with a vowel
        if written == "IM" and follows(match, ("an", "the", "by", "via", "on", "over", "mg", "ml")):
            return _spell(written)  # an instant message, or an injection
        if _may_be_shouted(stem) and _is_shouted(match):
            return written.lower()
    return say_letters(written)


def _spell(word: str) -> str:
    return " ".join(word.upper().replace("'", ""))


def _unstretched(word: str) -> str:
    """'sooo' -> 'so', and 'shhhh' -> 'shh'."""
    if not _TRIPLED.search(word) or len(set(word)) == 1 or lexicon.look_up(word):
        return word
    shorter = (re.sub(r"([a-z])\1{2,}", kept, word) for kept in (r"\1", r"\1\1"))
    known = [form for form in shorter if lexicon.look_up(form)]
    return max(known, key=lambda form: (word_classes.uses(form), len(form)), default=word)


def _is_in_a_formula(match: Match) -> bool:
    """As in H₂SO₄, H2SO4 or mc²."""
    following = after(match)[:1]
    if match[0].isupper():
        return following.isdigit() and (not following.isascii() or before(match)[-1:].isdigit())
    return len(match[0]) == 2 and following.isdigit() and not following.isascii()


def _may_be_shouted(capitals: str) -> bool:
    word = capitals.lower()
    is_common = is_ordinary(word) and len(word) > 1 and word_classes.uses(word) > 2
    return is_common or word in BARE_CONTRACTIONS


def _is_shouted(match: Match) -> bool:
    """Is a word next to it in capitals too, and no acronym?"""
    previous = re.search(r"\b([A-Z][A-Z'’]*),? $", before(match))
    following = re.match(r",? ([A-Z][A-Z'’]*)\b", after(match))
    neighbours = (found[1].replace("’", "'") for found in (previous, following) if found)
    return any(
        (word == "I" and match[0] == "AM") or _may_be_shouted(word) or len(word) > _LONGEST_ACRONYM
        for word in neighbours
    )


def _names_a_letter(match: Match) -> bool:
    """Tell the letter A from the article, which never ends a phrase nor leads other letters."""
    if re.match(r"\s*$|[,.;:!?)}\d&/+^²³]| [-+*/=<>×] ", after(match)):
        return True
    if re.search(r"\b\w/$", before(match)):  # n/a
        return True
    if match[0] == "A" and re.match(r"[ -][A-Z]\b(?!-[a-z]|')", after(match)):
        return True
    inside = re.search(
        r"(?:\b[a-z]+ |\d|&|\b[A-Z] |\b(?:Plan|Type|Vitamin|Class|Grade) )$", before(match)
    )
    return match[0] == "A" and bool(inside)
