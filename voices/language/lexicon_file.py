"""The lines of a user's lexicon file: a word or phrase, and then its ARPAbet phones."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from costs.errors import UniselError
from costs.phones import PHONE_IDS, without_stress
from voices.columns import as_pairs
from voices.language.english import lexicon
from voices.language.english.alphabets import from_arpabet
from voices.language.english.lexicon import Pronunciation
from voices.text_files import read_unicode

_COMMENT = re.compile(r"(?:^|\s)(?:#|;;;).*")
_WORD_TITLE, _PHONES_TITLE = "(?:word|spelling)s?", "(?:phone|phoneme|pronunciation|arpabet)s?"
_HEADER = re.compile(rf"(?i)\W*{_WORD_TITLE}\W+{_PHONES_TITLE}\W*")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")  # as in read(2)
_QUOTED = re.compile(r'"([^"]*[^"\s][^"]*)"[\s,;:=]+(.*)')
_WORD = re.compile(r'"?([^\s,;:="]+)"?[\s,;:=]+(.*)')
_GAP = re.compile(r"[\t,;:=]|\s\s")  # anything wider than the space between a phrase's words
_FOR_A_PHRASE = "after a phrase, put a tab or a comma before the phones"


class Entry(NamedTuple):
    written: str
    phones: Pronunciation


def read_entries(path: Path) -> Iterator[Entry]:
    lines = as_pairs(read_unicode(path).split("\n"), _WORD_TITLE, _PHONES_TITLE)
    lines = [_COMMENT.sub("", line).strip().strip(",; \t") for line in lines]
    header = next((n for n, line in enumerate(lines, start=1) if _HEADER.fullmatch(line)), 0)
    for number, line in enumerate(lines, start=1):
        try:
            if line and not _HEADER.fullmatch(line):
                written, phones = _entry(line)
                yield Entry(_VARIANT.sub("", written), phones)
        except ValueError as error:
            if number > header:  # what stands above a header is a title
                raise UniselError(f"line {number} of {path}: {error}") from None


def _entry(line: str) -> Entry:
    """Find where the phones start. That is plain after one word, but D may be a word or a phone."""
    if quoted := _QUOTED.fullmatch(line):
        return Entry(quoted[1], _phones(quoted[2]))
    if not (word := _WORD.fullmatch(line)):
        return Entry(line, _phones(""))
    gap = _GAP.search(line)
    if not gap or len(words := line[: gap.start()].split()) == 1:
        entry = Entry(word[1], _phones(word[2]))
        if not gap and _hides_a_letter(entry):
            raise ValueError(f"{entry.phones[0]} may be a word or a phone: {_FOR_A_PHRASE}")
        return entry

    rest = line[gap.start() :].lstrip(",;:= \t")
    phrase = Entry(" ".join(words).strip('"'), _phones(rest))
    if not all(part.upper() in PHONE_IDS for part in words[1:]):
        return phrase
    if _GAP.search(rest) or words[-1][-1].isdigit():  # the gap is only one between two phones
        return Entry(word[1], _phones(word[2]))
    if gap[0] in "\t,;:=" or _ends_in_letter(phrase.phones, words[-1]):
        return phrase
    raise ValueError(f"{words[-1]} may be a word or a phone: {_FOR_A_PHRASE}")


def _phones(written: str) -> Pronunciation:
    try:
        phones = from_arpabet(written)
    except ValueError as error:
        raise ValueError(f"{error}, as in: cat K AE1 T ({_FOR_A_PHRASE})") from None
    if not phones:
        raise ValueError("it needs a word and its phones, as in: cat K AE1 T")
    return phones


def _hides_a_letter(entry: Entry) -> bool:
    """In "Plan B P L AE1 N B IY1", the word's own sound starts second, and the B is said last."""
    first, *others = entry.phones
    initial = entry.written[0].upper()
    starts_second = bool(others) and others[0][0] == initial != first[0]
    spelled = len(entry.written) <= 2  # as "uy" is, with Y UW1 W AY1
    return starts_second and not spelled and _ends_in_letter(tuple(others), first)


def _ends_in_letter(phones: Pronunciation, letter: str) -> bool:
    if len(letter) > 1:
        return False
    name = [without_stress(phone) for phone in lexicon.spell(letter.lower())]
    return [without_stress(phone) for phone in phones[-len(name) :]] == name
