"""The elements that say how their text is read: <say-as>, <sub> and <phoneme>."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english.alphabets import from_arpabet, from_ipa
from voices.language.english.scanning import pronounce, scan
from voices.language.english.tables import table
from voices.language.english.tokens import dates
from voices.language.english.tokens.words import plain_letters
from voices.language.user_lexicon import UserLexicon
from voices.language.utterance import Word

NEEDED = {"say-as": "interpret-as", "sub": "alias", "phoneme": "ph"}  # each one's attribute
_ARPABETS = ("arpabet", "x-arpabet", "cmu-arpabet", "x-cmu-arpabet", "cmu", "x-cmu")
_READ_AS_USUAL = ("time", "currency", "fraction", "unit", "measure", "address")
_LONGEST_PRONUNCIATION = 200  # phones
_SIGNS = table(". = dot, - = dash, _ = underscore, / = slash, @ = at, + = plus, # = hash")


def read(
    name: str, given: dict[str, str], text: str, lexicon: UserLexicon, warnings: dict[str, None]
) -> list[Word | str]:
    """Return what is said for an element's `text`. A bad attribute raises `ValueError`."""
    text = " ".join(text.split())
    if name == "phoneme":
        return [_phoneme(given, text)]
    if name == "sub":
        text = given["alias"]
    elif (kind := given["interpret-as"].strip().lower()) not in _READ_AS_USUAL:
        if (said := _say_as(kind, given.get("format", ""), text)) is not None:
            return [pronounce(word, lexicon) for word in said.split()]
        warnings[f"cannot say {text[:30]!r} as {kind!r}; it is read as usual"] = None
    said_as_usual = [token.said for token in scan(text, lexicon)]
    abbreviated = said_as_usual[-1:] == ["."]  # the full stop of "p.m." need end nothing
    return said_as_usual[:-1] if abbreviated else said_as_usual


def _phoneme(given: dict[str, str], text: str) -> Word:
    alphabet = given.get("alphabet", "ipa").strip().lower()
    if alphabet not in ("ipa", *_ARPABETS):
        raise ValueError(f"the alphabet must be ipa or x-arpabet, not {alphabet!r}")
    phones = (from_ipa if alphabet == "ipa" else from_arpabet)(given["ph"])
    if not 0 < len(phones) <= _LONGEST_PRONUNCIATION:
        raise ValueError(f"ph must have from 1 to {_LONGEST_PRONUNCIATION} phones")
    return Word(text.lower() or given["ph"], phones, fixed=True)


def _say_as(kind: str, order: str, text: str) -> str | None:
    """Return words as a token rule would, or None if the text is not of this kind."""
    if kind in ("characters", "spell-out", "verbatim", "letters", "digits"):
        return " ".join(map(_character, plain_letters(text)))
    if kind == "telephone":
        groups = (" ".join(map(_character, group)) for group in re.findall(r"(?a)[+\w]+", text))
        return " , ".join(groups)
    if kind == "date":
        return _date(order.strip().lower(), text)
    if re.fullmatch("[IVXLCDM]{1,15}", text):
        text = numbers.from_roman(text)
    if kind in ("cardinal", "number") and (m := re.fullmatch(r"([+-]?)(\d[\d,]*)(\.\d+)?", text)):
        sign = {"+": "plus", "-": "minus", "": ""}[m[1]]
        return f"{sign} {numbers.decimal((m[2].lstrip('0,') or '0') + (m[3] or ''))}"
    if kind == "ordinal" and (m := re.fullmatch(r"(\d[\d,]*)(?i:st|nd|rd|th|\.)?", text)):
        return numbers.ordinal(m[1].lstrip("0,") or "0")
    return None


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return numbers.digits(character) or character.upper()
    if character.isspace():
        return ""
    name = re.findall("[a-z]+", unicodedata.name(character, "").lower())
    return _SIGNS.get(character) or " ".join(name)


def _date(order: str, text: str) -> str | None:
    parts = re.split(r"[-/. ]+", text)
    if not all(re.fullmatch(r"\d{1,4}", part) for part in parts):
        return None
    usual = ("y", "md", "mdy") if len(parts[0]) < 4 else ("y", "ym", "ymd")
    order = "".join(dict.fromkeys(filter(str.isalpha, order))) or usual[min(len(parts), 3) - 1]
    if len(order) != len(parts) or not set(order) <= set("dmy"):
        return None
    fields = dict(zip(order, parts, strict=True))
    said = dates.date(int(fields.get("m", 1)), int(fields.get("d", 1)), fields.get("y", ""))
    if said is None:
        return None
    month, *rest = said.split()
    if "d" not in fields:
        del rest[0]  # the "first" that stood in for a day
    return " ".join([month, *rest] if "m" in fields else rest) or None
