"""Units of measure, which follow a number that another rule has read."""

import re
import unicodedata

from voices.language.english.numbers import VULGAR
from voices.language.english.tables import any_of, table
from voices.language.english.tokens.rules import GOES_ON, Match, Rules, after, before
from voices.language.english.word_classes import CLOSED_CLASSES

rule = Rules()
_PREFIXES = table(
    "p = pico, n = nano, µ μ u = micro, m = milli, c = centi, d = deci, h = hecto, k = kilo,"
    " M = mega, G = giga, T = tera, P = peta"
)
# Each with the prefixes that it takes. Others would make units of "pm" and "TV".
_METRIC = table(
    "m = meter/nµμumck, g = gram/nµμumk, s = second/nµμm, L l = liter/µμmcd, Hz = hertz/kMGT,"
    " W = watt/µμmkMGT, Wh = watt hour/kMGT, V = volt/µμmk, A = amp/µμm, Ah = amp hour/m,"
    " J = joule/kMG, N = newton/k, Pa = pascal/hkMG, Ω Ω = ohm/mkM, F = farad/pnµμu,"
    " eV = electron volt/kMGT, mol = mole/nµμm, bar = bar/m, Sv = sievert/µμm, B = byte/kMGTP,"
    " bit = bit/kMG, bps = bit* per second/kMG, cal = calorie/k"
)
# A star marks where the plural's s goes, if not at the end.
_UNITS = {
    prefix + symbol: _PREFIXES.get(prefix, "") + (" " if prefix and name[0] in "aeo" else "") + name
    for symbol, entry in _METRIC.items()
    for name, prefixes in [entry.split("/")]
    for prefix in ["", *prefixes]
    if prefix or symbol not in ("F", "B", "bar", "bit", "bps")
}
_UNITS |= table(
    "ft = foot, yd yds = yard, mi = mile, nmi = nautical mile, oz = ounce, lb lbs = pound,"
    " Kg KG kgs = kilogram, Km KM kms = kilometer, mcg = microgram, t = ton, gal = gallon,"
    " qt = quart, tsp = teaspoon, tbsp Tbsp = tablespoon, cc = cubic centimeter, ha = hectare,"
    " sec secs = second, min mins = minute, h hr hrs = hour, wk wks = week, mo mos = month,"
    " yr yrs = year, KB kb = kilobyte, mb = megabyte, gb = gigabyte, Mb = megabit, Gb = gigabit,"
    " KiB = kibibyte, MiB = mebibyte, GiB = gibibyte, TiB = tebibyte, Kbps = kilobit* per second,"
    " mbps = megabit* per second, hz = hertz, khz KHz = kilohertz, mhz Mhz = megahertz,"
    " ghz Ghz = gigahertz, kwh = kilowatt hour, dB = decibel, px = pixel, MP = megapixel,"
    " pt pts = point, hp = horsepower, Nm N·m = newton meter, lm = lumen, atm = atmosphere,"
    " mmHg = millimeter* of mercury, inHg = inch* of mercury, kn kt kts = knot, K = kelvin,"
    " Å = angstrom, ly = light year, ° º = degree, °F ºF ℉ = degree* fahrenheit,"
    " °C ºC ℃ = degree* celsius, °N = degree* north, °S = degree* south, °E = degree* east,"
    " °W = degree* west, ¢ = cent, mph MPH = mile* per hour, kph kmh = kilometer* per hour,"
    " mpg = mile* per gallon, rpm RPM = revolution* per minute, bpm = beat* per minute,"
    " fps = frame* per second, wpm = word* per minute, dpi = dot* per inch,"
    " ppm = part* per million, ppb = part* per billion, psi = pound* per square inch,"
    " sqft = square foot, sqm = square meter, pcs = piece, deg = degree, IU = international unit"
) | {"° F": "degree* fahrenheit", "° C": "degree* celsius", "fl oz": "fluid ounce"}
_UNITS |= {f"° {side}": _UNITS[f"°{side}"] for side in "NSEW"}
_UNITS |= {sign: _UNITS[unicodedata.normalize("NFKC", sign)] for sign in "㎎㎏㎜㎝㎞㎖"}
_UNITS |= {"㎡": "square meter", "㎢": "square kilometer", "㎥": "cubic meter"}
_UNITS |= {"fl. oz": "fluid ounce", "sq in": "square inch", "cu in": "cubic inch"}
_ALSO_LABELS = "AJKNt"  # these need a space before them, and no name after them
_POWERS = table("² 2 sq = square, ³ 3 cu = cubic")
_PLURALS = table(
    "foot = feet, penny = pence, half = halves, inch = inches, real = reais, krona = kronor,"
    " krone = kroner"
)
_WITHOUT_A_PLURAL = ("hertz", "horsepower", "kelvin", "yen", "yuan", "won", "baht", "rand", "naira")
_PERIODS = _UNITS | table("d = day, in = inch, pp = person, ea = each")
_PERIODS |= {
    name: name
    for name in "second minute hour day week month year night person user seat head unit item"
    " mile gallon pound acre ton liter litre share page".split()
}
_END = r"(?![^\W_]|['’]|(?<=[A-Za-z])&|-[a-z]{1,3}\b)"
_POWER = r"([²³]|(?:(?<=m)|(?<=ft)|(?<=mi)|(?<=/s))\^?[23])?"
_UNIT = rf"(?:(sq|cu)\.? )?({any_of(_UNITS)}){_POWER}(⁻[¹²³])?{_END}"
_AMOUNT = (
    rf"(\b(?:[Aa]n?|[Tt]he) )?(\d[\d,./ ]*|[{VULGAR}⁰¹²³⁴-⁹]|illion|thousand)"
    r"(?<! )([ \u2009\u202f-]?)$"
)
# The number is part of a name, as in F-16s or flat 4L.
_LABELLED = (
    r"(?:[A-WYZa-wyz]|\b[A-Za-z]{1,9}-|\b(?i:flat|apt|apartment|unit|suite|room|seat|row|gate|exit|platform"
    r"|terminal|figure|fig|table|section|class|grade|form|route|bus|size|iphone|model)\.? )\d+ ?$"
)
#: Matches what follows a number that counts something, and so is no year.
COUNTED = (
    rf" ?{_UNIT}| (?:people|men|women|children|feet"
    r"|(?!(?:was|has|is|as|his|this|its|thus|does|plus|us|versus)\b)[a-z]+[^s\W]s)\b"
)


def named(unit: str, *, plural: bool) -> str:
    """'mile* per hour' -> 'miles per hour'."""
    counted, _, rest = unit.partition("*")
    *start, last = counted.split()
    if plural and not last.endswith(_WITHOUT_A_PLURAL):
        last = _PLURALS.get(last, last + "s")
    return " ".join([*start, last]) + rest


def describes_a_noun(article: str, later: str) -> bool:
    """Is an amount like that in "a 5 km run", and so singular? `later` is the text after it."""
    if not (article and (word := re.match(" ([A-Za-z]{2,})", later))):
        return False
    return article.lower().startswith("a") or word[1].lower() not in CLOSED_CLASSES


def in_number(text: str) -> str:
    """Make a unit that is written out agree with its number: '10 foot' -> '10 feet'."""
    match = re.fullmatch(r"([-\d.,]+) ?([a-z]+)", text)
    is_unit = match and match[2] in (*_UNITS.values(), "inch", "day", "cup", "acre", "pint")
    return f"{match[1]} {named(match[2], plural=match[1] != '1')}" if match and is_unit else text


def starts_with_a_unit(text: str) -> bool:
    return bool(re.match(rf"[ -]?{_UNIT}", text))


@rule([*_UNITS, "sq", "cu"], rf"{_UNIT}{GOES_ON}")
def _unit(match: Match) -> str | None:
    symbol, earlier = match[2], before(match)
    power = _POWERS.get(match[1] or (match[3] or match[4] or " ")[-1], "")
    if match[4]:  # as in m s⁻¹
        return _per(_UNITS[symbol], power)
    if not (number := re.search(_AMOUNT, earlier)):
        # Only what can be nothing else is a unit without a number: µg, km², or km/h.
        rate = re.match(rf"/(?:{any_of(_PERIODS)}){_POWER}{_END}", after(match))
        plain = len(symbol) > 1 and (rate or match[3] in ("²", "³") or not symbol.isascii())
        return f"{power} {named(_UNITS[symbol], plural=True)}" if plain else None
    if len(symbol) == 1 and symbol.isascii():
        name_follows = re.match(r"\.[A-Z]| [A-Z]|\. [A-Z]\.", after(match))
        if number[3] == "-" or re.search(_LABELLED, earlier):
            return None
        if symbol in _ALSO_LABELS and (name_follows or not (number[3] or "." in number[2])):
            return None
    at_most_one = re.fullmatch(rf"1|\d/\d+|[{VULGAR}]", number[2])
    describes = number[3] == "-" or describes_a_noun(number[1] or "", after(match))
    return f"{power} {named(_UNITS[symbol], plural=not (at_most_one or describes))}"


@rule("/", rf"/ ?(?:(sq|cu)\.? ?)?({any_of(_PERIODS)}){_POWER}{_END}")
def _rate(match: Match) -> str | None:
    earlier = before(match)
    amount = re.search(r"\d[%€]? ?(?:[^\W\d]{1,12}[²³]?(?:/\w{1,4})? ?)?$", earlier)
    unit = re.search(r"[^\W\d]{2,}$", earlier)
    if not (amount or (unit and unit[0] in _UNITS)) or (
        match[2] in _ALSO_LABELS + "d" and unit and unit[0] not in _UNITS
    ):
        return None
    return _per(_PERIODS[match[2]], _POWERS.get(match[1] or (match[3] or " ")[-1], ""))


@rule("FC", r"(?:(?<=\d\d)|(?<=\d\d )|(?<=\.\d)|(?<=\.\d ))[FC](?![\w'’-])")
def _degrees(match: Match) -> str | None:
    is_heat = re.search(r"(?:\b(?:to|at|about|around|of|above|below) -?|\d\.)\d+ ?$", before(match))
    return named(_UNITS["°" + match[0]], plural=True) if is_heat else None


def _per(unit: str, power: str) -> str:
    if unit == "second" and power:
        return "per second squared" if power == "square" else "per second cubed"
    return f"per {power} {named(unit, plural=False)}"


@rule(
    ["in"], r"(?<=\d)in\b|in(?:\.(?= [a-z]|,)|(?= [x×] ?\d| \(\d| (?:long|wide|tall|high|deep)\b))"
)
def _inches(match: Match) -> str | None:
    number = re.search(r"(\d[\d.]*) ?$", before(match))
    return number and ("inch" if number[1] == "1" else "inches")


@rule("\"”″'’′", r"""(?<=[\d¼½¾])(?:(["”″]|'')|['’′])(?![^\W\dxNSEW])""")
def _prime(match: Match) -> str | None:
    """Feet and inches, or minutes and seconds of arc, unless the mark closes a quotation."""
    line = match.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
    marks = '"“”' if match[1] else "'‘’"
    opened = re.search(rf"(?<![\w.,!?])[{marks}](?=\w)(?:[^{marks}]|(?<=\w)['’](?=\w))*$", line)
    number = re.search(r"(\b(?:[Aa]n?|[Tt]he|[Mm]y) )?([\d.¼½¾/]+)$", line)
    if not number or (match[0] not in "″′" and (opened or len(number[2].split(".")[0]) > 3)):
        return None
    if "°" in line[-12:]:
        return named("second" if match[1] else "minute", plural=number[2] != "1")
    describes = describes_a_noun(number[1] or "", after(match))
    return named("inch" if match[1] else "foot", plural=not describes and number[2] != "1")
