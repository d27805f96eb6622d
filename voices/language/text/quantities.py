"""Putting a clause's signs, decimals, units and money into words, in any language that CLDR has.

A whole number stays in digits if the front end reads it well. So "-19.5 °C" becomes
"min 19 komma 5 graden Celsius" for eSpeak NG's Dutch.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from voices.language.codes import base_code
from voices.language.text.clauses import NO_CENTS, Piece
from voices.language.text.cldr import HOUR, PERCENT, data_for
from voices.language.text.full_stops import BEFORE_ORDINAL_IN_EN
from voices.language.text.genders import gender_of
from voices.language.text.numerals import Numeral, ascii_digits, numbers_in, parsed
from voices.language.text.roman_numerals import ROMAN_NUMERAL, from_roman
from voices.language.text.scripts import HANGUL, HYPHENS, UNSPACED

_LETTER = rf"[^\W\d_{UNSPACED}]"  # one that would be part of the same word
_SIGN = re.compile(rf"(?:−\s?|(?<![^\W{UNSPACED}])(?<![%°)])[{HYPHENS}])$")
_RANGE_START = re.compile(rf"(?<![\d.,:−{HYPHENS}])(\d{{1,9}})(?:[.,]\d+)?\s?([^\s\d]{{0,4}})\s?$")
_SYMBOL_BEFORE = re.compile(rf"(?<![^\W{UNSPACED}])({_LETTER}{{0,3}}[^\w\s{HYPHENS}−]?)\s?$")
_SYMBOL_AFTER = re.compile(
    rf"(?:{NO_CENTS})?\s?((?:[°º] ?)?[^\s\d{UNSPACED}{HANGUL}][^\s{UNSPACED}{HANGUL}]{{0,11}})"
)
_WORD = re.compile(r"[^\W\d]+")
_CLOCK = r"([01]?\d|2[0-4])([:.h])([0-5]\d)(?![.,:]?\d)"
_O_CLOCK = r"\s(Uhr|uur|Auer)\b"
_TIME = re.compile(rf"{_CLOCK}(?:{_O_CLOCK})?")
_AFTER_A_TIME = re.compile(rf"\s?[ap]\.?m\b|(?:[-–]|\s\w{{2,3}}\s){_CLOCK}{_O_CLOCK}")
# Words after which "14.30" is a time, in the languages that write it so.
_AT = {"de": "um|gegen", "es": "las", "it": "alle|dalle|le", "nl": "om", "pl": r"godz\.|godzin\w+"}
_AT |= {"pt": "às", "ru": "в"}
_AT_ANYWHERE = r"kl\.?|klo|kello|klokk(?:en|a)|klockan|ore|pukul"
_AT_OR_BY = ("de", "ru")  # "um 1.25 Grad" and "в 1.25 раза" are amounts
_BEFORE_A_VERSION = re.compile(r"(?i)\b(?:[vw]ers[ijzã]|верс[иі])\w{1,3}\s$")
_OFTEN_WORDS = ("duration-second", "electric-ampere")  # in one letter: "5 s mlékem", "5 A"
_S_IS_A_WORD = ("bg", "bs", "cs", "hr", "hu", "ru", "sk", "sl", "sr")
_DEGREE_MARKS_ORDINALS = ("it", "es", "pt")  # "1° piano"
_H_AFTER_A_TIME = ("ca", "es", "fr", "pt")  # "21:30 h" is said with "hours"
_GERMAN_DATE = re.compile(r"(0?[1-9]|[12]\d|3[01])\.(0?[1-9]|1[0-2])(?:\.([12]\d{3}))?")
_FRENCH_ROMAN = re.compile(r"\b(?:([IVX]{2,})|(I(?=er)|(?!Ie)[IVX]+(?!er))(er|e|ème))\b")
# The endings of ordinals, each with the name of CLDR's rules for it.
_IBERIAN_ENDINGS = {".º": "masculine", ".ª": "feminine", "ª": "feminine"}
_ORDINAL_ENDINGS = {
    "es": _IBERIAN_ENDINGS | dict.fromkeys([".er", "er"], "masculine-adjective"),
    "pt": _IBERIAN_ENDINGS,
    "fr": dict.fromkeys(["e", "er", "ème"], "masculine") | dict.fromkeys(["re", "ère"], "feminine"),
}
_ORDINAL = re.compile(r"(?<!\w)([1-9]\d{0,2})(\.?[^\W\d]+)\b")
_LONGEST_AMOUNT = 10  # digits; a longer run with no groups is a phone number or the like
_MOST_DIGITS = 30
_LOOK_BACK = 20


class _Edit(NamedTuple):
    start: int
    end: int
    spoken: str | None  # None if it cannot be said


class _Unit(NamedTuple):
    name: str  # as `LocaleData.unit_of` gives it
    start: int
    end: int
    per: str = ""  # the unit after a slash


class Quantities:
    """Reads for one front end, which has these abilities.

    `largest` is the largest number that it reads well from digits, or -1 if it reads none.
    `own_point` gives what makes it say a decimal mark, where CLDR has no word for one.
    `readable` respells CLDR's words for it.
    """

    def __init__(
        self,
        code: str,
        largest: int,
        own_point: Callable[[str], str],
        readable: Callable[[str], str],
    ) -> None:
        self._data, self._language = data_for(code), base_code(code)
        self._largest, self._own_point, self._readable = largest, own_point, readable

    def in_words(self, text: str, words: list[Piece]) -> list[Piece]:
        """Give `words` what is spoken for them. Those that are one number become one."""
        first, last = words[0].start, words[-1].end
        found = list(self._edits(text[first:last], text.startswith(".", last)))
        found = sorted([*found, *self._roman(text[first:last])], key=lambda edit: edit.start)
        edits = [_Edit(first + start, first + end, spoken) for start, end, spoken in found]
        joined: list[Piece] = []
        for word in words:
            if joined and any(e.start < joined[-1].end and e.end > word.start for e in edits):
                start = joined.pop().start
                word = Piece(" ".join(text[start : word.end].split()), start, word.end)
            joined.append(word)
        return [self._edited(word, edits, text) for word in joined]

    def _edited(self, word: Piece, edits: list[_Edit], text: str) -> Piece:
        parts, position = [], word.start
        for start, end, spoken in edits:
            if start < word.end and end > word.start:
                if spoken is None:
                    return word._replace(spoken="")
                parts += [text[position:start], self._readable(spoken)]
                position = end
        if not parts:
            return word
        spoken = " ".join([*parts, text[position : word.end]])
        # A hyphen that is left is no minus, though a blank before it would make it one.
        return word._replace(
            spoken=" ".join(re.sub(f"(?<= )[{HYPHENS}]|[{HYPHENS}](?= )", " ", spoken).split())
        )

    def _edits(self, clause: str, has_full_stop: bool) -> Iterator[_Edit]:
        done = 0
        for number in numbers_in(clause, self._data.decimal_mark):
            if number.start() >= done:  # or else it is the 2 of m2, or the minutes of a time
                edits = self._time(number) or self._number(number, done, has_full_stop)
                yield from (edit for edit in edits if edit.spoken != clause[edit.start : edit.end])
                done = edits[-1].end

    def _time(self, number: re.Match[str]) -> list[_Edit]:
        """Read "14:30 Uhr", "14h30" and "kl. 14.30". The front end reads a plain "14:30"."""
        clause, start = number.string, number.start()
        if not (time := _TIME.match(clause, start)) or _before(clause, start).endswith(":"):
            return []
        hour, minute, end = str(int(time[1])), ascii_digits(time[3]), time.end()
        minutes = self._whole(str(int(minute))) if int(minute) else ""
        unit = self._symbol_at(clause, end)
        if time[4]:
            parts = [self._before_noun(hour, "masculine"), time[4], minutes]
        elif time[2] == "h" and not any(
            map(_goes_on, clause[start - 1 : start] + clause[end : end + 1])
        ):
            parts = [self._hours(hour), minutes]
        elif unit and unit.name == HOUR and self._language in _H_AFTER_A_TIME and time[2] == ":":
            parts, end = [self._hours(hour), minutes], unit.end
        elif time[2] != "." or not self._is_a_time(time):
            return []
        elif unit and unit.name == HOUR:  # "a las 14.30 h"
            parts, end = [self._hours(hour), minutes], unit.end
        elif unit and unit.name not in _OFTEN_WORDS:
            return []
        else:
            parts = [self._whole(hour), self._whole(minute)]
        return [_Edit(start, end, _joined(parts))]

    def _is_a_time(self, time: re.Match[str]) -> bool:
        """Do the words around "14.30" show that it is no decimal?"""
        if _AFTER_A_TIME.match(time.string, time.end()):
            return True
        at = _AT.get(self._language, _AT_ANYWHERE)
        before = _before(time.string, time.start())
        is_round = len(time[1]) == 2 and int(time[3]) % 5 == 0
        is_last = time.end() == len(time.string)
        if self._language in _AT_OR_BY and not (is_round or is_last):
            return False
        return bool(re.search(rf"(?i)\b(?:{at}|{_AT_ANYWHERE})\s(?:{_CLOCK}[-–])?$", before))

    def _hours(self, hour: str) -> str | None:
        amount = self._before_noun(hour, gender_of(HOUR, self._language))
        return amount and (self._data.pattern(HOUR, Decimal(hour)) or "{0} h").format(amount)

    def _number(self, number: re.Match[str], done: int, has_full_stop: bool) -> list[_Edit]:
        """Read a number with its sign and unit. What lies before `done` has been read."""
        clause, (start, end) = number.string, number.span()
        numeral = parsed(number[0], self._data.decimal_mark, self._data.group_marks)
        if (
            ordinal := self._ordinal(number)
            or self._with_ending(number)
            or self._date(number, has_full_stop)
        ):
            return [ordinal]
        sign = _sign_before(clause, start)
        if unit := self._unit_before(clause, start if sign is None else sign, done):
            start = unit.start
            sign = _sign_before(clause, start) if sign is None else sign
        start = start if sign is None else min(start, sign)
        if not numeral or (sign is None and self._is_no_amount(clause, start, end)):
            return [_Edit(*number.span(), self._runs(number[0]))]

        scale, scale_end = self._scale_at(clause, end, numeral)
        money = unit or self._symbol_at(clause, scale_end)
        if scale and money and money.name.isupper():  # as in "$5 million" and "5 Mio. €"
            unit, end = money, scale_end
        else:
            scale = ""
        is_exact = sign is not None or bool(numeral.places)
        unit = unit or self._unit_after(clause, end, numeral, is_exact, has_full_stop)
        pattern = self._pattern(unit, Numeral("1000000") if scale else numeral) if unit else None
        if not (amount := self._amount(numeral, unit if pattern and not scale else None)):
            return [_Edit(start, end, None)]
        if sign is not None and not self._is_range(number, sign, numeral, unit):
            amount = (self._data.minus or "minus {0}").format(amount)
        if not unit:
            return [_Edit(start, end, amount)]
        if self._language == "de" and re.search(r"(?<![\w.,-])\d+-$", _before(clause, start)):
            amount = f"bis {amount}"
        pattern = pattern or "{0} " + clause[unit.start : unit.end]
        before, _, after = pattern.partition("{0}")
        if unit.start > end and after.strip():  # each stays a word of its own
            return [
                _Edit(start, end, f"{before} {amount}{scale}".strip()),
                _Edit(unit.start, unit.end, after),
            ]
        return [_Edit(start, max(end, unit.end), f"{before} {amount}{scale} {after}")]

    def _scale_at(self, clause: str, position: int, numeral: Numeral) -> tuple[str, int]:
        """Return the words for any "Mio." or "mil millones" here, and where that ends."""
        start = position + clause[position : position + 1].isspace()
        for scale in sorted(self._data.scales, key=len, reverse=True):
            end = start + len(scale)
            following = clause[end : end + 1]
            if clause[start:end].lower() != scale.lower() or _goes_on(following):
                continue
            if scale.isascii() and len(scale) == 1 and start > position and following in "-'’":
                continue  # "£5 t-shirt"
            amount = Decimal(f"{numeral.whole[-_LONGEST_AMOUNT:]}.{numeral.places[:3]}")
            return " " + self._data.scale_in_full(scale, amount), end + (following == ".")
        return "", position

    def _is_range(
        self, number: re.Match[str], sign: int, numeral: Numeral, unit: _Unit | None
    ) -> bool:
        """In "10 -15", "5 km -8 km" and "5度-10度", a hyphen leads to a greater number.

        A temperature keeps its sign, since "Sensor 1 -5 °C" is likelier than such a range.
        """
        clause = number.string
        lower = _RANGE_START.search(_before(clause, sign))
        is_temperature = unit and unit.name.startswith(("temperature", "angle"))
        if not lower or clause[sign] == "−" or is_temperature:
            return False
        following = clause[number.end() : number.end() + _LOOK_BACK].lstrip()
        is_alike = following.startswith(lower[2])
        return is_alike and int(lower[1]) < int(numeral.whole[:_MOST_DIGITS])

    def _is_no_amount(self, clause: str, start: int, end: int) -> bool:
        """Is this a part of a name, a time, a fraction or a date: v1.2, 14:30, 1/2 or "3.4."?"""
        before = _before(clause, start)
        is_date = self._language == "de" and re.fullmatch(r"\d\d?\.\d\d?", clause[start:end])
        if is_date and BEFORE_ORDINAL_IN_EN.fullmatch("".join(before.split()[-1:])):
            return clause[end : end + 1] in ("", ".")
        if "." in clause[start:end] and _BEFORE_A_VERSION.search(before):
            return self._data.says_fractions  # which would make 3.10 "three and a tenth"
        is_joined = re.search(rf"(?:(?![{HANGUL}x]){_LETTER}|(?<![\d.,])\d+[:/])$", before)
        return bool(is_joined or re.match(r"\.(?:\s|$)", clause[end : end + 2]))

    def _ordinal(self, number: re.Match[str]) -> _Edit | None:
        """eSpeak gives every German ordinal the ending -e, but "am 3. Mai" has -en."""
        clause, (start, end) = number.string, number.span()
        if self._language != "de" or not re.match(r"\d{1,3}\.\s", clause[start : end + 2]):
            return None
        if not BEFORE_ORDINAL_IN_EN.fullmatch("".join(_before(clause, start).split()[-1:])):
            return None
        return _Edit(start, end + 1, self._data.ordinal(int(number[0]), "spellout-ordinal-n"))

    def _with_ending(self, number: re.Match[str]) -> _Edit | None:
        """Read an ordinal such as "3.º", "1.ª" or "20e"."""
        found = _ORDINAL.match(number.string, number.start())
        if not (found and (form := _ORDINAL_ENDINGS.get(self._language, {}).get(found[2]))):
            return None
        # "El tercer piso", but "el tercero de ellos": a short word is seldom a noun.
        is_before_a_noun = re.match(
            r"\s[^\W\d]{4}|\s(?:año|día|mes)\b", number.string[found.end() :]
        )
        if self._language == "es" and form == "masculine" and is_before_a_noun:
            form = "masculine-adjective"
        return _Edit(*found.span(), self._data.ordinal(int(found[1]), f"spellout-ordinal-{form}"))

    def _date(self, number: re.Match[str], has_full_stop: bool) -> _Edit | None:
        """Read German's "3.10.2024" and "24.12." as two ordinals."""
        clause, (start, end) = number.string, number.span()
        if self._language != "de" or not (date := _GERMAN_DATE.fullmatch(number[0])):
            return None
        before = "".join(_before(clause, start).lower().split()[-1:])
        ends_in_en = BEFORE_ORDINAL_IN_EN.fullmatch(before) or before in ("ab", "bis", "seit")
        if not date[3]:
            is_dotted = clause.startswith(".", end)
            # At a sentence's end, it may as well be a decimal.
            is_last = has_full_stop and end == len(clause) and (ends_in_en or before in ("", "der"))
            if not (is_dotted or is_last) or _BEFORE_A_VERSION.search(_before(clause, start)):
                return None
            end += is_dotted
        rules = "spellout-ordinal" + ("-n" if ends_in_en else "" if before == "der" else "-r")
        day, month = (self._data.ordinal(int(part), rules) for part in date.group(1, 2))
        return _Edit(start, end, _joined([day, month, self._whole(date[3]) if date[3] else ""]))

    def _roman(self, clause: str) -> Iterator[_Edit]:
        """Read French's "Louis XIV" and "XXe siècle"."""
        for found in _FRENCH_ROMAN.finditer(clause) if self._language == "fr" else ():
            if ROMAN_NUMERAL.fullmatch(numeral := found[1] or found[2]):
                digits = from_roman(numeral)
                ordinal = found[3] and self._data.ordinal(int(digits), "spellout-ordinal-masculine")
                yield _Edit(*found.span(), ordinal or self._whole(digits))

    # Units.

    def _unit_before(self, clause: str, end: int, done: int) -> _Unit | None:
        """Find the currency of "$5" and "EUR 5", or the percent of Turkish's "%5"."""
        symbol = _SYMBOL_BEFORE.search(clause, max(done, end - _LOOK_BACK), end)
        if not (symbol and (name := self._data.unit_of(symbol[1]))):
            return None
        is_percent = name == PERCENT and symbol.end(1) == end
        return _Unit(name, *symbol.span(1)) if name.isupper() or is_percent else None

    def _unit_after(
        self, clause: str, position: int, numeral: Numeral, is_exact: bool, has_full_stop: bool
    ) -> _Unit | None:
        """A number that `is_exact`, by a sign or decimals, is likelier to have a unit."""
        if not (unit := self._symbol_at(clause, position)):
            return None
        symbol, rest = clause[unit.start : unit.end], clause[unit.end :]
        if rest.startswith("/"):
            below = self._symbol_at(clause, unit.end + 1)
            if below and not below.name.isupper():
                return unit._replace(end=below.end, per=below.name)
            word = _WORD.match(clause, unit.end + 1)
            if word and (period := self._data.period_of(word[0])):
                return unit._replace(end=word.end(), per=period)
        if re.match(r"\.(?:\s|$)", rest):  # of an abbreviation
            unit = unit._replace(end=unit.end + 1)
        if unit.name.isupper() and unit.start > position and rest[:1].isdigit():
            return None  # it is the next number's, as in "5 $20 notes"
        if len(symbol) > 1:
            return unit
        if symbol.isalpha() and re.match(r"['’]|-[A-ZÄÖÜ]" if symbol.isupper() else "['’]", rest):
            return None  # "5 l'an", "3 W-Fragen"
        if unit.start == position and symbol in self._data.scales:
            return None  # Britain's "5m people"
        is_a_word = unit.name == "duration-second" and self._language in _S_IS_A_WORD
        if is_exact and not (is_a_word and unit.start > position and rest):
            return unit
        if unit.name in _OFTEN_WORDS:
            return unit if symbol.islower() and unit.start > position and not rest else None
        if symbol == "°" and self._language in _DEGREE_MARKS_ORDINALS and rest:
            return None
        is_dotted = rest.startswith(".") or (has_full_stop and not rest)
        may_be_a_year = is_dotted or (len(numeral.whole) == 4 and not numeral.is_grouped)
        return None if may_be_a_year and self._data.is_also_a_year(symbol) else unit

    def _symbol_at(self, clause: str, position: int) -> _Unit | None:
        """Find the longest symbol here that is not the start of a word."""
        if not (ahead := _SYMBOL_AFTER.match(clause, position)):
            return None
        start = ahead.start(1)
        for end in range(ahead.end(), start, -1):
            last, following = clause[end - 1], clause[end : end + 1]
            if last in ". " or (last.isalnum() and _goes_on(following)):
                continue
            if name := self._data.unit_of(clause[start:end]):
                return _Unit(name, start, end)
        return None

    def _pattern(self, unit: _Unit, numeral: Numeral) -> str | None:
        places = numeral.places.rstrip("0") if self._data.says_fractions else numeral.places
        if len(numeral.whole + places) > _MOST_DIGITS // 2:
            numeral, places = Numeral("1000000"), ""
        pattern = self._data.pattern(unit.name, Decimal(f"{numeral.whole}.{places}"))
        return self._data.per(pattern, unit.per) if pattern and unit.per else pattern

    # Numbers.

    def _amount(self, numeral: Numeral, unit: _Unit | None) -> str | None:
        whole, places, is_grouped = numeral
        if places:
            return self._decimal(whole, places)
        if not unit:
            is_code = len(whole) > _LONGEST_AMOUNT and not (is_grouped or whole.endswith("000"))
            return self._digits(whole) if is_code else self._whole(whole)
        return self._before_noun(whole, gender_of(unit.name, self._language))

    def _decimal(self, whole: str, places: str) -> str | None:
        if self._data.says_fractions and (fraction := self._data.as_fraction(whole, places)):
            return fraction
        before, after = self._whole(whole), self._digits(places)
        if not (before and after):
            return None
        point = self._data.point
        return (
            before + (f" {point} " if point else self._own_point(self._data.decimal_mark)) + after
        )

    def _before_noun(self, digits: str, gender: str | None) -> str | None:
        if gender and len(digits) < _LONGEST_AMOUNT and digits[0] != "0" and digits[-1] in "12":
            return self._data.agreeing(int(digits), gender) or self._whole(digits)
        return self._whole(digits)

    def _whole(self, digits: str) -> str | None:
        if len(digits) > _MOST_DIGITS or (digits[0] == "0" and len(digits) > 1):
            return digits if len(digits) == 2 and self._largest >= 99 else self._digits(digits)
        if int(digits) <= self._largest:
            return digits
        return self._data.cardinal(int(digits)) or (self._digits(digits) if digits[1:] else None)

    def _digits(self, digits: str) -> str | None:
        return _joined([self._whole(digit) for digit in digits])

    def _runs(self, written: str) -> str | None:
        """Keep the marks of a date or a version, unless one may be taken to join two groups."""
        runs = re.findall("[0-9]+", written := ascii_digits(written))
        spoken = [self._whole(run) for run in runs]
        return written if spoken == runs and 3 not in map(len, runs[1:]) else _joined(spoken)


def _before(clause: str, position: int) -> str:
    return clause[max(position - _LOOK_BACK, 0) : position]


def _sign_before(clause: str, position: int) -> int | None:
    """Return where a minus starts. A hyphen that is joined to a word or a number is none."""
    sign = _SIGN.search(clause, max(position - 2, 0), position)
    return sign.start() if sign else None


def _goes_on(character: str) -> bool:
    """Is this still a part of the word before it? Korean joins its endings to a symbol."""
    is_in_word = bool(character) and unicodedata.category(character)[0] in "LMN"
    return is_in_word and not re.match(f"[{UNSPACED}{HANGUL}]", character)


def _joined(parts: list[str | None]) -> str | None:
    return None if None in parts else " ".join(filter(None, parts))
