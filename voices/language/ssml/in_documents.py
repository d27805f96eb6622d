"""The readings that a document asks for. They do what SSML's <phoneme> and <sub> do."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from costs.common.errors import log
from voices.language.documents.document import Document, Reading
from voices.language.front_end import UserLexicon
from voices.language.languages import ENGLISH
from voices.language.ssml import readings
from voices.language.text.cues import Cue
from voices.language.text.token import SENTENCE_ENDS, Token
from voices.language.user_lexicon import read_lexicon
from voices.language.utterance import Word

_MOST_WARNINGS = 10
_VARIABLE = re.compile(r"\b([A-Za-z])\b")
_SIGN = re.compile(r"([^\w\s.,;%°'’-])")
_AFTER_A_NAME = re.compile(r"\b[A-Z]\w+ $")


def with_readings(tokens: Iterable[Token], text: str, lexicon: UserLexicon) -> Iterable[Token]:
    """Take the tokens of `text`. If it is a document with readings, put those in their places."""
    if isinstance(text, Document) and text.readings:
        return _Replacer(text, lexicon).replace(tokens)
    return tokens


def with_arriving_numerals(
    tokens: Iterable[Token], numerals: deque[tuple[Reading, str]], lexicon: UserLexicon
) -> Iterator[Token]:
    """Say the Roman numerals of headings as numbers. `numerals` fills as the text arrives."""
    replaced = None  # the last numeral, which may have been spelled as several words
    for token in tokens:
        start, end = token.cue.span
        while numerals and numerals[0][0].end <= start:
            numerals.popleft()
        if not (numerals and isinstance(token.said, Word)):
            yield token
            continue
        numeral, written = numerals[0]
        is_inside = numeral.start <= start and end <= numeral.end + 1  # with any full stop
        if not is_inside or lexicon.said_for(written):
            yield token
        elif numeral == replaced:
            yield token._replace(said="")
        else:
            replaced = numeral
            for at, said in enumerate(readings.as_usual(numeral.value, lexicon)):
                yield Token(said, token.cue._replace(written="") if at else token.cue)


class _Replacer:
    def __init__(self, text: Document, lexicon: UserLexicon) -> None:
        self._text, self._lexicon = text, lexicon
        self._warned: set[str] = set()

    def replace(self, tokens: Iterable[Token]) -> Iterator[Token]:
        waiting = deque(self._text.readings)
        held: list[Token] = []  # those that the first waiting reading touches
        for token in tokens:
            while waiting and waiting[0].end <= token.cue.span[0]:
                yield from self._finish(waiting, held)
            if waiting and waiting[0].start < token.cue.span[1]:
                held.append(token)
            else:
                yield token
        while waiting:
            yield from self._finish(waiting, held)

    def _finish(self, waiting: deque[Reading], held: list[Token]) -> Iterator[Token]:
        """Yield what is said for the first reading, in place of the tokens that were held."""
        reading, usual = waiting.popleft(), held.copy()
        held.clear()
        start = min([reading.start, *(token.cue.span[0] for token in usual)])
        end = max([reading.end, *(token.cue.span[1] for token in usual)])
        while waiting and waiting[0].start < end:  # one token has run into the next reading
            waiting.popleft()
        if (said := self._said(reading, usual, start, end)) is None:
            yield from usual
            return
        if usual and usual[-1].said in SENTENCE_ENDS:
            said.append(usual[-1].said)
        written = "".join(token.cue.written for token in usual)
        for item in said or [""]:
            yield Token(item, Cue((start, end), written))
            written = ""

    def _said(
        self, reading: Reading, usual: list[Token], start: int, end: int
    ) -> list[Word | str] | None:
        """Return what is said from `start` to `end`, or None if the usual reading stands."""
        own = self._text[reading.start : reading.end]
        before, after = self._text[start : reading.start], self._text[reading.end : end]
        if self._lexicon.said_for(own):  # the user has the last word
            return None
        if reading.kind == "formula" and self._lexicon.language.base_code != ENGLISH:
            said = self._sign_by_sign(own)
        elif reading.kind == "formula":
            if not reading.value:
                return None
            said = self._in_english(reading.value)
        elif reading.kind == "numeral":
            if re.search(r"\w", before + after) or self._is_read_after_name(reading, usual):
                return None
            said = self._as_usual(reading.value)
        else:
            given = {"ph": reading.value, "alphabet": reading.alphabet}
            try:
                said = readings.read("phoneme", given, own, self._lexicon)
            except ValueError as error:
                self._warn(f"in the ssml:ph of {own[:30]!r}, {error}; it is read as usual")
                return None
            if after in ("'s", "’s") and isinstance(said[0], Word):  # a lexicon knows this ending
                entry = read_lexicon({own: said[0].phones}, self._lexicon.language)
                return [*self._as_usual(before), *readings.as_usual(own + after, entry)]
        return [*self._as_usual(before), *said, *self._as_usual(after)]

    def _is_read_after_name(self, numeral: Reading, usual: list[Token]) -> bool:
        """Has the language made a number of it already, as in "Charles the second"?"""
        said = "".join(token.said.text for token in usual if isinstance(token.said, Word))
        is_spelled = said.strip(".") == self._text[numeral.start : numeral.end].lower()
        name = _AFTER_A_NAME.search(self._text, max(numeral.start - 40, 0), numeral.start)
        return bool(name) and int(numeral.value) < 40 and not is_spelled

    def _sign_by_sign(self, formula: str) -> list[Word | str]:
        said: list[Word | str] = []
        for piece in _SIGN.split(formula):
            said += self._sign(piece) if _SIGN.fullmatch(piece) else self._as_usual(piece)
        return said

    def _sign(self, sign: str) -> list[Word | str]:
        """Say a sign as the language reads it in a sum, or else by its name."""
        from voices.language.text.cldr import data_for  # slow to import

        language = self._lexicon.language
        # A slash is silent in text, and eSpeak often says a minus in English.
        usual = {"/": "÷", "−": (data_for(language.code).minus or "−").format("")}.get(sign, sign)
        for said in (self._as_usual(usual), language.say_as("characters", "", sign, self._lexicon)):
            if words := [item for item in said or () if isinstance(item, Word)]:
                return [*words]
        self._warn(f"left out a formula's {sign}, since {language.name} has no word for it")
        return [","]  # which keeps two numbers apart

    def _in_english(self, english: str) -> list[Word | str]:
        language = self._lexicon.language
        said: list[Word | str] = []
        for piece in _VARIABLE.split(english):  # "a" is no article here, and "m" no unit
            name = _VARIABLE.fullmatch(piece) and language.say_as(
                "characters", "", piece, self._lexicon
            )
            said += name or self._as_usual(piece)
        return said

    def _as_usual(self, text: str) -> list[Word | str]:
        return readings.as_usual(text, self._lexicon)

    def _warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(message)
            log.warning("%s", message)
