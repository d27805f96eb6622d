"""Things that are read piece by piece: addresses, phone and account numbers, and versions."""

import re

from voices.language.english import numbers
from voices.language.english.character_names import character_name
from voices.language.english.tables import listed, table
from voices.language.english.tokens.rules import Match, Rules, Start, after, before, follows
from voices.language.english.tokens.units import COUNTED, starts_with_a_unit
from voices.language.english.tokens.words import say_letters

rule = Rules()
_MARKS = table(
    ". = dot, @ = at, / = slash, - = dash, _ = underscore, : = colon, + = plus, ~ = tilde,"
    " ? = question mark, & = and, # = hash, % = percent, \\ = backslash, * = star"
) | {"=": "equals"}
_SPELLED = listed("edu io ai uk us ca de eu au www etc")
_CODE_DIGITS = 7  # so many without commas are seldom an amount
_HOST = r"(?:[a-z\d-]{1,63}\.){1,6}"
_ENDINGS = "com|org|net|edu|gov|io|ai|co|uk|us|de|ca|eu|dev|app|info"
_PATH = r"(?:[/?:#][\w./?:#&=%+~@-]*[\w/])?"
_BEFORE_A_CODE = (
    r"\b(?i:zip|code|pin|otp|passcode|password|account|acct|extension|ext|id|serial|order|invoice"
    r"|tracking|call|dial|ticket|reference|ref|confirmation|isbn|issn|ending(?: in| with)?"
    r"|(?:card|number|account) ends (?:in|with))(?i: is| was| number| no)*[.:]? #?$"
)
# After these, 747 is "seven forty seven".
_BEFORE_A_LABEL = listed(
    "boeing airbus room suite apartment apt flight route highway interstate gate bus model error"
    " http status rtx gtx porsche peugeot xbox form"
)
_BEFORE_AN_INDEX = listed("chapter part episode track step lesson page section day week season")
_COUNTS = listed("two three four five six seven eight nine ten several many both new old")


def piece_by_piece(text: str) -> str:
    """Say an address or a path, with its marks."""

    def say(piece: str) -> str:
        if piece.isdecimal():
            return numbers.cardinal(piece) if len(piece) <= 2 else numbers.digits(piece)
        if piece.lower() in _SPELLED or (len(piece) == 1 and piece.isascii() and piece.isalpha()):
            return " ".join(piece.upper())
        return say_letters(piece) if piece.isalpha() else _MARKS.get(piece, "")

    return " ".join(map(say, re.findall(r"[A-Za-z]+|\d+|[ -~]", text)))


@rule(
    [Start.LETTER, Start.DIGIT],
    rf"(?ai)(?=[\w+-]{{1,64}}[.@:])(?:[a-z\d][\w.+-]{{0,63}}@{_HOST}[a-z]+{_PATH}"
    rf"|(?:[a-z]{{2,9}}:///?[\w.-]*\w|www\.{_HOST}[a-z]+|{_HOST}(?-i:{_ENDINGS}|[a-z]{{2}}(?=/\w))\b){_PATH})",
)
def _address(match: Match) -> str:
    return piece_by_piece(re.sub(r"^https?://", "", match[0].lower()).rstrip("/"))


@rule(
    [Start.LETTER, *"/~."],
    r"(?a)(?<![\w/.<])(?:(?:~|\.\.?)?/[A-Za-z_.][\w.-]{0,99}|[A-Z]:(?=\\)"
    r"|[\w.-]{1,99}(?=(?:/[\w-]{1,99}){1,9}\.[a-z]{1,4}\b))(?:[/\\][\w.*-]{1,99}){0,30}(?<!\.)",
)
def _path(match: Match) -> str:
    return piece_by_piece(match[0])


@rule(
    [Start.DIGIT, Start.LETTER],
    r"(?<!\w)(?:0x[\da-fA-F]+|(?=\d*[a-f]+\d+[a-f]|[a-f]*\d+[a-f]+\d)[\da-f]{6,})\b",
)
def _hexadecimal(match: Match) -> str:
    return " ".join(map(character_name, match[0]))


@rule(Start.DIGIT, r"1[-. ](8\d\d|900)[-. ](?=[\dA-Z-]{0,9}[A-Z]{2})")
def _number_with_letters(match: Match) -> str:
    return (
        f"one {numbers.cardinal(match[1]) if match[1].endswith('00') else numbers.digits(match[1])}"
    )


@rule(
    [Start.DIGIT, *"+("],
    r"(?:\+?\d{1,2}[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}(?:-\d+)*(?!\d)"  # American
    r"|\+\d{1,3}(?: ?\(\d{1,4}\) ?\d{1,5})?(?:[ -]\d{1,8}){2,5}(?!\d)"  # international
    r"|(?:0\d{1,4}|\(0\d{1,4}\))(?:(?: \d{2,4}){2,4}| \d{6,8})(?![\d:])"  # national, elsewhere
    r"|[3-6]\d{3}(?: \d{4}){3}(?!\d)"  # a card
    r"|(?<![A-Za-z]-)(?!\d\d?-\d\d?-\d{4}\b|\d{4}-[01]\d-[0-3]\d(?!-?\d))\d+(?:-\d+){2,}"  # no date
    r"|(?!\d\d0-[1-9]\d\d0)\d{3}-\d{4}(?!\d)",  # local, unless it looks like 500-1000
)
def _grouped_digits(match: Match) -> str:
    is_tally = re.fullmatch(r"(?:[1-9]?\d-){2}[1-9]?\d", match[0])  # wins, losses and ties
    say = numbers.cardinal if is_tally else numbers.digits
    groups = " , ".join(map(say, re.findall(r"\d+", match[0])))
    return f"plus {groups}" if match[0].startswith("+") else groups


@rule(Start.DIGIT, r"(\d{2,})-(\d{3,})(?![\w%]|[.,]\d)")
def _two_groups(match: Match) -> str | None:
    """A code, unless it is a range: of years, of round numbers, or of near ones such as pages."""
    low, high = int(match[1][:15]), int(match[2][:15])
    ranged = low < high and (high < max(2 * low, 2200) or low % 5 == high % 5 == 0)
    counts = len(match[0]) < 8 or re.match(COUNTED, after(match))
    if (ranged or counts) and match[2][0] != "0" and not re.search(_BEFORE_A_CODE, before(match)):
        return None
    return f"{numbers.digits(match[1])} , {numbers.digits(match[2])}"


@rule(Start.DIGIT, r"(40[13]|457|501|529)(?:\(([a-z])\)|([kb])\b)|(\d{3,4})([pi])\b")
def _well_known(match: Match) -> str:
    """Savings plans, and the sizes of videos."""
    return f"{numbers.paired(match[1] or match[4])} {(match[2] or match[3] or match[5]).upper()}"


@rule(Start.DIGIT, r"(\d{4}) ?[x×] ?(\d{3,4})\b")
def _pixels(match: Match) -> str | None:
    return (
        None if "=" in after(match) else f"{numbers.paired(match[1])} by {numbers.paired(match[2])}"
    )


@rule(Start.DIGIT, r"(\d+)(s\b)?(?![.,]?\d)")
def _code(match: Match) -> str | None:
    digits, earlier = match[1], before(match)
    attached = re.search(r"(?<![\d.])(?:[A-Za-z]|[A-Z]-)$", earlier) and not re.search(
        r"\dx$", earlier
    )
    if match[2]:  # a plural, or else seconds
        plural = attached or follows(match, _COUNTS) or re.fullmatch(r"7\d7", digits)
        return numbers.plural(numbers.paired(digits)) if plural else None
    if len(digits) < 3:
        is_index = digits[0] == "0" and follows(match, _BEFORE_AN_INDEX)
        return numbers.cardinal(str(int(digits))) if is_index else None
    in_a_chain = earlier[-1:] == "/" and re.match("[-/]", after(match))
    long = len(digits) >= (5 if in_a_chain else _CODE_DIGITS) and not digits.endswith("000")
    if long or re.search(_BEFORE_A_CODE, earlier):
        return numbers.digits(digits)
    if attached and not digits.endswith("000"):
        is_year = re.fullmatch(r"(?:19|20)\d\d", digits)
        return numbers.paired(digits) if len(digits) == 3 or is_year else numbers.digits(digits)
    labelled = follows(match, _BEFORE_A_LABEL) and not starts_with_a_unit(after(match))
    return numbers.paired(digits) if labelled else None


@rule(Start.DIGIT, r"(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)")
def _network_address(match: Match) -> str | None:
    parts = match[0].split(".")
    return " dot ".join(map(numbers.digits, parts)) if max(map(len, parts)) == 3 else None


@rule([Start.DIGIT, "v"], r"(\bv)?(?!\d\d?\.\d\d?\.\d{4}\b|\d{4}\.\d\d\.\d\d\b)(\d+(?:\.\d+)+)")
def _version(match: Match) -> str | None:
    named = match[1] or follows(match, ("version", "release", "section", "python"))
    if not named and match[2].count(".") < 2:
        return None
    if not named and re.fullmatch(r"\d{1,3}(?:\.\d{3})+", match[2]):  # thousands, as in Europe
        return None if after(match)[:1] == "," else numbers.cardinal(match[2].replace(".", ""))
    said = " point ".join(map(numbers.cardinal, match[2].split(".")))
    return f"version {said}" if match[1] else said
