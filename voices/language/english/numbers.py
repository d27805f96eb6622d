"""Numbers as US English words. Each function takes the digits as they were written."""

from voices.language.english.tables import table

#: Patterns. Commas may group thousands, or lakhs as in India.
WHOLE = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d\d?(?:,\d\d){1,3},\d{3}(?!\d)|\d+)"
NUMBER = rf"(?:{WHOLE}(?:\.\d+)?|(?<![\w.])\.\d+)"
#: Thousands that spaces group, where they cannot be separate numbers as those of "2 500" can.
SPACED = (
    r"[1-9]\d{0,2}(?:['\u2009\u202f]\d{3}){1,4}"
    r"|[1-9]\d{0,2}(?: \d{3}){0,3} 0\d\d(?: \d{3}){0,3}|[1-9]\d?(?: \d{3}){2,4}"
)
VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
#: The ways to write a multiplier after a number.
SCALES = table(
    "k K thousand Thousand = thousand, m M mn MM mil million Million = million,"
    " b B bn billion Billion = billion, t T tn trillion Trillion = trillion, lakh = lakh,"
    " crore = crore"
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SIZES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_ODD_ORDINALS = table(
    "one = first, two = second, three = third, five = fifth, eight = eighth, nine = ninth,"
    " twelve = twelfth"
)
_MOST_DIGITS = 15


def digits(written: str) -> str:
    """'042' -> 'zero four two'."""
    return " ".join(_SMALL[int(c)] for c in written if c.isdecimal())


def cardinal(written: str) -> str:
    """'1,250' -> 'one thousand two hundred fifty'. Codes such as 007 go digit by digit."""
    bare = written.replace(",", "")
    if len(bare) > _MOST_DIGITS or bare.startswith("0"):
        return digits(bare)
    return _words(int(bare))


def decimal(written: str) -> str:
    """'3.14' -> 'three point one four'. Either side of the point may be missing."""
    whole, _, fraction = written.partition(".")
    return f"{whole and cardinal(whole)} {fraction and 'point ' + digits(fraction)}".strip()


def ordinal(written: str) -> str:
    """'21' -> 'twenty first'."""
    *start, last = cardinal(written).split()
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return " ".join([*start, _ODD_ORDINALS.get(last, regular)])


def year(written: str) -> str:
    """'1905' -> 'nineteen oh five'."""
    century, rest = divmod(int(written), 100)
    if century % 10 == 0 and rest < 10:
        return cardinal(written)
    return f"{_words(century)} {second_pair(rest) or 'hundred'}"


def paired(written: str) -> str:
    """Say a label, such as a room's number: '305' -> 'three oh five'."""
    if written.startswith("0") or len(written) > 4:
        return digits(written)
    return year(written) if len(written) > 2 else cardinal(written)


def second_pair(number: int) -> str:
    """Say the last two digits of a year or a time: 5 -> 'oh five', and 0 -> ''."""
    if number == 0:
        return ""
    return f"oh {_words(number)}" if number < 10 else _words(number)


def plural(words: str) -> str:
    """'nineteen eighty' -> 'nineteen eighties'."""
    if words.endswith("y"):
        return words[:-1] + "ies"
    return words + ("es" if words.endswith("x") else "s")


def _words(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2], number % 10
    else:
        name, size = next(scale for scale in _SIZES.items() if number >= scale[1])
        head, rest = f"{_words(number // size)} {name}", number % size
    return f"{head} {_words(rest)}" if rest else head
