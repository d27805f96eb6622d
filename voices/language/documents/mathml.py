"""MathML as one line of text. Its parts are kept apart, so that ½ never becomes twelve.

A formula is written twice: in signs, which are shown in subtitles and serve any language, and in
the words that an English voice says.
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from costs.common.errors import UniselError
from voices.language.documents.tree import Element, Text

DEEPEST = 100
_TOKENS = ("mi", "mn", "mo", "mtext", "ms", "ci", "cn")
_ROWS = ("math", "mrow", "mstyle", "mpadded", "menclose", "merror", "mtd", "msqrt")
_SCRIPTS = ("msup", "msub", "msubsup")
_UNSEEN = ("annotation", "annotation-xml", "mphantom", "mspace", "none", "mprescripts", "mglyph")
_PARTS = {"mfrac": 2, "mroot": 2, "msup": 2, "msub": 2, "mover": 2, "munder": 2}
_PARTS |= {"msubsup": 3, "munderover": 3}
_WITH_LIMITS = "∑∏∫∮⋃⋂"
_VULGAR = {unicodedata.normalize("NFKC", sign): sign for sign in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_SIMPLE = re.compile(r"[\w.]+")
_NUMBER_PAIR = re.compile(r"(?<=\d) (?=\d)")
_NO_WORDING = re.compile(r"(?i)[\\^_{}]|not available|^\W*(?:math|mathml|equation|formula)\W*$")


class Wording(NamedTuple):
    forms: Mapping[str, str]  # a "long" one is for parts with several terms, and marks their end
    operators: Mapping[str, str]


SIGNS = Wording(
    {
        "fraction": "{} / {}",
        "long fraction": "({}) / ({})",
        "mixed": "{} + {}",
        "choose": "({}, {})",
        "power": "{} ^ {}",
        "long power": "{} ^ ({})",
        "index": "{} {}",
        "long index": "{} ({})",
        "square root": "√ {}",
        "long square root": "√ ({})",
        "root": "{1} √ {0}",
        "long root": "{1} √ ({0})",
        "limits": "{} ({}, {})",
    },
    {"-": "−"},
)
ENGLISH = Wording(
    {
        "fraction": "{} over {}",
        "long fraction": "the fraction {}, over {}, end of fraction,",
        "mixed": "{} and {}",
        "choose": "{} choose {}",
        "power": "{} to the power of {}",
        "long power": "{} to the power of {}, end of power,",
        "index": "{} sub {}",
        "long index": "{} sub {},",
        "square root": "the square root of {}",
        "long square root": "the square root of {}, end of root,",
        "root": "the root of degree {1}, of {0}",
        "long root": "the root of degree {1}, of {0}, end of root,",
        "limits": "{} from {}, to {}, of",
    },
    {
        **dict.fromkeys("-−–", "minus"),
        **dict.fromkeys("×⋅·*∗", "times"),
        **dict.fromkeys("/÷∕", "divided by"),
        **dict.fromkeys("([⟨", "open bracket"),
        **dict.fromkeys(")]⟩", "close bracket"),
        **dict.fromkeys("|∣¯‾", "bar"),
        **dict.fromkeys(("…", "⋯", "⋮", "⋱", "..."), "and so on"),
        **{"{": "open brace", "}": "close brace", "‖": "double bar", "∥": "double bar"},
        **{"+": "plus", "=": "equals", "<": "is less than", ">": "is greater than"},
        **{"!": "factorial", "^": "hat", "~": "tilde", "'": "prime", "″": "double prime"},
        **{"∑": "the sum", "∏": "the product", "∫": "the integral", "∘": "circle"},
    },
)


def description(math: Element) -> str:
    """Return a formula's `alttext` if that is in words. It is often TeX, or an excuse."""
    text = math.get("alttext").strip()
    is_worded = re.search(r"[^\W\d_]{3}", text) or not math.text()
    return text if is_worded and not _NO_WORDING.search(text) else ""


def written(math: Element, wording: Wording) -> str:
    """Write a formula out.

    >>> from voices.language.documents.xml import parse_xml
    >>> root = parse_xml("<msqrt><mi>x</mi><mo>-</mo><mn>1</mn></msqrt>", "")
    >>> written(root, SIGNS), written(root, ENGLISH)
    ('√ (x − 1)', 'the square root of x minus 1, end of root')
    """
    text = _NUMBER_PAIR.sub(", ", " ".join(_Writer(wording).write(math, 0).split()))
    text = re.sub(r"\b([fgh]) open bracket (\w+) close bracket", r"\1 of \2", text)
    return re.sub(r"(?: ?,)+", ",", text).strip(", ")


class _Writer:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def write(self, element: Element, depth: int) -> str:
        if depth > DEEPEST:
            raise UniselError(f"the document has a formula that is nested more than {DEEPEST} deep")
        tag, children = element.tag, _children(element)
        if tag in _UNSEEN:
            return ""
        if tag in _TOKENS:
            return self._token(element.text(), tag)
        if tag in ("semantics", "maction"):
            children = children[:1]
        parts = [self.write(child, depth + 1) for child in children]
        if tag in _ROWS:
            row = self._row(children, parts)
            return self._form("square root", row) if tag == "msqrt" else row
        if tag == "mfenced":
            opening = self._token(element.attributes.get("open", "("), "mo")
            closing = self._token(element.attributes.get("close", ")"), "mo")
            between = self._token(element.attributes.get("separators", ",").strip()[:1], "mo")
            return f"{opening} {f' {between} '.join(parts)} {closing}"
        if _PARTS.get(tag) == len(parts):
            return self._layout(element, children, parts)
        # A table, or something rare. An empty element, such as <divide/>, is an operator.
        return (
            ("; " if tag == "mtable" else ", ").join(parts) if children else tag * (tag[:1] != "m")
        )

    def _token(self, text: str, tag: str) -> str:
        if text in self._wording.operators:
            return self._wording.operators[text]
        if tag == "mn":
            text = re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)  # 12 500 is one number
        # Styled letters and digits become plain ones. Invisible operators go.
        return "".join(
            unicodedata.normalize("NFKC", c) if c.isalpha() or c.isdecimal() else c
            for c in re.sub("[\u2061-\u2064]", "", text)
        )

    def _row(self, children: list[Element], parts: list[str]) -> str:
        pieces = []
        for at, (child, part) in enumerate(zip(children, parts, strict=True)):
            earlier = [one.tag for one in children[max(at - 2, 0) : at]]
            after_number = earlier[-1:] == ["mn"]
            following = parts[at + 1] if at + 1 < len(parts) else ""
            if after_number and _is_numeric_fraction(child) and part not in _VULGAR.values():
                pieces.append(self._wording.forms["mixed"].format("", part))
            elif after_number and child.short_text() == "\u2062" and following[:1].isnumeric():
                pieces.append(" " + self._token("×", "mo"))
            elif after_number and (_starts_with_number(child) or part == "."):
                pieces.append(part)  # some converters give each digit an element of its own
            elif earlier == ["mn", "mo"] and parts[at - 1] == "." and _starts_with_number(child):
                pieces.append(part)
            else:
                pieces.append(" " + part)
        return " ".join("".join(pieces).split())

    def _layout(self, element: Element, children: list[Element], parts: list[str]) -> str:
        tag, (base, script, *upper) = element.tag, parts
        if tag == "mfrac":
            if re.fullmatch(r"0+(?:\.0+)?[a-z]*", element.get("linethickness")):
                return self._form("choose", base, script)
            return _VULGAR.get(f"{base}⁄{script}") or self._form("fraction", base, script)
        if tag == "mroot":
            if script == "3" and self._wording is ENGLISH:
                return self._form("square root", base).replace("square", "cube", 1)
            return self._form("root", base, script)
        if upper and (tag == "munderover" or (children[0].short_text() or "?") in _WITH_LIMITS):
            return self._form("limits", base, script, *upper)
        if tag in ("mover", "munder"):
            return f"{base} {script}"
        if tag == "msup":
            return self._raised(base, script, children[1])
        indexed = self._form("index", base, script)
        return self._raised(indexed, upper[0], children[2]) if upper else indexed

    def _raised(self, base: str, power: str, script: Element) -> str:
        sign = script.short_text()
        if sign in ("∘", "°"):
            return f"{base}°"
        if sign and not any(map(str.isalnum, sign)) and sign != "∞":  # a prime, or a charge
            return f"{base} {'star' if power == 'times' else power}"
        if not base:  # an isotope
            return power
        if self._wording is ENGLISH and re.fullmatch(r"[2-9]|1[0-9]", power):
            return f"{base} " + {"2": "squared", "3": "cubed"}.get(power, f"to the {power}th")
        return self._form("power", base, power)

    def _form(self, name: str, *parts: str) -> str:
        # A power's or an index's base has its own brackets if it needs them.
        enclosed = parts[1:] if name in ("power", "index") else parts
        is_long = not all(_SIMPLE.fullmatch(part) for part in enclosed)
        forms = self._wording.forms
        return forms.get(f"long {name}" if is_long else name, forms[name]).format(*parts)


def _children(element: Element) -> list[Element]:
    """Text that stands outside any token is made into one."""
    return [
        Element("mtext", children=[child]) if isinstance(child, Text) else child
        for child in element.children
        if isinstance(child, Element) or child.text.strip()
    ]


def _starts_with_number(element: Element) -> bool:
    first = element.elements()[:1] if element.tag in _SCRIPTS else [element]
    return any(one.tag == "mn" and one.text()[:1].isdecimal() for one in first)


def _is_numeric_fraction(element: Element) -> bool:
    return element.tag == "mfrac" and (element.short_text() or "").replace(" ", "").isdecimal()
