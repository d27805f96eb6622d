"""What HTML's tags mean for speech, in a whole page and where they stray into plain text."""

HEADINGS = {f"h{level}": level for level in range(1, 7)}
ITEMS = {"li", "dt", "dd", "tr"}
CELLS = {"td", "th"}
#: These end a sentence.
COMMON_BLOCKS = {*HEADINGS, *ITEMS} | set(
    "article aside blockquote body caption center details div dl figcaption figure footer form"
    " header hr main nav ol p pre section summary table ul".split()
)
#: The others count only in a page. In plain text, <address> is more likely a blank to fill in.
BLOCKS = COMMON_BLOCKS | {"address", "fieldset", "hgroup", "legend", "menu"}
#: These have no content and no end tag.
EMPTY = set("area base br col embed hr img input link meta param source track wbr".split())
UNSPOKEN = set(
    "annotation annotation-xml audio canvas datalist iframe nav noscript rp rt script select style"
    " svg template textarea title video".split()
)
#: HTML lets some elements go unclosed. Each key is ended by the start of any tag in its set.
ENDED_BY = {
    "p": BLOCKS | CELLS,
    "li": {"li"},
    **dict.fromkeys(("dt", "dd"), frozenset({"dt", "dd"})),
    **dict.fromkeys(("rp", "rt"), frozenset({"rp", "rt"})),
    **dict.fromkeys(CELLS, CELLS | {"tr"}),
    **dict.fromkeys(HEADINGS, HEADINGS),
    "tr": {"tr"},
}
#: Digits stay raised or lowered, or else 10<sup>3</sup> would be a hundred and three.
SHIFTS = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
