"""Things that are read piece by piece: addresses, phone and account numbers, and versions."""

import re

from voices.language.english import numbers
from voices.language.english.character_names import character_name
from voices.language.english.tables import listed, table
from voices.language.english.tokens.counting import counts, measures
from voices.language.english.tokens.quantities import BEFORE_A_SUM, BEFORE_AN_AMOUNT, NUMBERED
from voices.language.english.tokens.rules import (
    Match,
    Rules,
    Start,
    after,
    follows,
    preceded,
    word_after,
    word_before,
)
from voices.language.english.tokens.words import say_letters
from voices.language.english.word_classes import PLURAL, VERB_WITH_S, classes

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
_IS = r"(?: is| was)?[.:]? #?"
# These name a code by themselves.
_CODES = (
    rf"(?i)\b(?:zip|code|pin|otp|passcode|password|extension|ext|id|isbn|issn|cvv){_IS}"
    r"|\b(?:card|account|number) end(?:s|ing)(?: in| with)? "
)
# These do with "number", or right before a long one: "order 250" is an amount.
_RECORDS = (
    r"(?i)\b(?:account|acct|order|invoice|ticket|reference|ref|tracking|confirmation|booking|serial"
    r"|policy|phone|card|member(?:ship)?)(?:( number| no\.?| ?#)(?: is| was)?)?[.:]? ?"
)
_CALLING = listed("call called calling ring rang phone text dial dialed dialled")
_SHORT_NUMBER = r"[1-9]11|999|112|988|\d{3,5}[1-9]"
# After these, 747 is "seven forty seven".
_LABELS = listed(
    "room suite apartment apt flight route highway interstate gate model error form"
    " boeing airbus xbox"
)
_DETERMINERS = r"(?i)\b(?:the|an?|this|that|each|every|my|your|our|his|her|their|one) "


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
    say = numbers.cardinal if match[1].endswith("00") else numbers.digits
    return f"one {say(match[1])}"


@rule(
    [Start.DIGIT, *"+("],
    r"(?:(?:\+\d{1,2}|1)[ .-]?)?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}(?:-\d+)*(?!\d)"  # US
    r"|\+(?=(?:[ ()-]{0,2}\d){8})\d{1,3}(?: ?\(\d{1,4}\) ?\d{1,5})?(?:[ -]\d{1,8}){1,5}(?!\d)"
    r"|(?:0\d{1,4}|\(0\d{1,4}\))(?:(?: \d{2,4}){2,4}| \d{6,8})(?![\d:])"  # national, elsewhere
    r"|[3-6]\d{3}(?: \d{4}){3}(?!\d)"  # a card
    # Three or more groups that are no date.
    r"|(?<![A-Za-z]-)(?!\d\d?-\d\d?-\d{4}\b|\d{4}-[01]\d-[0-3]\d(?!-?\d))\d+(?:-\d+){2,}",
)
def _grouped_digits(match: Match) -> str:
    is_tally = re.fullmatch(r"(?:[1-9]?\d-)+[1-9]?\d", match[0])  # wins, losses and ties
    are_amounts = re.fullmatch(r"(?:[1-9]\d*0-)+[1-9]\d*0", match[0]) and measures(after(match))
    say = numbers.cardinal if is_tally or are_amounts else numbers.digits
    groups = " , ".join(map(say, re.findall(r"\d+", match[0])))
    return f"plus {groups}" if match[0].startswith("+") else groups


@rule(Start.DIGIT, r"(\d{2,9})-(\d{3,9})(?![\w%]|[.,]\d)")
def _two_groups(match: Match) -> str | None:
    """A local phone number or a ZIP code, unless it is a range such as 500-1000 or 987-1031."""
    first, second = match.groups()
    is_range = first[-1] == second[-1] == "0" or 0 < int(second) - int(first) < 150
    has_the_form = len(first) in (3, 5) and len(second) == 4 and not is_range
    has_the_form = has_the_form or (len(second) - len(first) > 3 and second[-1] != "0")
    is_a_docket = len(second) > len(first) + 1 and preceded(match, r"\b[Nn]o\. ")
    is_code = (has_the_form or is_a_docket or _is_named_a_code(match)) and not counts(after(match))
    if not (is_code or second[0] == "0"):
        return None
    return f"{numbers.digits(first)} , {numbers.digits(second)}"


@rule(
    Start.DIGIT,
    r"([45]\d\d)\(([a-z])\)|(401(?=[kK])|403(?=b))(.)\b|(240|360|480|720|1080|1440|2160)([pi])\b",
)
def _well_known(match: Match) -> str | None:
    """Sections of the US tax code, and the sizes of videos."""
    number, letter = filter(None, match.groups())
    is_thousands = match[3] and counts(after(match)) and not word_after(match).startswith("plan")
    is_a_sum = match[3] and follows(match, BEFORE_A_SUM | BEFORE_AN_AMOUNT)
    if is_a_sum or (is_thousands and not preceded(match, _DETERMINERS)):
        return None
    return f"{numbers.paired(number)} {letter.upper()}"


@rule(Start.DIGIT, r"(\d{4}) ?[x×] ?(\d{3,4})\b")
def _pixels(match: Match) -> str | None:
    if re.match(r" ?(?:=|[cm]?m\b)", after(match)):
        return None
    return f"{numbers.paired(match[1])} by {numbers.paired(match[2])}"


@rule(
    Start.DIGIT,
    r"(?:(?<=[A-Za-z])|(?<=[A-Z]-)|(?<=\b[A-Z]\.)(?=\d{3}\b))" r"(?<!\dx)(\d+)(s\b)?(?![.,]?\d)",
)
def _after_letters(match: Match) -> str | None:
    """The number in a name such as A320, F-16s or H.264."""
    digits = match[1]
    if match[2]:
        return numbers.plural(numbers.paired(digits))
    if len(digits) < 3 or digits.endswith("000") or preceded(match, r"\d ?[xX]"):
        return None
    is_paired = len(digits) == 3 or re.fullmatch(r"(?:19|20)\d\d", digits)
    return numbers.paired(digits) if is_paired else numbers.digits(digits)


@rule(Start.DIGIT, r"(?:\d{3,}|0\d)(?![\w%]|[.,]\d)")
def _code(match: Match) -> str | None:
    digits, later = match[0], after(match)
    if len(digits) == 2:
        return numbers.cardinal(digits[1]) if follows(match, NUMBERED) else None
    is_called = follows(match, _CALLING) and re.fullmatch(_SHORT_NUMBER, digits)
    is_emergency = digits in ("911", "999") and re.match(" (?:call|operator|dispatcher)", later)
    if (is_called or is_emergency) and not counts(later):
        return numbers.digits(digits)
    if _is_a_label(match):
        return numbers.paired(digits)
    is_long = len(digits) >= _CODE_DIGITS and not digits.endswith("000")
    is_code = (is_long or _is_named_a_code(match)) and not counts(later)
    return numbers.digits(digits) if is_code else None


def _is_named_a_code(match: Match) -> bool:
    if preceded(match, _CODES):
        return len(match[0]) > 3 or not match[0].endswith("00")
    record = preceded(match, _RECORDS)
    return bool(
        record and len(match[0]) >= (4 if record[1] else 5) and (record[1] or match[0][-2:] != "00")
    )


def _is_a_label(match: Match) -> bool:
    """ "Room 305" is one. "In the room 305 people sat" and "form 120 balls" are not."""
    label, later = word_before(match), after(match)
    if label.lower() not in _LABELS or len(match[0]) > 4 or measures(later):
        return False
    if label.islower() and preceded(match, rf"{_DETERMINERS}\w+ "):
        return False
    following = classes(word_after(match))
    if label in ("form", "model", "route"):  # verbs too
        return not counts(later) and PLURAL not in following
    return not counts(later) or VERB_WITH_S in following  # "flight 815 leaves"


@rule(Start.DIGIT, r"(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)")
def _network_address(match: Match) -> str | None:
    parts = match[0].split(".")
    return " dot ".join(map(numbers.digits, parts)) if max(map(len, parts)) == 3 else None


@rule([Start.DIGIT, "v"], r"(\bv)?(?!\d\d?\.\d\d?\.\d{4}\b|\d{4}\.\d\d\.\d\d\b)(\d+(?:\.\d+)+)")
def _version(match: Match) -> str | None:
    labelled = follows(match, ("version", "release", "section", "python"))
    named = match[1] or (labelled and not measures(after(match)))
    if not named and match[2].count(".") < 2:
        return None
    if not named and re.fullmatch(r"\d{1,3}(?:\.\d{3})+", match[2]):  # thousands, as in Europe
        return None if after(match)[:1] == "," else numbers.cardinal(match[2].replace(".", ""))
    said = " point ".join(map(numbers.cardinal, match[2].split(".")))
    return f"version {said}" if match[1] else said
