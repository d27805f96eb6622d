"""Elements that a browser shows otherwise than in the order of their text."""

import re
from collections import deque
from collections.abc import Iterator

from voices.language.documents.tree import Element, Text

_KANA_OR_HANGUL = re.compile(r"[ぁ-ゖゝゞァ-ヺー-ヾ가-힣][ぁ-ゖゝゞァ-ヾ가-힣 ]*")
_UNMARKED = re.compile(r"(?i)list-style(?:-type)?\s*:\s*none")
_SMALL_FRACTION = re.compile(r"[1-7][/⁄][2-8]")
_MEASURE = re.compile(
    r"[\s-](?:cup|(?:tea|table)spoon|tsp|tbsp|ounce|oz|pound|lb|pint|quart|gallon|inch|inche|foot"
    r"|feet|yard|mile|acre|minute|hour|day|week|month|year|per ?cent)s?\b"
)


def without_ruby(ruby: Element) -> tuple[Element, int]:
    """Put each reading in the place of its base if it is in kana or hangul.

    Others, such as pinyin or a gloss, are dropped. Their number is returned too.
    """
    said, dropped = Element("span"), 0
    bases: deque[list[Element | Text]] = deque()  # that still wait for their readings
    is_open = False  # does the last of them go on?
    for child in ruby.children:
        if isinstance(child, Element) and child.tag in ("rt", "rtc"):
            base, text, is_open = bases.popleft() if bases else [], child.text(), False
            if base and _KANA_OR_HANGUL.fullmatch(text):
                base = child.children
            elif any(map(str.isalnum, text)):
                dropped += 1
            said.children += base
        elif isinstance(child, Element) and child.tag == "rb":
            bases.append([child])
            is_open = False
        elif is_open:
            bases[-1].append(child)
        elif child.tag != "rp" if isinstance(child, Element) else child.text.strip():
            bases.append([child])
            is_open = True
    said.children += [node for base in bases for node in base]
    return said, dropped


def item_labels(numbered: Element) -> dict[Element, str]:
    """Return the number or letter that a browser shows before each item of a list."""
    if _UNMARKED.search(numbered.get("style")):
        return {}
    items = [child for child in numbered.elements() if child.tag == "li"]
    step = -1 if "reversed" in numbered.attributes else 1
    number = _integer(numbered.get("start"), len(items) if step < 0 else 1)
    labels = {}
    for item in items:
        number = _integer(item.get("value"), number)
        is_lettered = numbered.get("type") in ("a", "A") and 1 <= number <= 26
        labels[item] = f"{chr(ord('A') + number - 1) if is_lettered else number}. "
        number += step
    return labels


def _integer(text: str, default: int) -> int:
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else default


def chosen_case(switch: Element) -> Element:
    """Return the one alternative that is shown, of EPUB's <switch> or of SVG's."""
    for case in switch.elements():
        needs = case.get("required-namespace") or case.get("requiredExtensions")
        if "MathML" in needs or not (needs or case.get("requiredextensions")):
            return Element("span", children=[case])
    return Element("span")


def _is_part_of_amount(raised: Element, after: list[Element | Text]) -> bool:
    """The fraction of "3<sup>1/2</sup> cups" is no power."""
    text = "".join(node.text if isinstance(node, Text) else "|" for node in after)
    return bool(_MEASURE.match(text) and _SMALL_FRACTION.fullmatch(raised.short_text() or ""))


def with_fractions(nodes: list[Element | Text]) -> Iterator[Element | Text]:
    """Yield the nodes, with MathML in the place of such as <sup>3</sup>/<sub>4</sub>."""
    at = 0
    while at < len(nodes):
        match nodes[at : at + 3]:
            case [Element("sup") as top, Text("/" | "⁄" | " / "), Element("sub") as bottom]:
                source = next((n.source for n in top.descendants() if isinstance(n, Text)), 0)
                fraction = Element("mfrac")
                fraction.children += [Element("mtext", children=x.children) for x in (top, bottom)]
                yield Element("math", source=source, children=[fraction])
                at += 3
            case [Element("sup") as raised, *after] if _is_part_of_amount(raised, after):
                yield from (Text(" ", raised.source, 0), *raised.children)
                at += 1
            case _:
                yield nodes[at]
                at += 1
