"""A line of an English lexicon: a word or phrase, and then its ARPAbet phones."""

import re

from voices.language.english import lexicon
from voices.language.english.alphabets import from_arpabet
from voices.language.english.phones import PHONE_IDS
from voices.language.lexicon_file import Entry
from voices.language.utterance import Pronunciation, without_stress

_QUOTED = re.compile(r'"([^"]*[^"\s][^"]*)"[\s,;:=]+(.*)')
_WORD = re.compile(r'"?([^\s,;:="]+)"?[\s,;:=]+(.*)')
_GAP = re.compile(r"[\t,;:=]|\s\s")  # anything wider than the space between a phrase's words
_FOR_A_PHRASE = "after a phrase, put a tab or a comma before the phones"


def arpabet_entry(line: str) -> Entry:
    """Split a line where its phones start.

    That is not always plain: in "Vitamin D V AY1 ...", D could be a word or a phone. A line that
    leaves it in doubt raises `ValueError`.
    """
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
    """Is the first phone really a letter that ends a phrase, as in "Plan B P L AE1 N B IY1"?"""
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
