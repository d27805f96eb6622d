"""A language's words for numbers, units and money, from Unicode's locale data, CLDR.

Babel has CLDR's separators, units and currencies, and unicode-rbnf has its rules for spelling
numbers. A language may have both, only the first, or neither. What it lacks is None or empty here.
"""

import re
import unicodedata
from decimal import Decimal
from functools import cache, cached_property

from babel import Locale, localedata
from babel import numbers as babel_numbers
from babel.core import get_global, parse_locale
from babel.units import format_compound_unit, format_unit
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from voices.language import codes
from voices.language.text.scripts import HANGUL, UNSPACED

# The units whose symbols are seldom anything else. So there is no inch ("in") or kelvin ("4K").
_KINDS = {
    "temperature": "celsius fahrenheit",
    "angle": "degree",
    "concentr": "percent permille",
    "length": "kilometer meter centimeter millimeter",
    "area": "square-kilometer square-meter square-centimeter",
    "volume": "cubic-meter liter deciliter centiliter milliliter",
    "mass": "kilogram gram milligram microgram",
    "duration": "hour minute second millisecond",
    "speed": "kilometer-per-hour meter-per-second mile-per-hour",
    "energy": "kilowatt-hour kilocalorie kilojoule",
    "power": "gigawatt megawatt kilowatt watt",
    "electric": "volt ampere milliampere ohm",
    "frequency": "gigahertz megahertz kilohertz hertz",
    "pressure": "hectopascal kilopascal millibar millimeter-ofhg",
    "digital": "terabyte gigabyte megabyte kilobyte",
    "light": "lux",
}
_UNITS = [f"{kind}-{name}" for kind, names in _KINDS.items() for name in names.split()]
PERCENT = "concentr-percent"
HOUR = "duration-hour"
_PERIODS = [f"duration-{name}" for name in "second minute hour day week month year".split()]
# CLDR has only the kilowatt-hour. These are named as it is, with another power for the kilowatt.
_KILOWATT_HOUR, _KILOWATT = "energy-kilowatt-hour", "power-kilowatt"
_POWERS = {f"energy-{name}-hour": f"power-{name}" for name in ("watt", "megawatt", "gigawatt")}
# CLDR has only the sign for these, and eSpeak NG has no word either.
_PERCENT_PATTERNS = {
    "ar": "{0} بالمئة",
    "zh": "百分之{0}",
    "yue": "百分之{0}",
    "ko": "{0} 퍼센트",
    "mt": "{0} fil-mija",
}
_WORLD_CURRENCIES = ("EUR", "USD", "GBP", "CHF", "JPY")  # other codes are words too: TOP, CUP, PHP
_MANY = Decimal(100)
_MOST_DIGITS = 15  # unicode-rbnf finds its rules by a float
_MOST_PLACES = 6


@cache
def data_for(code: str) -> LocaleData:
    return LocaleData(code)


class LocaleData:
    """Patterns have {0} for their number, as in "minus {0}"."""

    def __init__(self, code: str) -> None:
        self._base, self._names = codes.base_code(code), codes.for_cldr(code)
        self._locale = Locale.parse(next(filter(localedata.exists, self._names), "root"))
        self._general = Locale.parse(self._locale.language)
        self.decimal_mark = babel_numbers.get_decimal_symbol(self._locale)
        self.group_marks = {babel_numbers.get_group_symbol(self._locale)}
        self.group_marks |= {babel_numbers.get_group_symbol(self._general)}

    # Numbers.

    @cached_property
    def _speller(self) -> RbnfEngine | None:
        names = ["no"] if self._base == "nb" else self._names  # nb only refers to it
        known = RbnfEngine.get_supported_languages()
        return next((RbnfEngine.for_language(name) for name in names if name in known), None)

    def _forms(self, number: int | Decimal) -> dict[str, str]:
        """Spell a number by each set of rules. The key "" has the form for counting."""
        if not self._speller or abs(number) >= 10**_MOST_DIGITS:
            return {}
        try:
            spelled = self._speller.format_number(number)
        except RbnfError:
            return {}
        forms = {"": spelled.text, **spelled.text_by_ruleset}
        return {name: text for name, text in forms.items() if text and not re.search(r"\d", text)}

    def cardinal(self, number: int) -> str | None:
        forms = self._forms(number)
        return forms.get("spellout-cardinal") or forms.get("")

    def agreeing(self, number: int, gender: str) -> str | None:
        """Return a number's form before a noun, if it is another than that for counting.

        A language that counts in the neuter, as Greek does, has many neuter units, so it gets
        no masculine form.
        """
        forms = self._forms(number)
        form = forms.get(f"spellout-cardinal-{gender}")
        if gender == "masculine" and forms.get("") == forms.get("spellout-cardinal-neuter"):
            return None
        return None if form == forms.get("") else form

    def ordinal(self, number: int, rules: str) -> str:
        assert self._speller
        return self._speller.format_number(number, FormatPurpose.ORDINAL, [rules]).text

    @cached_property
    def minus(self) -> str | None:
        seven = self._forms(7)
        for name, negative in self._forms(-7).items():
            if name in seven and seven[name] in negative:
                return negative.replace(seven[name], " {0} ")
        return None

    @cached_property
    def _point(self) -> tuple[str | None, bool]:
        """Return the word after a number's whole part, and whether digits follow it one by one."""
        spelled = self._forms(Decimal("8.79"))
        digits = [self._forms(digit) for digit in (8, 7, 9)]
        for name, text in spelled.items():
            eight, seven, nine = (re.escape(forms.get(name, "?")) for forms in digits)
            parts = re.fullmatch(rf"{eight}(.+?){seven}\W*{nine}", text)
            if parts and text == spelled.get(""):
                return parts[1].strip(" -\u200b"), True
        words = spelled.get("", "").split()
        return words[1] if len(words) > 2 else None, False

    @property
    def point(self) -> str | None:
        """The word for the decimal mark. The rules of Spain would say "coma" in Mexico too."""
        is_usual = self.decimal_mark == babel_numbers.get_decimal_symbol(self._general)
        return self._point[0] if is_usual else None

    @property
    def says_fractions(self) -> bool:
        """Is 0.25 said as twenty-five hundredths, as it is in Russian?"""
        return bool(self.point) and not self._point[1]

    def as_fraction(self, whole: str, places: str) -> str | None:
        if len(places) > _MOST_PLACES or len(whole + places) > _MOST_DIGITS:
            return None
        return self._forms(Decimal(f"{whole}.{places}")).get("")

    @cached_property
    def scales(self) -> dict[str, str]:
        """Such words as "million" and "Mio", each with the size that it stands for, in digits."""
        return self._scales("short") | self._scales("long")

    def _scales(self, length: str) -> dict[str, str]:
        return {
            _scale_word(pattern.pattern): size
            for by_size in self._locale.compact_decimal_formats[length].values()
            for size, pattern in by_size.items()
            if pattern.pattern.count("0") <= 1 and _scale_word(pattern.pattern)
        }

    def scale_in_full(self, scale: str, amount: Decimal) -> str:
        """
        >>> data_for("de").scale_in_full("Mio", Decimal(5))
        'Millionen'
        """
        by_plural = self._locale.compact_decimal_formats["long"]
        for plural in (self._locale.plural_form(amount), "other"):
            pattern = by_plural.get(plural, {}).get(self.scales[scale])
            if pattern and scale not in self._scales("long"):
                return _scale_word(pattern.pattern) or scale
        return scale

    @cached_property
    def months(self) -> frozenset[str]:
        names = (self._locale.months["format"][width] for width in ("wide", "abbreviated"))
        return frozenset(name.rstrip(".") for by_month in names for name in by_month.values())

    # Units and money.

    def unit_of(self, symbol: str) -> str | None:
        """Return CLDR's name for a unit, or a currency's code, which is in capitals."""
        return self._symbols.get(_key(symbol))

    def pattern(self, unit: str, amount: Decimal) -> str | None:
        """Return a unit's words, in the plural form for `amount`.

        >>> data_for("ru").pattern("temperature-celsius", Decimal(22))
        '{0} градуса Цельсия'
        """
        if unit == PERCENT and self._base in _PERCENT_PATTERNS:
            return _PERCENT_PATTERNS[self._base]
        if unit in _POWERS:
            kilowatt, power = (self._name_of(each) for each in (_KILOWATT, _POWERS[unit]))
            like = self.pattern(_KILOWATT_HOUR, amount) or ""
            return like.replace(kilowatt, power) if kilowatt in like else None
        if unit.isupper():
            name = babel_numbers.get_currency_name(unit, amount, self._locale)
            order = babel_numbers.get_currency_unit_pattern(unit, amount, self._locale)
            if name == unit:  # English is better than silence
                name = babel_numbers.get_currency_name(unit, amount, "en")
            return order.replace("{1}", name)
        pattern = _unit_pattern(unit, amount, "long", self._locale)
        if "{0}" not in pattern:  # Arabic has one word for "two metres"
            pattern = _unit_pattern(unit, _MANY, "long", self._locale)
        is_only_a_symbol = _key(pattern.replace("{0}", "")) in _international_symbols()
        return None if is_only_a_symbol else pattern

    def _name_of(self, unit: str) -> str:
        return _unit_pattern(unit, Decimal(1), "long", self._locale).replace("{0}", "").strip()

    def period_of(self, word: str) -> str | None:
        """Return CLDR's name for the word after the slash in "km/ora" or "€/Monat"."""
        return next((unit for unit in _PERIODS if self._name_of(unit) == word), None)

    def per(self, pattern: str, unit: str) -> str:
        return format_compound_unit(pattern, None, 1, unit, locale=self._locale) or pattern

    def is_also_a_year(self, symbol: str) -> bool:
        """In Russian, "г" is both a gram and a year."""
        return _key(symbol) in _symbols_of(["duration-year"], self._locale)

    @cached_property
    def _symbols(self) -> dict[str, str]:
        local = _symbols_of(_UNITS, self._locale)
        return local | self._currencies() | _international_symbols()

    def _currencies(self) -> dict[str, str]:
        likely = get_global("likely_subtags").get(self._locale.language, "und")
        country = self._locale.territory or parse_locale(likely)[1] or ""
        own = babel_numbers.get_territory_currencies(country)
        found = {code: code for code in (*own, *_WORLD_CURRENCIES)}
        for locale in (Locale("en"), self._locale):
            for code, symbol in locale.currency_symbols.items():
                has_a_sign = any(unicodedata.category(c) == "Sc" for c in symbol)
                if has_a_sign or (code in own and len(_key(symbol)) > 1):
                    found[_key(symbol)] = code
        return found


@cache
def _international_symbols() -> dict[str, str]:
    symbols = _symbols_of(_UNITS, Locale("root"))
    in_lower_case = {
        symbol.lower(): unit
        for symbol, unit in symbols.items()
        if len(symbol) > 2 and unit not in _POWERS  # "mwh" may be milli or mega
    }
    return in_lower_case | symbols | {"L": "volume-liter", "mph": "speed-mile-per-hour"}


def _symbols_of(units: list[str], locale: Locale) -> dict[str, str]:
    """Chinese, Japanese and Korean write their units as words, which need no help."""
    symbols = {
        _key(_unit_pattern(unit, Decimal(amount), "short", locale).replace("{0}", "")): unit
        for unit in units
        for amount in (1, 5)
    }
    if _KILOWATT_HOUR in units:
        by_unit = {unit: symbol for symbol, unit in symbols.items()}
        kilowatt, like = by_unit.get(_KILOWATT), by_unit.get(_KILOWATT_HOUR, "")
        for energy, power in _POWERS.items():
            if kilowatt and kilowatt in like and power in by_unit:
                symbols.setdefault(like.replace(kilowatt, by_unit[power]), energy)
    return {s: unit for s, unit in symbols.items() if s and not re.search(_EAST_ASIAN, s)}


_EAST_ASIAN = f"[{UNSPACED}{HANGUL}]"


def _unit_pattern(unit: str, amount: Decimal, length: str, locale: Locale) -> str:
    written = format_unit(amount, unit, "long" if length == "long" else "short", "0", locale)
    return re.sub("[0-9]+", "{0}", written, count=1)


def _scale_word(pattern: str) -> str:
    return " ".join(re.sub(r"[0'.]", "", pattern).split())


def _key(symbol: str) -> str:
    """Make alike the ways to write one symbol, such as m² and m2, or кВт⋅ч and кВтч."""
    symbol = re.sub("[º˚](?= ?[CFС])", "°", symbol)
    symbol = re.sub(r"[\s.⋅·\u200e\u200f\u061c]", "", unicodedata.normalize("NFKC", symbol))
    return symbol.replace("°С", "°C").replace("٪", "%")  # the first С is Cyrillic
