"""Which line ends are also the ends of sentences, in any language."""

import re

_ITEM = r"[^\S\n]{0,12}(?:#{1,6} |[-*+•‣◦] |\d{1,2}[.)] |\|)"  # a heading, list item or table row
_OWN_LINE = re.compile(rf"{_ITEM}|[^\S\n]*(?:\n|---|===|```|~~~)")
_HEADING = re.compile(r" *(?:#{1,6} |\||```|~~~)")
_LONGEST_HEADING = 200


def ends_a_sentence(text: str, line_end: int) -> bool:
    """Lines run on, as wrapped ones do, except around blank lines, headings and list items."""
    return bool(_HEADING.match(line_before(text, line_end)) or _OWN_LINE.match(text, line_end + 1))


def line_before(text: str, line_end: int) -> str:
    return text[max(line_end - _LONGEST_HEADING, 0) : line_end].rpartition("\n")[2]
