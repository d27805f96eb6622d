"""How each kind of written token is said.

A rule is a pattern and a function from its match to words. In those words a capital letter
stands for the letter's name. At any place in the text, the first rule that matches wins.
"""

import re
import unicodedata
from collections.abc import Callable

from voices.language import numbers
from voices.language.lexicon import look_up

Match = re.Match[str]
Expansion = Callable[[Match], str]
RULES: list[tuple[re.Pattern[str], Expansion]] = []

_WHOLE = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
_NUMBER = rf"(?:{_WHOLE}(?:\.\d+)?|(?<![\w.])\.\d+)"
_LETTER = r"(?:[^\W\d_][\u0300-\u036f\u00ad]*)"  # with any accents and soft hyphens after it
_CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "€": ("euro", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
}
_TITLES = {"mr": "mister", "mrs": "missus", "ms": "ms", "dr": "doctor", "prof": "professor"}
_TITLES |= {"st": "saint", "mt": "mount", "vs": "versus"}
_SHORTENINGS = {"etc": "et cetera", "jr": "junior", "sr": "senior", "ave": "avenue"}
_SHORTENINGS |= {"dr": "drive", "st": "street"}
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus", "=": "equals", "@": "at", "°": "degrees"}
_SYMBOLS |= {"×": "times", "÷": "divided by", "¢": "cents"}
_SYMBOLS |= {sign: names[0] + "s" for sign, names in _CURRENCIES.items()}
# Latin letters that Unicode does not take apart into a-z and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "th", "þ": "th", "ı": "i"}
    | {"’": "'", "ʼ": "'", "\u00ad": ""}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_LONGEST_WORD = 45  # letters; a longer run is said in pieces


def _rule(pattern: str) -> Callable[[Expansion], Expansion]:
    def add(expansion: Expansion) -> Expansion:
        RULES.append((re.compile(pattern), expansion))
        return expansion

    return add


@_rule(rf"([$€£]) ?({_NUMBER})(?: (thousand|million|billion|trillion)\b)?")
def _money(match: Match) -> str:
    (unit, cent, cents), amount, scale = _CURRENCIES[match[1]], match[2], match[3]
    whole, _, fraction = amount.partition(".")
    if scale or len(fraction) not in (0, 2):
        return f"{numbers.decimal(amount)} {scale or ''} {unit}s"
    large = f"{numbers.cardinal(whole or '0')} {unit}{'' if whole == '1' else 's'}"
    if not (change := int(fraction or 0)):
        return large
    small = f"{numbers.cardinal(str(change))} {cent if change == 1 else cents}"
    return f"{large} and {small}" if whole.strip("0") else small


@_rule(r"([01]?\d|2[0-3]):([0-5]\d)(?![\d:])(?i:( ?[ap]\.?m\b|))")
def _time(match: Match) -> str:
    half = " ".join(re.findall("[APM]", match[3].upper()))
    minutes = numbers.second_pair(int(match[2])) or ("" if half else "o'clock")
    return f"{numbers.cardinal(str(int(match[1])))} {minutes} {half}"


@_rule(rf"({_WHOLE})(?i:st|nd|rd|th)\b")
def _ordinal(match: Match) -> str:
    return numbers.ordinal(match[1])


@_rule(r"(?:(1[1-9]\d\d|20\d\d)|(\d+))['’]?s\b")
def _decade(match: Match) -> str:
    return numbers.plural(numbers.year(match[1]) if match[1] else numbers.cardinal(match[2]))


@_rule(r"(?:1[1-9]|20)\d\d(?![\d%]|\.\d)")
def _year(match: Match) -> str:
    return numbers.year(match[0])


@_rule(r"\d+(?:\.\d+){2,}")
def _version(match: Match) -> str:
    return " point ".join(map(numbers.cardinal, match[0].split(".")))


@_rule(_NUMBER)
def _number(match: Match) -> str:
    return numbers.decimal(match[0])


@_rule(r"(?<![\w%)-])[-−](?=[$€£]?\.?\d)")
def _minus(match: Match) -> str:
    return "minus"


@_rule(r"(?<=\d)–(?=\d)")
def _range(match: Match) -> str:
    return "to"


@_rule(r"(?ai:(mrs?|ms|vs)\.)|(Dr|Prof|St|Mt)\.(?=\s+[A-Z])")
def _title(match: Match) -> str:
    return _TITLES[(match[1] or match[2]).lower()]


# Their full stop ends the sentence too, unless the text plainly goes on.
_GOES_ON = r"(?:\.(?=[,;:]|\s+[a-z\d]))?"


@_rule(rf"(etc|Jr|Sr|Ave|Dr|St)(?=\.){_GOES_ON}")
def _shortening(match: Match) -> str:
    return _SHORTENINGS[match[1].lower()]


@_rule(rf"[A-Za-z](?:\.[A-Za-z]\b)+{_GOES_ON}|[A-HJ-Z]\.(?= [A-Z])")
def _initials(match: Match) -> str:
    return " ".join(re.findall("[A-Z]", match[0].upper()))


@_rule(rf"{_LETTER}+(?:['’]{_LETTER}+)*")
def _word(match: Match) -> str:
    plain = unicodedata.normalize("NFKD", match[0]).casefold().translate(_PLAIN)
    if not re.fullmatch(r"[a-z][a-z']*", plain):
        return ""
    if match[0].isupper() and len(plain) <= 5 and not look_up(plain):
        return " ".join(plain.upper().replace("'", ""))
    if plain == "a" and _names_a_letter(match):
        return "A"
    pieces = (plain[i : i + _LONGEST_WORD] for i in range(0, len(plain), _LONGEST_WORD))
    return " ".join(piece.strip("'") for piece in pieces)


def _names_a_letter(match: Match) -> bool:
    """Tell the letter A from the article, which never ends a phrase nor leads other letters."""
    before = match.string[max(match.start() - 2, 0) : match.start()]
    after = match.string[match.end() : match.end() + 4]
    if re.match(r"\s*$|[,.;:!?)\d]|[ -][A-Z]\b(?!-[a-z])", after):
        return True
    return match[0] == "A" and bool(re.fullmatch(r"[a-z] |.?\d", before))


@_rule(f"[{re.escape(''.join(_SYMBOLS))}]")
def _symbol(match: Match) -> str:
    return _SYMBOLS[match[0]]
