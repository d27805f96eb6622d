"""Lines, paragraphs, headings and lists."""

import re

from voices.language.english.numbers import cardinal
from voices.language.english.tokens.rules import Match, Rules, Start, before
from voices.language.text.lines import ends_a_sentence, line_before

rule = Rules()
_CHAPTER = re.compile(r" *(?i:chapter|part|book) [\dIVXLC]+\b[^a-z]*$")
_MAYBE_WRAP = re.compile(r"(?<=[^\s-])\n(?=[^\s>*_])")


def _starts_line(match: Match) -> bool:
    line = before(match).rstrip(" \t>")
    return not line or line.endswith("\n")


rule.say("\n\f\u2029", r"\n[^\S\n]*\n|[\f\u2029]", ".")


@rule("\n", r"\n")
def _line_end(match: Match) -> str:
    """Lines run on, as wrapped ones do, except around headings and list items."""
    text, at = match.string, match.start()
    return "." if ends_a_sentence(text, at) or _CHAPTER.match(line_before(text, at)) else ""


def unwrapped(text: str) -> str:
    """Put a space for each line end that only wraps, so that rules read across it."""
    return _MAYBE_WRAP.sub(lambda match: "\n" if _line_end(match) else " ", text)


@rule(
    "#-*+•‣◦>=_`~",
    r"#{1,6} |[-*+•‣◦>](?: \[[ xX]\])? |(?:```|~~~)[\w+#-]*"
    # A row of marks is tried at its start only, or a long one would take quadratic time.
    r"|(?<![-=*_])[-=*_]{3,}|(?<!\* )\*(?: \*){2,}",
)
def _line_mark(match: Match) -> str | None:
    return "" if _starts_line(match) else None


@rule(Start.DIGIT, r"(\d{1,2})[.)] ")
def _item_number(match: Match) -> str | None:
    return f"{cardinal(match[1])} ," if _starts_line(match) else None
