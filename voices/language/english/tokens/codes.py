"""Things that are read piece by piece: addresses, phone and account numbers, and versions."""

import re

from voices.language.english import numbers
from voices.language.english.tokens.rules import Match, Rules, before, table, word_before
from voices.language.english.tokens.words import say_word

rule = Rules()
_MARKS = table(
    ". = dot, @ = at, / = slash, - = dash, _ = underscore, : = colon, + = plus, ~ = tilde,"
    " ? = question mark, & = and, # = hash, % = percent"
) | {"=": "equals"}
_SPELLED = frozenset("edu io ai uk us ca de eu au www".split())
_CODE_DIGITS = 7  # so many without commas are seldom an amount
_HOST = r"(?:[a-z\d-]{1,63}\.){1,6}"
_ENDINGS = "com|org|net|edu|gov|io|ai|co|uk|us|de|ca|eu|dev|app|info"
_PATH = r"(?:[/?:#][\w./?:#&=%+~@-]*[\w/])?"
_BEFORE_A_CODE = re.compile(
    r"(?:\b(?i:zip|code|pin|account|acct|extension|ext|id|serial|order|invoice|tracking|call|dial)"
    r"(?i: is| number| no)*[.:]? #?|, [A-Z]{2} )$"
)


@rule(
    rf"(?ai)[a-z\d][\w.+-]{{0,63}}@{_HOST}[a-z]+"
    rf"|(?:(?:https?|ftp)://[\w.-]*\w|www\.{_HOST}[a-z]+|{_HOST}(?-i:{_ENDINGS})\b){_PATH}"
)
def _address(match: Match) -> str:
    bare = re.sub(r"(?i)^https?://", "", match[0]).rstrip("/")

    def say(piece: str) -> str:
        if piece.isdecimal():
            return numbers.cardinal(piece) if len(piece) <= 2 else numbers.digits(piece)
        if piece in _SPELLED or (len(piece) == 1 and piece.isalpha()):
            return " ".join(piece.upper())
        return _MARKS.get(piece) or say_word(piece)

    return " ".join(map(say, re.findall(r"[a-z]+|\d+|.", bare.lower())))


@rule(
    r"(?:\+?\d{1,2}[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}(?!\d)"  # North American
    r"|\+\d{1,3}(?:[ -]\d{2,5}){2,5}(?!\d)"  # international
    r"|[3-6]\d{3}(?: \d{4}){3}(?!\d)"  # a card
    r"|(?!\d\d?-\d\d?-\d{4}\b|\d{4}-[01]\d-[0-3]\d(?!-?\d))\d+(?:-\d+){2,}"  # groups, but no date
    r"|(?!\d\d0-[1-9]\d\d0)\d{3}-\d{4}(?!\d)"  # local, unless it looks like 500-1000
)
def _grouped_digits(match: Match) -> str:
    groups = " , ".join(map(numbers.digits, re.findall(r"\d+", match[0])))
    return f"plus {groups}" if match[0].startswith("+") else groups


@rule(r"\d{3,}(?![.,]?\d)")
def _code(match: Match) -> str | None:
    long = len(match[0]) >= _CODE_DIGITS and not match[0].endswith("000")
    return numbers.digits(match[0]) if long or _BEFORE_A_CODE.search(before(match)) else None


@rule(r"(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)")
def _network_address(match: Match) -> str | None:
    parts = match[0].split(".")
    return " dot ".join(map(numbers.digits, parts)) if max(map(len, parts)) == 3 else None


@rule(r"(\bv)?(?!\d\d?\.\d\d?\.\d{4}\b)(\d+(?:\.\d+)+)")
def _version(match: Match) -> str | None:
    named = match[1] or word_before(match).lower() in ("version", "release", "section")
    if not named and match[2].count(".") < 2:
        return None
    said = " point ".join(map(numbers.cardinal, match[2].split(".")))
    return f"version {said}" if match[1] else said
