"""Text whose kind is known, as SSML's <say-as> and <w> tell it."""

import re
import unicodedata
from collections.abc import Callable

from voices.language.english import homographs, numbers
from voices.language.english import word_classes as wc
from voices.language.english.character_names import character_name
from voices.language.english.scanning import pronounce, scan
from voices.language.english.tables import table
from voices.language.english.tokens import addresses, dates, quantities, times, units
from voices.language.front_end import SPELLING_KINDS, UserLexicon
from voices.language.text.roman_numerals import from_roman
from voices.language.utterance import Word

_ROLES = {
    "vb": wc.VERB + wc.VERB_WITH_S,
    "vbd": wc.PAST,
    "nn": wc.NOUN + wc.PLURAL,
    "jj": wc.ADJECTIVE,
}
_TIME_UNITS = table("h = hour, m = minute, s = second")


def say_as(kind: str, order: str, text: str, user_lexicon: UserLexicon) -> list[Word | str] | None:
    """Return None if the kind is unknown, or the text is not of that kind."""
    if kind == "role":
        return _in_role(order, text, user_lexicon)
    if kind in _WORDED and (said := _WORDED[kind](text, order)) is not None:
        return [pronounce(word, user_lexicon) for word in said.split()]
    if kind in _REWRITTEN:
        return _as_usual(_REWRITTEN[kind](text), user_lexicon)
    return None


def _as_usual(text: str, user_lexicon: UserLexicon) -> list[Word | str]:
    return [token.said for token in scan(text, user_lexicon)]


def _in_role(role: str, text: str, user_lexicon: UserLexicon) -> list[Word | str] | None:
    senses = homographs.senses(word := text.lower())
    if role not in (*_ROLES, "sense_1", "default", "dt", "in"):
        return None
    fitting = [sense for sense in senses if set(sense.roles) & set(_ROLES.get(role, ""))]
    if chosen := senses[1:] if role == "sense_1" else fitting:
        return [Word(word, chosen[0].phones, fixed=True)]
    return _as_usual(text, user_lexicon)


def _characters(text: str, _: str = "") -> str:
    return " ".join(map(character_name, unicodedata.normalize("NFC", text)))


def _telephone(text: str, _: str) -> str:
    text = re.sub(r"^(\+?1)?(\d{3})?(\d{3})(\d{4})$", r"\1 \2 \3 \4", text)
    groups = re.findall(r"(?i:ext|x)\.?(?= ?\d)|[+*#\w]+", text)
    is_extension = re.compile(r"(?i:ext|x)\.?").fullmatch
    return " , ".join("extension" if is_extension(g) else _characters(g) for g in groups)


def _roman_as_digits(text: str) -> str:
    return from_roman(text) if re.fullmatch("[IVXLCDM]{1,15}", text) else text


def _cardinal(text: str, _: str) -> str | None:
    if not (match := re.fullmatch(r"([-+−]?)(\d[\d,]*)(\.\d+)?", _roman_as_digits(text))):
        return None
    sign = {"+": "plus", "": ""}.get(match[1], "minus")
    return f"{sign} {numbers.decimal((match[2].lstrip('0,') or '0') + (match[3] or ''))}"


def _ordinal(text: str, _: str) -> str | None:
    match = re.fullmatch(r"(\d[\d,]*)(?i:st|nd|rd|th|\.)?", _roman_as_digits(text))
    return match and numbers.ordinal(match[1].lstrip("0,") or "0")


def _fraction(text: str, _: str) -> str | None:
    plain = unicodedata.normalize("NFKC", re.sub(f"(?<=\\d)(?=[{numbers.VULGAR}])", " ", text))
    if not (match := re.fullmatch(r"(-?)(?:(\d+) ?[+ -] ?)?(\d+) ?[/⁄] ?(\d+)", plain)):
        return None
    sign, whole, top, bottom = match.groups()
    if bottom == "1" or bottom.startswith("0"):
        return None
    return ("minus " if sign else "") + quantities.fraction(whole, top, bottom)


def _date(text: str, order: str) -> str | None:
    order = "".join(dict.fromkeys(filter(str.isalpha, order)))
    if re.fullmatch(r"[\d?]{8}", text):  # question marks stand for what is left out
        order = order if sorted(order) == ["d", "m", "y"] else "ymd"
        year_at = 2 * order.index("y")
        parts = re.findall("..", text[:year_at] + text[year_at + 4 :])
        parts.insert(order.index("y"), text[year_at : year_at + 4])
    else:
        parts = re.split(r"[-/. ]+", text)
        usual = ("y", "md", "mdy") if len(parts[0]) < 4 else ("y", "ym", "ymd")
        order = order or usual[min(len(parts), 3) - 1]
    if len(order) != len(parts) or not set(order) <= set("dmy"):
        return None
    fields = {name: part for name, part in zip(order, parts, strict=True) if part.strip("?")}
    if not all(re.fullmatch(r"\d{1,4}", part) for part in fields.values()):
        return None
    said = dates.date(int(fields.get("m", 1)), int(fields.get("d", 1)), fields.get("y", ""))
    if said is None:
        return None
    month, *rest = said.split()
    if "d" not in fields:
        del rest[0]  # the "first" that stood in for a day
    return " ".join([month, *rest] if "m" in fields else rest) or None


def _duration(text: str, order: str) -> str | None:
    """Read 1:30:05, with a format such as "h:m" if it has two parts, or ISO 8601's PT1H30M."""
    if re.fullmatch(r"PT(?:\d{1,9}[HMS]){1,3}", text):
        amounts, names = re.findall(r"\d+", text), re.findall("[hms]", text.lower())
    elif re.fullmatch(r"\d{1,9}(?::\d\d?){0,2}(?:\.\d{1,9})?", text):
        amounts = text.split(":")
        names = list(dict.fromkeys(re.findall("[hms]", order))) or list("hms")[-len(amounts) :]
    else:
        return None
    parts = zip(amounts, (_TIME_UNITS[name] for name in names), strict=False)
    return times.duration(*parts) if len(amounts) == len(names) else None


def _time(text: str, _: str) -> str | None:
    """Minutes and seconds, as in 1'21", or a time of day, even where it looks like a length."""
    if match := re.fullmatch(r"""(\d{1,9})['′] ?(\d\d?)(?:["″]|'')?""", text):
        return times.duration((match[1], "minute"), (match[2], "second"))
    return times.time_of_day(text)


# These take the text and its format, and give words as a token rule does, or None if they cannot.
_WORDED: dict[str, Callable[[str, str], str | None]] = {
    **dict.fromkeys(SPELLING_KINDS, _characters),
    **{"cardinal": _cardinal, "number": _cardinal, "ordinal": _ordinal, "fraction": _fraction},
    **{"telephone": _telephone, "date": _date, "time": _time, "duration": _duration},
}
# These give text, which is then read as usual.
_REWRITTEN: dict[str, Callable[[str], str]] = {
    "time": str,
    "unit": units.in_number,
    "address": addresses.written_out,
}
