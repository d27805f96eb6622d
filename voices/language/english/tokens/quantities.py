"""Numbers that count or measure: money, units, fractions, ordinals and decimals."""

import re
import unicodedata

from voices.language.english import numbers
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    after,
    any_of,
    before,
    table,
    word_before,
)

rule = Rules()
_WHOLE = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
_NUMBER = rf"(?:{_WHOLE}(?:\.\d+)?|(?<![\w.])\.\d+)"
_VULGAR = "¼½¾⅐-⅞"
# The unit and its hundredth.
_CURRENCIES = table(
    "$ US$ USD = dollar/cent, € EUR = euro/cent, £ GBP = pound/penny, ¥ JPY = yen/, ₹ INR = rupee/"
)
_SCALES = table(
    "k K thousand = thousand, m M mn million = million, b B bn billion = billion,"
    " T tn trillion = trillion"
)
# A star marks where the plural's s goes, if not at the end.
_UNITS = table(
    "nm = nanometer, µm μm = micrometer, mm = millimeter, cm = centimeter, m = meter,"
    " km = kilometer, ft = foot, yd yds = yard, mi = mile, mg = milligram, g = gram,"
    " kg = kilogram, oz = ounce, lb lbs = pound, ml mL = milliliter, L l = liter, gal = gallon,"
    " tsp = teaspoon, tbsp = tablespoon, ns = nanosecond, ms = millisecond, s sec secs = second,"
    " min mins = minute, h hr hrs = hour, yr yrs = year, kB KB kb = kilobyte, MB = megabyte,"
    " GB gb = gigabyte, TB = terabyte, KiB = kibibyte, MiB = mebibyte, GiB = gibibyte, Hz = hertz,"
    " kHz = kilohertz, MHz = megahertz, GHz = gigahertz, W = watt, kW = kilowatt, MW = megawatt,"
    " GW = gigawatt, kWh = kilowatt hour, V = volt, kV = kilovolt, mA = milliamp,"
    " mAh = milliamp hour, dB = decibel, cal = calorie, kcal = kilocalorie, px = pixel,"
    " hp = horsepower, ° = degree, °F ºF ℉ = degree* fahrenheit, °C ºC ℃ = degree* celsius,"
    " ¢ = cent, mph MPH = mile* per hour, kph kmh = kilometer* per hour, mpg = mile* per gallon,"
    " rpm = revolution* per minute, fps = frame* per second, kbps = kilobit* per second,"
    " Mbps = megabit* per second, Gbps = gigabit* per second, psi = pound* per square inch"
) | {"° F": "degree* fahrenheit", "° C": "degree* celsius", "fl oz": "fluid ounce"}
_POWERS = table("² 2 = square, ³ 3 = cubic")
_PLURALS = table("foot = feet, penny = pence, yen = yen, half = halves, horsepower = horsepower")
_PERIODS = _UNITS | {name: name for name in "hour day week month year night person".split()}
_PERIODS |= {"mo": "month"}
_UNIT = rf"(sq\.? )?({any_of(_UNITS)})([²³]|(?<=m)[23])?(?![^\W_]|['’&]|-[a-z]{{1,3}}\b)"
#: Matches what follows a number that counts something, and so is no year.
COUNTED = re.compile(
    rf" ?{_UNIT}| (?:people|men|women|children|feet"
    r"|(?!(?:was|has|is|as|his|this|its|thus|does|plus|us|versus)\b)[a-z]+[^s\W]s)\b"
)


def _named(unit: str, *, plural: bool) -> str:
    if not plural or unit.endswith("hertz"):
        return unit.replace("*", "")
    return _PLURALS.get(unit) or (unit.replace("*", "s") if "*" in unit else unit + "s")


def _money(match: Match, sign: str, amount: str, upper: str | None, scale: str | None) -> str:
    unit, cent = _CURRENCIES[sign].split("/")
    # "A $5 bill" is a five dollar bill.
    describes = word_before(match).lower() in ("a", "an") and re.match(" [a-z]", after(match))
    whole, _, fraction = amount.partition(".")
    if scale or upper or len(fraction) not in (0, 2) or (fraction and not cent):
        until = f"to {numbers.decimal(upper)}" if upper else ""
        said = f"{numbers.decimal(amount)} {until} {_SCALES.get(scale or '', '')}"
        return f"{said} {_named(unit, plural=not describes)}"
    large = (
        f"{numbers.cardinal(whole or '0')} {_named(unit, plural=whole != '1' and not describes)}"
    )
    if not (change := int(fraction or 0)):
        return large
    small = f"{numbers.cardinal(str(change))} {_named(cent, plural=change != 1 and not describes)}"
    return f"{large} and {small}" if whole.strip("0") else small


_AMOUNT = rf"({_NUMBER})(?:[-–]({_NUMBER}))?(?:(?: (?=\w\w))?({any_of(_SCALES)})\b)?"


@rule(rf"({any_of(_CURRENCIES)}) ?{_AMOUNT}")
def _sign_first(match: Match) -> str:
    return _money(match, match[1], match[2], match[3], match[4])


@rule(rf"{_AMOUNT} ?({any_of(_CURRENCIES)})(?! ?\d|\w)")
def _sign_last(match: Match) -> str:
    return _money(match, match[4], match[1], match[2], match[3])


@rule(rf"({_WHOLE})(?i:st|nd|rd|th)(s?)\b")
def _ordinal(match: Match) -> str:
    return numbers.ordinal(match[1]) + match[2]


@rule(
    rf"(?:(\d{{1,3}})[ -]?)??(?:([{_VULGAR}])"
    r"|(?<!\d)([1-9]\d?)[/⁄]([1-9]\d{0,2})(?:ths?|rds?)?(?![\d/]|[.,]\d))"
)
def _fraction(match: Match) -> str | None:
    top, bottom = (
        unicodedata.normalize("NFKC", match[2]).split("⁄") if match[2] else match.group(3, 4)
    )
    if int(top) >= int(bottom):  # 24/7, 50/50
        idiom = match[0] == "24/7" or top == bottom
        return (
            f"{numbers.cardinal(top)} {numbers.cardinal(bottom)}"
            if idiom and not match[1]
            else None
        )
    part = {"2": "half", "4": "quarter"}.get(bottom) or numbers.ordinal(bottom).removeprefix("one ")
    count = "a" if match[1] and top == "1" and part[0] != "e" else numbers.cardinal(top)
    whole = f"{numbers.cardinal(match[1])} and" if match[1] else ""
    return f"{whole} {count} {_named(part, plural=top != '1')}"


@rule(r"""(\d)['’′] ?(\d\d?)["”″]""")
def _height(match: Match) -> str:
    return f"{numbers.cardinal(match[1])} foot {numbers.cardinal(match[2])}"


@rule(rf"({_NUMBER})(k|M|bn)\b")
def _scaled(match: Match) -> str:
    return f"{numbers.decimal(match[1])} {_SCALES[match[2]]}"


@rule(rf"({_NUMBER})(['’]s\b)?")
def _number(match: Match) -> str:
    said = numbers.decimal(match[1])
    return said + "'s" if match[2] else said


@rule(rf"{_UNIT}{GOES_ON}")
def _unit(match: Match) -> str | None:
    number = re.search(
        rf"(\b[Aa]n? )?(\d[\d,./ ]*|[{_VULGAR}])(?<! )([ \u00a0\u202f-]?)$", before(match)
    )
    if not number or (number[3] == "-" and len(match[2]) == 1):
        return None
    at_most_one = re.fullmatch(rf"1|\d/\d+|[{_VULGAR}]", number[2])
    describes = number[3] == "-" or (number[1] and re.match(" [a-z]", after(match)))
    power = "square" if match[1] else _POWERS.get(match[3], "")
    return f"{power} {_named(_UNITS[match[2]], plural=not (at_most_one or describes))}"


@rule(rf"/({any_of(_PERIODS)})\b")
def _per(match: Match) -> str | None:
    measured = re.search(r"\d ?[A-Za-z]{0,6}$", before(match))
    return f"per {_named(_PERIODS[match[1]], plural=False)}" if measured else None


@rule(r"in\.(?= [a-z]|,)")
def _inches(match: Match) -> str | None:
    number = re.search(r"([\d.]+) ?$", before(match))
    return number and ("inch" if number[1] == "1" else "inches")
