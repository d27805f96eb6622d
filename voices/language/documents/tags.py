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
BLOCKS = COMMON_BLOCKS | set(
    "address dialog dir fieldset foreignobject hgroup legend listing menu search xmp".split()
)
#: These have no content and no end tag.
EMPTY = set("area base br col embed hr img input link meta param source track wbr".split())
#: A browser does not show the text of these.
UNSEEN = set(
    "annotation annotation-xml audio canvas datalist desc head metadata noembed noscript rp script"
    " style template title video".split()
)
#: HTML5 opens these again in each paragraph, until they are closed.
FORMATTING = "b|big|code|em|font|i|s|small|strike|strong|tt|u"
#: Digits stay raised or lowered, or else 10<sup>3</sup> would be a hundred and three.
SHIFTS = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
