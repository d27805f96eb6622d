"""Which units are feminine, so that "1 h" is "eine Stunde". Babel leaves CLDR's genders out."""

_HOUR, _ENERGY = "duration-hour", "energy-kilowatt-hour"
_SHORT_TIMES = {"duration-minute", "duration-second", "duration-millisecond"}
_CALORIE, _MILE = "energy-kilocalorie", "speed-mile-per-hour"
_OFTEN_FEMININE = {_HOUR, _ENERGY, _CALORIE, _MILE, *_SHORT_TIMES}
_FEMININE = {
    **dict.fromkeys(["cs", "de", "pl", "sk", "uk"], _OFTEN_FEMININE | {"CZK", "UAH"}),
    **dict.fromkeys(["es", "pt"], frozenset({_HOUR, _CALORIE, _MILE, "GBP"})),
    "fr": {_HOUR, _CALORIE, "GBP", *_SHORT_TIMES},
    "it": {_HOUR, _CALORIE, "GBP"},
    "ru": {_CALORIE, _MILE, "UAH", *_SHORT_TIMES},
}
_MASCULINE_MONEY = ("EUR", "USD", "CHF")


def gender_of(unit: str, language: str) -> str | None:
    """Return "masculine" or "feminine" for a unit or a currency, or None if that is not known."""
    if unit.endswith("watt-hour"):
        unit = _ENERGY
    if unit in _FEMININE.get(language, ()):
        return "feminine"
    if unit.isupper():
        return "masculine" if unit in _MASCULINE_MONEY else None
    return "masculine" if language in _FEMININE or unit not in _OFTEN_FEMININE else None
