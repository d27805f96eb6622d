"""Units of measure, which follow a number that another rule has read."""

import re
import unicodedata

from voices.language.english import word_classes as wc
from voices.language.english.numbers import VULGAR
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.rules import (
    GOES_ON,
    Match,
    Rules,
    after,
    before,
    preceded,
    word_after,
)

rule = Rules()
_PREFIXES = table(
    "p = pico, n = nano, µ μ u = micro, m = milli, c = centi, d = deci, h = hecto, k = kilo,"
    " M = mega, G = giga, T = tera, P = peta"
)
# Each with the prefixes that it takes. Others would make units of "pm" and "TV".
_METRIC = table(
    "m = meter/nµμmck, g = gram/nµμumk, s = second/nµμm, L l = liter/µμmcd, Hz = hertz/kMGT,"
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
    "ft = foot, yd yds = yard, mi = mile, nmi = nautical mile, oz ozs Oz OZ = ounce,"
    " lb lbs Lb Lbs LB LBS = pound, t = ton,"
    " cwt = hundredweight, gm gms gr = gram, ML Ml mls = milliliter,"
    " Kg KG kgs = kilogram, Km KM kms = kilometer, mcg = microgram, gal gals = gallon,"
    " lt ltr = liter, cd = candela,"
    " doz = dozen, pkt = packet, lx = lux, mEq = milliequivalent, mth mths = month,"
    " qt qts = quart, tsp tsps Tsp TSP = teaspoon, tbsp tbsps Tbsp TBSP tbs Tbs tbl = tablespoon,"
    " kVA = kilovolt amp, Bq = becquerel, tb = terabyte, ppi = pixel* per inch,"
    " cc = cubic centimeter, ha = hectare,"
    " sec secs = second, min mins = minute, h hr hrs = hour, wk wks = week, mo mos = month,"
    " yr yrs = year, KB kb = kilobyte, mb = megabyte, gb = gigabyte, Mb = megabit, Gb = gigabit,"
    " KiB = kibibyte, MiB = mebibyte, GiB = gibibyte, TiB = tebibyte, Kbps = kilobit* per second,"
    " mbps = megabit* per second, hz = hertz, khz KHz = kilohertz, mhz Mhz = megahertz,"
    " ghz Ghz = gigahertz, kwh = kilowatt hour, dB = decibel, px = pixel, MP = megapixel,"
    " pt pts = point, hp = horsepower, Nm N·m = newton meter, lm = lumen, atm = atmosphere,"
    " mmHg = millimeter* of mercury, inHg = inch* of mercury, kn kt kts = knot, K = kelvin,"
    " Å = angstrom, ly = light year, ° º = degree, °F ºF °f ℉ = degree* fahrenheit,"
    " °C ºC °c ℃ = degree* celsius, °N = degree* north, °S = degree* south, °E = degree* east,"
    " °W = degree* west, ¢ = cent, mph MPH = mile* per hour, kph kmh = kilometer* per hour,"
    " mpg = mile* per gallon, rpm RPM = revolution* per minute, bpm = beat* per minute,"
    " fps = frame* per second, wpm = word* per minute, dpi = dot* per inch,"
    " ppm = part* per million, ppb = part* per billion, psi PSI = pound* per square inch,"
    " sqft = square foot, sqm = square meter, pcs = piece, deg = degree, IU = international unit"
) | {"° F": "degree* fahrenheit", "° C": "degree* celsius", "fl oz": "fluid ounce"}
_UNITS |= {f"° {side}": _UNITS[f"°{side}"] for side in "NSEW"}
_UNITS |= {sign: _UNITS[unicodedata.normalize("NFKC", sign)] for sign in "㎎㎏㎜㎝㎞㎖"}
_UNITS |= {"㎡": "square meter", "㎢": "square kilometer", "㎥": "cubic meter"}
_UNITS |= {"fl. oz": "fluid ounce", "sq in": "square inch", "cu in": "cubic inch"}
_ALSO_LABELS = "AJKNt"  # these need a space before them, and no name or plural after them
# These are units after a word too: "a tbsp", "per kg", "a few mins".
_NOTHING_ELSE = listed("kg km cm mg ml lb lbs oz tsp tbsp hr mins secs yr wk wks ft mph kWh")
# Before what is cooked with, these letters are a cook's measures.
_IN_RECIPES = table("c C = cup, t ts TS = teaspoon, T tb Tb TB = tablespoon, pt pts = pint")
_STAPLES = (
    r"(?: of)?(?: [A-Za-z-]+){0,2} (?i:flour|sugar|salt|pepper|butter|oil|water|milk|cream"
    r"|stock|broth|rice|oats|honey|syrup|vinegar|juice|sauce|powder|soda|vanilla|cinnamon|cheese"
    r"|yeast|nuts|onions?|\w*berries|beer|wine)\b"
)
# What comes in sizes, so that the amount before it describes it: "400 g tins".
_SIZED = re.compile(
    r"\)? (?:(?:pot|pack|packet|package|tin|jar|bag|bar|bottle|carton|tub|block|container|pan"
    r"|tablet|capsule|dose|bill|note|coin|voucher|bulb)s?|cans|box(?:es)?"
    r"|can(?= of| \w+(?:ed|[^s]s)\b|[,.)]))\b"
)
_POWERS = table("² 2 sq = square, ³ 3 cu = cubic")
_PLURALS = table(
    "foot = feet, penny = pence, half = halves, inch = inches, real = reais, krona = kronor,"
    " krone = kroner"
)
_WITHOUT_A_PLURAL = tuple(
    "hertz horsepower kelvin lux dozen hundredweight yen yuan won baht rand naira".split()
)
_PERIODS = _UNITS | table("d = day, in = inch, pp = person, ea = each")
_PERIODS |= {
    name: name
    for name in "second minute hour day week month year night person user seat head unit item"
    " mile gallon pound acre ton liter litre share page".split()
}
_END = r"(?![^\W_]|(?<!s)['’]|['’]\w|(?<=[A-Za-z])&|-[a-z]{1,3}\b)"
_POWER = r"([²³]|(?:(?<=m)|(?<=ft)|(?<=mi)|(?<=/s))\^?[23])?"
_INITIAL = r"(?<= )[A-Z](?:\.? [A-Z][a-z.]|\.[A-Z])"  # "in 1920 W. B. Yeats"
_UNIT = rf"(?!{_INITIAL})(?:(sq|cu)\.? ?)?({any_of(_UNITS)}){_POWER}(⁻[¹²³])?{_END}"
_FRACTION = rf"\d+[/⁄]\d+|[{VULGAR}]"
_AMOUNT = (
    rf"(\d[\d,.]*(?<![,.])(?:[ -]?(?:{_FRACTION}))?|{_FRACTION}|[⁰¹²³⁴-⁹]|illion|thousand)"
    r"\+?([ \u2009\u202f-]?)"
)
_TIMED = r"\b(?i:time|timeout|took|takes?|wait(?:ed)?|lasts|lasted|delay)(?: of| is|:)? ~?"
_DURING = r"\b(?i:an?|for|in|after|every|within|under|than|another|about) ~?"
_COUNT = r"two|three|four|five|six|seven|eight|nine|ten|twelve|twenty"
# The number is part of a name, as in F-16s or flat 4L.
_LABELLED = (
    r"(?:[A-WYZa-wyz]|\b[A-Za-z]{1,9}-|\b(?i:flat|apt|apartment|unit|suite|room|seat|row|gate|exit|platform"
    r"|terminal|figure|fig|table|section|class|grade|form|route|bus|size|iphone|model)\.? )\d+ ?$"
)


def named(unit: str, *, plural: bool) -> str:
    """'mile* per hour' -> 'miles per hour'."""
    counted, _, rest = unit.partition("*")
    *start, last = counted.split()
    if plural and not last.endswith(_WITHOUT_A_PLURAL):
        last = _PLURALS.get(last, last + "s")
    return " ".join([*start, last]) + rest


def describes_a_noun(earlier: str, later: str) -> bool:
    """Is the amount between these texts like that in "a 5 km run", and so singular?"""
    if _SIZED.match(later) or re.match("-[a-z]", later):
        return True
    word = re.match(r" ([A-Za-z]\w+)", later)
    determiner = re.search(
        rf"(?i)\b(?:(an?)|the|my|your|his|its|our|their|one|{_COUNT}) (?:[\d.]+ ?[-–x×] ?)?$",
        earlier,
    )
    if not word:
        return False
    if not determiner:  # "4 x 150 g fillets"
        is_noun = wc.classes(word[1])[:1] in (wc.NOUN, wc.PLURAL, wc.VERB)
        return is_noun and bool(re.search(r"\d ?[x×] ?$", earlier))
    is_noun = wc.classes(word[1])[:1] in (wc.NOUN, wc.PLURAL, wc.ADJECTIVE)  # a name is none
    return bool(determiner[1]) or (is_noun and not re.match(_STAPLES, later))


def in_number(text: str) -> str:
    """Make a unit that is written out agree with its number: '10 foot' -> '10 feet'."""
    match = re.fullmatch(r"([-\d.,]+) ?([a-z]+)", text)
    is_unit = match and match[2] in (*_UNITS.values(), "inch", "day", "cup", "acre", "pint")
    return f"{match[1]} {named(match[2], plural=match[1] != '1')}" if match and is_unit else text


def starts_with_a_unit(text: str) -> bool:
    return bool(re.match(rf"[ -]?{_UNIT}", text))


def _agreeing(unit: str, match: Match, number: Match) -> str:
    """Name the unit at `match` in the singular or the plural, as the `number` before it needs."""
    at_most_one = re.fullmatch(rf"1|\d\d?[/⁄]\d+|[{VULGAR}]", number[1])
    earlier = number.string[: number.start()]
    describes = number[2] == "-" or describes_a_noun(earlier, after(match))
    return named(unit, plural=not (at_most_one or describes))


@rule(_IN_RECIPES, rf"({any_of(_IN_RECIPES)})(?:\.?(?={_STAPLES})|(?<=c)\.(?= [a-z]))")
def _in_a_recipe(match: Match) -> str | None:
    number = preceded(match, _AMOUNT)
    is_small = number and not re.search(r"(?<!\.)\d\d", number[1])  # "40 C water" is warm
    return _agreeing(_IN_RECIPES[match[1]], match, number) if number and is_small else None


@rule([*_UNITS, "sq", "cu"], rf"{_UNIT}{GOES_ON}")
def _unit(match: Match) -> str | None:
    symbol, later = match[2], after(match)
    unit, power = _UNITS[symbol], _POWERS.get(match[1] or (match[3] or match[4] or " ")[-1], "")
    if match[4]:  # as in m s⁻¹
        return _per(unit, power)
    if not (number := preceded(match, _AMOUNT)):
        one = r"(?i)\b(?:an?|one|1|per|half|every|this|last|next) (?:heap\w+ |level |scant )?"
        if symbol in _NOTHING_ELSE and preceded(match, one):
            return f"{power} {named(unit, plural=False)}"
        # Only what can be nothing else is a unit without a number: µg, km², or km/h.
        rate = re.match(rf"/(?:{any_of(_PERIODS)}){_POWER}{_END}", later)
        plain = len(symbol) > 1 and (rate or power or not symbol.isascii())
        counted = symbol in _NOTHING_ELSE and preceded(
            match, rf"(?i)\b(?:few|in|of|level|heap\w+|{_COUNT}) "
        )
        is_name = match[3] in ("2", "3")  # "the m2"
        return f"{power} {named(unit, plural=True)}" if (plain and not is_name) or counted else None
    if len(symbol) == 1 and symbol.isascii() and not power:
        if not _is_more_than_a_letter(match, number):
            return None
        if symbol == "m" and (later.startswith(" ago") or preceded(match, _TIMED + _AMOUNT)):
            unit = "minute"
    return f"{power} {_agreeing(unit, match, number)}"


def _is_more_than_a_letter(match: Match, number: Match) -> bool:
    """A letter after a number may be part of a name: flat 4L, 5W-30, or 3 A levels."""
    letter, later = match[2], after(match)
    is_apart = bool(number[2]) or "." in number[1]
    in_a_name = re.match(rf"-\d+\b(?! ?{letter}\b|\.\d)", later)
    starts_a_word = re.match(r"-(?!long|high|tall|wide|deep|thick)[A-Za-z]", later)  # 20 t-shirts
    if number[2] == "-" or in_a_name or starts_a_word or preceded(match, _LABELLED):
        return False
    if letter == "t" and len(number[1]) < 2:  # it may be a teaspoon
        return False
    if letter in _ALSO_LABELS:
        return is_apart and wc.classes(word_after(match))[:1] != wc.PLURAL
    if letter == "s" and not is_apart:  # it may be a plural, or shillings
        timed = preceded(match, rf"(?:{_TIMED}|{_DURING})(?:\d+s?[-–])?{_AMOUNT}")
        return bool(timed) or later.startswith(" ago")
    return True


@rule("/", rf"/ ?(?:(sq|cu)\.? ?)?({any_of(_PERIODS)}){_POWER}{_END}")
def _rate(match: Match) -> str | None:
    earlier = before(match)
    amount = re.search(r"\d[%€$]? ?(?:[^\W\d]{1,12}[²³]?(?:/\w{1,4})? ?)?$", earlier)
    unit = re.search(r"[^\W\d]{2,}$", earlier)
    if not (amount or (unit and unit[0] in _UNITS)) or (
        match[2] in (*_ALSO_LABELS, "d") and unit and unit[0] not in _UNITS
    ):
        return None
    return _per(_PERIODS[match[2]], _POWERS.get(match[1] or (match[3] or " ")[-1], ""))


@rule("FC", r"(?:(?<=\d)[fc]|(?:(?<=\d)|(?<=\d )|(?<=degrees ))[FC])(?![\w'’]|-[A-Za-z])")
def _degrees(match: Match) -> str | None:
    """24C may be a seat. It is a temperature after a preposition, with a sign, or in an oven."""
    unit = _UNITS["°" + match[0]]
    if match[0].islower() and not preceded(match, r"(?:\b(?:at|to) |[(/])[1-5]\d[05]"):
        return None  # 50c is more likely cents
    if before(match).endswith("degrees "):
        return unit.split()[-1]
    approach = r"\b(?:to|at|about|around|of|above|below|over|under|than|reach(?:ed|es)?|hits?)"
    level = rf"(?:{approach} (?:\d+ ?[CF]?[-–])?\d\d+|(?<!\w)[-−]\d+|\d\.\d|\b[1-5]\d[05]"
    level += r"|[CF] ?[(/] ?\d+) ?"
    is_heat = preceded(match, level) and not preceded(match, _LABELLED)
    return named(unit, plural=not describes_a_noun("", after(match))) if is_heat else None


def _per(unit: str, power: str) -> str:
    if unit == "second" and power:
        return "per second squared" if power == "square" else "per second cubed"
    return f"per {power} {named(unit, plural=False)}"


@rule(
    ["in", "st"],
    rf"(?<=[\d{VULGAR}])in\b{GOES_ON}"
    rf"|(?<=[\d{VULGAR}][ -])in(?:\.(?= [a-z]|,)|(?=\)| [x×] ?\d| \(\d+.?[cm]m)"
    r"|(?= (?:long|wide|tall|high|deep|thick)(?:[,.;)]|$| and| by| x)))"
    r"|(?:(?<=ft \d )|(?<=ft 1\d ))in\b|(?:(?<=\d)|(?<=\d ))st(?= \d\d? ?lb)",
)
def _also_a_word(match: Match) -> str | None:
    """ "In" is inches, and "st" is stone, only where a length or a weight is plainly written."""
    if match[0] == "st":
        return "stone"
    number = preceded(match, _AMOUNT)
    return number and _agreeing("inch", match, number)


@rule("\"”″'’′", r"""(?<=[\d¼½¾])(?:(["”″]|'')|['’′])(?![^\W\dxNSEW])""")
def _prime(match: Match) -> str | None:
    """Feet and inches, or minutes and seconds of arc, unless the mark closes a quotation."""
    line = match.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
    marks = '"“”' if match[1] else "'‘’"
    opened = re.search(
        rf"(?<![\w.,!?])[{marks}](?=[\w$£€(])(?:[^{marks}]|(?<=\w)['’](?=\w))*$", line
    )
    number = preceded(match, _AMOUNT)
    if not number or (match[0] not in "″′" and (opened or re.match(r"\d{4}", number[1]))):
        return None
    if "°" in line[-12:]:
        return named("second" if match[1] else "minute", plural=number[1] != "1")
    return _agreeing("inch" if match[1] else "foot", match, number)
