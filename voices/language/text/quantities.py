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
from voices.language.text.clauses import Piece
from voices.language.text.cldr import PERCENT, data_for
from voices.language.text.full_stops import BEFORE_ORDINAL_IN_EN
from voices.language.text.numerals import Numeral, ascii_digits, numbers_in, parsed
from voices.language.text.scripts import HANGUL, HYPHENS, UNSPACED

_LETTER = rf"[^\W\d_{UNSPACED}]"  # one that would be part of the same word
_SIGN = re.compile(rf"(?:−\s?|(?<![^\W{UNSPACED}])(?<![%°)])[{HYPHENS}])$")
_RANGE_START = re.compile(rf"(?<![\d.,:−{HYPHENS}])(\d{{1,9}})(?:\s|[{UNSPACED}]{{1,3}})$")
_SYMBOL_BEFORE = re.compile(rf"(?<![^\W{UNSPACED}])({_LETTER}{{0,3}}[^\w\s{HYPHENS}−]?)\s?$")
_SYMBOL_AFTER = re.compile(
    rf"\s?((?:[°º] ?)?[^\s\d{UNSPACED}{HANGUL}][^\s{UNSPACED}{HANGUL}]{{0,11}})"
)
_NEXT_WORD = re.compile(r"\s([^\W\d]+)\.?")
_CLOCK = r"([01]?\d|2[0-4])[:.]([0-5]\d)(?![.,:]?\d)"
_TIME = re.compile(rf"{_CLOCK}(?:\s(Uhr|uur|Auer)\b)?")
_BEFORE_A_TIME = re.compile(r"(?i)\b(?:kl\.?|klo|kello|klokk(?:en|a)|klockan|ore|pukul)\s$")
_OFTEN_WORDS = ("duration-second", "electric-ampere")  # in one letter: "5 s mlékem", "5 A"
_DEGREE_MARKS_ORDINALS = ("it", "es", "pt")  # "1° piano"
_MOSTLY_FEMININE = ("duration-", "energy-kilo", "speed-mile")
_MASCULINE_MONEY = ("EUR", "USD", "CHF")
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
        found = self._edits(text[first:last], text.startswith(".", last))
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
        """Read "14:30 Uhr" and "kl. 14.30". Other times have a colon, which the front end reads."""
        before = _before(number.string, number.start())
        if not (time := _TIME.match(number.string, number.start())) or before.endswith(":"):
            return []
        hour, minute = str(int(time[1])), int(time[2])
        if time[3]:
            parts = [self._before_noun(hour), time[3], self._whole(str(minute)) if minute else ""]
        elif _BEFORE_A_TIME.search(before) and "." in time[0]:
            parts = [self._whole(hour), self._whole(ascii_digits(time[2]))]
        else:
            return []
        return [_Edit(*time.span(), _joined(parts))]

    def _number(self, number: re.Match[str], done: int, has_full_stop: bool) -> list[_Edit]:
        """Read a number with its sign and unit. What lies before `done` has been read."""
        clause, (start, end) = number.string, number.span()
        numeral = parsed(number[0], self._data.decimal_mark, self._data.group_marks)
        if ordinal := self._ordinal(number):
            return [ordinal]
        sign = _sign_before(clause, start)
        if unit := self._unit_before(clause, start if sign is None else sign, done):
            start = unit.start
            sign = _sign_before(clause, start) if sign is None else sign
        start = start if sign is None else min(start, sign)
        if not numeral or (sign is None and self._is_no_amount(clause, start, end)):
            return [_Edit(*number.span(), self._runs(number[0]))]

        scale = ""
        if unit and (word := _NEXT_WORD.match(clause, end)) and word[1] in self._data.scales:
            scale, end = word[0], word.end()  # as in "$5 million"
        is_exact = sign is not None or bool(numeral.places)
        unit = unit or self._unit_after(clause, end, numeral, is_exact, has_full_stop)
        pattern = self._pattern(unit, Numeral("1000000") if scale else numeral) if unit else None
        if not (amount := self._amount(numeral, unit if pattern and not scale else None)):
            return [_Edit(start, end, None)]
        if sign is not None and not _is_range(clause, sign, numeral):
            amount = (self._data.minus or "minus {0}").format(amount)
        if not unit:
            return [_Edit(start, end, amount)]
        pattern = pattern or "{0} " + clause[unit.start : unit.end]
        before, _, after = pattern.partition("{0}")
        if unit.start > end and after.strip():  # each stays a word of its own
            return [
                _Edit(start, end, f"{before} {amount}".strip()),
                _Edit(unit.start, unit.end, after),
            ]
        return [_Edit(start, max(end, unit.end), f"{before} {amount}{scale} {after}")]

    def _is_no_amount(self, clause: str, start: int, end: int) -> bool:
        """Is this a part of a name, a time, a fraction or a date: v1.2, 14:30, 1/2 or "3.4."?"""
        before = _before(clause, start)
        is_date = self._language == "de" and re.fullmatch(r"\d\d?\.\d\d?", clause[start:end])
        if is_date and BEFORE_ORDINAL_IN_EN.fullmatch("".join(before.split()[-1:])):
            return clause[end : end + 1] in ("", ".")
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
        if re.match(r"\.(?:\s|$)", rest):  # of an abbreviation
            unit = unit._replace(end=unit.end + 1)
        if unit.name.isupper() and unit.start > position and rest[:1].isdigit():
            return None  # it is the next number's, as in "5 $20 notes"
        if len(symbol) > 1 or is_exact:
            return unit
        if unit.name in _OFTEN_WORDS:
            return unit if symbol.islower() and unit.start > position and not rest else None
        if symbol == "°" and self._language in _DEGREE_MARKS_ORDINALS and rest:
            return None
        is_dotted = rest.startswith(".") or (has_full_stop and not rest)
        may_be_a_year = is_dotted or (len(numeral.whole) == 4 and not numeral.is_grouped)
        is_elided = symbol.isalpha() and rest.startswith(("'", "’"))  # "5 l'an"
        return None if is_elided or (may_be_a_year and self._data.is_also_a_year(symbol)) else unit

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
        is_masculine = not (unit.name.isupper() or unit.name.startswith(_MOSTLY_FEMININE))
        is_masculine = is_masculine or unit.name in _MASCULINE_MONEY
        return self._before_noun(whole) if is_masculine else self._whole(whole)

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

    def _before_noun(self, digits: str) -> str | None:
        is_inflected = len(digits) < _LONGEST_AMOUNT and digits[0] != "0" and digits[-1] in "12"
        return (is_inflected and self._data.masculine(int(digits))) or self._whole(digits)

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


def _is_range(clause: str, sign: int, numeral: Numeral) -> bool:
    """In "10 -15" and in "5度-10度", a hyphen leads from a number to a greater one."""
    lower = _RANGE_START.search(_before(clause, sign))
    return bool(clause[sign] != "−" and lower and int(lower[1]) < int(numeral.whole[:_MOST_DIGITS]))


def _goes_on(character: str) -> bool:
    """Is this still a part of the word before it? Korean joins its endings to a symbol."""
    is_in_word = bool(character) and unicodedata.category(character)[0] in "LMN"
    return is_in_word and not re.match(f"[{UNSPACED}{HANGUL}]", character)


def _joined(parts: list[str | None]) -> str | None:
    return None if None in parts else " ".join(filter(None, parts))
