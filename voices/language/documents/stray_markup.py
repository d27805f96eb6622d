"""Taking stray HTML and Markdown out of plain text, while keeping each character's place.

A parser will not do here, as it does for a whole file. It would take `<your name>` for a tag, and
would lose the line ends that mark a list. So a pattern takes out only what is surely markup.
Styled letters are a kind of markup too, and become plain ones.
"""

import html
import re
from html.entities import html5

from voices.language.documents import tags
from voices.language.text import letter_forms
from voices.language.text.source_map import SourceMap

_PARAGRAPH_END = "\u2029"
_BLOCKS = "|".join(sorted(tags.COMMON_BLOCKS)) + "|html|head|title|thead|tbody|tfoot"
_SPACED = "br|td|th|img|input|meta|link|source|picture|video|iframe|button|label|option"
_INLINE = "a|b|i|u|s|q|em|strong|span|code|tt|kbd|samp|var|small|big|mark|del|ins|cite|abbr|font"
_ATTRIBUTES = (
    r"""(?:\s{1,80}(?:[\w:-]{1,40}=(?:"[^"<]{0,2000}"|'[^'<]{0,2000}'|[^\s"'<>]{1,2000})"""
    r"|open|checked|disabled|controls|hidden)){0,30}\s{0,80}/?"
)
# All markup has one of these. A text with none is spared the compiling of the long pattern.
_SIGN = r"[\r<&\[\]\x1b*`~]"
_MARKUP = (
    rf"(?={_SIGN}|!)(?:"
    r"(?P<line_end>\r\n?)"
    # HTML: comments, scripts and styles, raised and lowered numbers, known tags, and entities.
    r"|<!--(?:(?!<!--)[\s\S])*?-->|<!(?i:doctype) [^<>]{1,200}>"
    r"|<(?P<unseen>(?i:script|style))\b(?:(?!<(?P=unseen))[\s\S])*?</(?P=unseen)>"
    r"|<(?P<shift>su[pb])>(?P<shifted>[-−+\d]{1,9})</(?P=shift)>"
    rf"|</?(?i:(?P<block>{_BLOCKS})|(?P<spaced>{_SPACED})|{_INLINE}|su[pb]){_ATTRIBUTES}>"
    r"|(?P<entity>&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});)"
    # Markdown: a line that defines a link's address.
    r"|(?<![^\n])\[[^\[\]\n]{1,80}\]: +(?:https?:|[./#])\S{1,2000}(?: \"[^\"\n]{0,200}\")?"
    r"|(?P<note>(?<![^\n])\[\^[\w-]{1,40}\]:)|\[\^[\w-]{1,40}\]"  # a footnote, and its mark
    # Wikipedia's marks, such as [12].
    r"|(?:(?<=[.,;:!?\"”\]])|(?<=[a-z]{4})(?=\S{3,9}[.,] ))\[\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]"
    r"|\[(?:citation needed|edit)\]"
    # A link keeps its text only. That may be an image, as in a badge.
    r"|!?\[(?=(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,200}\](?:\(|\[[A-Za-z\]]))"
    r"|\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}(?: \"[^\"\n]{0,200}\")?\)"
    r"|\]\[(?:[A-Za-z][\w -]{1,60})?\]"
    r"|(?<=\w)(?:\*{1,3}|`{1,2})(?=['’]s\b)"  # **Ann**'s
    r"|(?<![\w~])~~(?=\w)|(?<=[\w.,!?])~~(?![\w~])"  # ~~struck out~~
    r"|\x1b\[[\d;]{0,40}[A-Za-z]"  # a terminal's colour codes, as in piped text
    r")"
)
_FRONT_MATTER = re.compile(r"---\r?\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#-]).*\n|\r?\n){0,99}?---\r?\n")
_LOWERED_SIGNS = str.maketrans("+-−", "₊₋₋")
_MENTIONED = re.compile(r"`|(?: (?:tag|element)s?\b)")  # as in "the <b> tag"


def without_markup(source: str, *, is_start: bool = True) -> tuple[str, SourceMap | None]:
    """Return the text with no markup and with plain line ends, and a map if anything has moved.

    Front matter is looked for only if `source` is the start of the whole text.

    >>> text, source_map = without_markup("a <b>bold</b> move")
    >>> text, source_map.source_span(2, 6)
    ('a bold move', (5, 9))
    """
    front = _FRONT_MATTER.match(source) if is_start else None
    done = front.end() if front else 0
    kept = SourceMap()
    patterns = [_MARKUP] if re.search(_SIGN, source) else []
    if not source.isascii() and re.search(letter_forms.SIGN, source):
        patterns.append(f"(?P<styled>{letter_forms.STYLED})")
    for match in re.compile("|".join(patterns)).finditer(source, done) if patterns else ():
        kept.add(source[done : match.start()], done)
        done = match.end()
        text = letter_forms.plain(match[0]) if match.lastgroup == "styled" else _replacement(match)
        if len(text) > len(match[0]):  # a ligature
            kept.add(text[0], match.start(), width=len(match[0]))
            kept.add(text[1:], done, width=0)
        elif text:
            # The last character stands for all the rest of the markup, so that a span ends with it.
            last = match.start() + len(text) - 1
            kept.add(text[:-1], match.start())
            kept.add(text[-1], last, width=done - last)
    kept.add(source[done:], done)
    return kept.text(), kept if done else None


def _replacement(match: re.Match[str]) -> str:
    if match["line_end"]:
        return "\n"
    if entity := match["entity"]:
        return html.unescape(entity) if entity[1] == "#" or entity[1:] in html5 else entity
    if match["shift"]:
        return match["shifted"].translate(tags.SHIFTS[match["shift"]]).translate(_LOWERED_SIGNS)
    if match[0][0] == "<" and match[0][1] != "/" and _MENTIONED.match(match.string, match.end()):
        return match[0]
    return _PARAGRAPH_END if match["block"] or match["note"] else " " if match["spaced"] else ""
