"""Telling the marks that point to notes from exponents, ordinals and ordinary links."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from voices.language.documents import roles, tags
from voices.language.documents.tree import Element, Text

_LOOK_BACK = 40  # characters
_LABEL = r"(?:(?i:note|fn|nb|n)\.? ?)?(?:\d{1,4}[a-z]?|[A-Za-z]|[a-z]{2}|[ivxl]{3,6})"
_LABELS = rf"{_LABEL}(?: ?[,–-] ?{_LABEL})*"
_SIGNS = r"[*∗†‡§¶‖#↩↑\ufe0e\ufe0f]{1,4}|[⁰¹²³⁴-⁹]{1,4}"
_ONE = rf"(?:{_LABEL}|{_SIGNS})"
_ANY_MARK = re.compile(rf"[\[({{]?{_ONE}(?:(?: ?[,–-] ?|\],? ?\[){_ONE})*[\])}}.]?,?")
_PLAIN_MARK = re.compile(rf"(?:\[{_LABELS}\],? ?)++|{_SIGNS}")
_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–] ?\d{1,3})*")
_NOTE_CLASS = re.compile(r"(?i)(?:foot|end)-?note|note-?ref|\bfn(?:ref|anchor)?\b")
_NOTE_ADDRESS = re.compile(r"(?i)note|f[to]?n|#_?(?:n|edn|en)[-_]?\d")
_RAISED = re.compile(r"(?i)vertical-align\s*:\s*super")

# The text before a raised number. The first of these that matches decides what the number is.
_UNIT_OR_FUNCTION = re.compile(
    r"(?i)(?:\b(?:(?:sin|cos|tan)h?|sec|csc|cot|log|mol|abc|xyz|rad|inch(?:es)?"
    r"|feet|foot|yards?|miles?|(?:kilo|centi|milli)?met(?:er|re)s?|seconds?)"
    r"|\d ?(?:in|ft|yd|mi|cm)\.?)$"
)
_ARITHMETIC = re.compile(
    r"(?:[=+×·−] ?\w+|\d[.,]\d+|\b(?:1000|1024|2048)|\([^()]*[=+×·−][^()]*\)"
    r"|/ ?(?:height|length|radius|distance|time))$"
)
_PROSE = re.compile(
    r"(?:[^\W\d_]{3}[)\]]?|[.,;:!?…%\"”’»。、，][)\]]?|[\u3040-\u9fff]"
    r"|\b(?:[Ii][st]|us|[bhmw]e|[dgnst]o|up|o[fn])|\b(?:1\d|20)\d\d\)?)$"
)
_NAMES_A_REFERENCE = re.compile(r"(?i)\b(?:see|notes?|eqs?|equations?|in|of|by|from|and)\.? $")
_SENTENCE_GOES_ON = re.compile(r",? ?[a-z=+×·−/]")


class _Raised(NamedTuple):
    """A raised number with no link."""

    element: Element
    number: int
    is_mark: bool  # for certain
    is_usual_power: bool  # such as a square, or a power of ten


def note_marks(page: Element) -> set[Element]:
    marks: set[Element] = set()
    raised: list[_Raised] = []
    numbered: list[tuple[Element, int]] = []  # the marks that are one number
    doubtful: set[Element] = set()  # those that may be squares or cubes, as in "the speed² term"
    notes: set[int] = set()  # the raised numbers that open a block
    following = _following_texts(page)
    for element, text, before in _candidates(page):
        after = following.get(element, "")
        is_bare = text.isdecimal() and _is_only_raised(element)
        if is_bare and not before:
            notes.add(int(text))
        if is_bare and after[:1].isupper():  # an isotope, such as ¹⁴C
            continue
        if _is_mark(element, text, before):
            marks.add(element)
            numbered += [(element, int(text))] if text.isdecimal() else []
            is_after_word = before[-1:].islower() and _SENTENCE_GOES_ON.match(after)
            if is_bare and text in ("2", "3") and is_after_word:
                doubtful.add(element)
        if element.tag == "sup" and re.fullmatch(r"\d{1,3}", text) and not element.find("a"):
            is_usual = text in ("2", "3") or bool(re.search(r"\b(?:10|2)$", before))
            if element in marks or before[-1:].isdigit():
                raised.append(_Raised(element, int(text), element in marks, is_usual))
    return (marks | set(_in_sequence(raised))) - set(_powers(numbered, doubtful, notes))


def _powers(
    numbered: list[tuple[Element, int]], doubtful: set[Element], notes: set[int]
) -> Iterator[Element]:
    """Yield the doubtful marks that have no note, and do not count along with a sure mark."""
    for at, (element, number) in enumerate(numbered):
        if element in doubtful and number not in notes:
            first = max(at - 2, 0)
            near = enumerate(numbered[first : at + 3], first - at)
            if not any(n == number + step and mark not in doubtful for step, (mark, n) in near):
                yield element


def _following_texts(page: Element) -> dict[Element, str]:
    """Return the start of the text that directly follows each raised element."""
    following = {}
    for parent in (page, *page.find_all()):
        for at, one in enumerate(parent.children):
            if isinstance(one, Element) and _is_raised(one):
                nodes = parent.children[at + 1 : at + 4]  # blanks may be texts of their own
                text = "".join(n.text[:_LOOK_BACK] if isinstance(n, Text) else "<" for n in nodes)
                following[one] = re.sub(r"\s+", " ", text)
    return following


def _is_only_raised(element: Element) -> bool:
    """Does it have no link or name that shows it to be a mark?"""
    parts = (element, *element.find_all())
    return _is_raised(element) and not any(p.get("href") or _is_called_a_mark(p) for p in parts)


def _candidates(page: Element) -> Iterator[tuple[Element, str, str]]:
    """Yield each short element that may be a mark, its text, and the text before it."""
    before = ""
    inside: set[int] = set()  # the last candidate's texts, which are no part of the sentence
    for node in page.descendants():
        if isinstance(node, Text):
            before = before if id(node) in inside else (before + node.text)[-_LOOK_BACK:]
        elif node.tag in tags.BLOCKS or node.tag in tags.CELLS or node.tag == "br":
            before = ""
        elif (node.tag == "sup" or node.attributes) and _may_be_mark(node):
            text = (node.short_text() or "").replace("\u2060", "")
            if len(text) < _LOOK_BACK and _ANY_MARK.fullmatch(text):
                yield node, text, re.sub(r"\s+", " ", before.replace("\u2060", "")).lstrip()
                if _is_raised(node):
                    inside = set(map(id, node.descendants()))


def _may_be_mark(element: Element) -> bool:
    return element.tag in ("a", "sup") or _is_called_a_mark(element) or _is_raised(element)


def _is_called_a_mark(element: Element) -> bool:
    return bool(
        roles.types(element) & {"noteref", "footnote", "annoref"}
        or _NOTE_CLASS.search(element.get("class"))
    )


def _is_raised(element: Element) -> bool:
    return element.tag == "sup" or bool(_RAISED.search(element.get("style")))


def _is_mark(element: Element, text: str, before: str) -> bool:
    if _is_called_a_mark(element):
        return True
    parts = [element, *element.find_all()]
    is_raised = any(map(_is_raised, parts))
    if address := "".join(part.get("href") for part in parts):
        to_a_note = _NOTE_ADDRESS.search(address)
        if is_raised:
            return True
        if _PLAIN_MARK.fullmatch(text) and ("#" in address or to_a_note):
            return not _NAMES_A_REFERENCE.search(before)  # "as shown in [2]"
        # A plain number must cling to a word, since "see note 3" is part of its sentence.
        clings = bool(re.search(r"[^\W\d_]{2}$|\D[.,;:!?”]$", before)) and text[0].isdigit()
        in_brackets = text[0] in "({" and not _NAMES_A_REFERENCE.search(before)
        return bool(to_a_note and before) and (clings or in_brackets)
    if not is_raised:
        return False
    if text[0] == "[" and _PLAIN_MARK.fullmatch(text):
        return True
    if _UNIT_OR_FUNCTION.search(before) and text in ("2", "3", "4"):
        return False
    if (text.isdigit() and _ARITHMETIC.search(before)) or not _PROSE.search(before):
        return False
    if text.isalpha():  # more often the end of an abbreviation
        return text in ("a", "b", "c", "d") and bool(re.search(r"\b[a-z]{4,}\W{0,2}$", before))
    return bool(_NUMBERS.fullmatch(text.strip("()")) or _PLAIN_MARK.fullmatch(text))


def _in_sequence(raised: list[_Raised]) -> Iterator[Element]:
    """Yield the marks that follow a number, and so look like powers: 60⁵ between notes 4 and 6."""
    for at, one in enumerate(raised):
        nearest = {step: raised[at + step] for step in (-1, 1) if 0 <= at + step < len(raised)}
        fits = [n.is_mark and n.number == one.number + step for step, n in nearest.items()]
        if not one.is_mark and all(fits) and len(fits) > one.is_usual_power:
            yield one.element
