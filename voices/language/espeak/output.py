"""From what eSpeak NG prints to the phones of each written word."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain

from voices.language import ipa
from voices.language.utterance import Pronunciation, without_stress

_SWITCH = re.compile(r"\([\w-]+\)")  # to another language, as in (en)
# Where eSpeak has no IPA for a phone, it prints its own ASCII name. Digits are tones.
_ASCII = {"A": "ɑ", "E": "ɛ", "I": "ɪ", "O": "ɔ", "U": "ʊ", "V": "ʌ", "Y": "ʏ", "@": "ə", "Φ": "ɸ"}
_ASCII |= {"S": "ʃ", "Z": "ʒ", "N": "ŋ", "X": "χ", "T": "θ", "D": "ð", "?": "ʔ", ";": "ʲ"}
_ASCII |= {'"': "\u0308", ".": "˞", "`": "ʼ", "^": "ʲ", "#": "\u0325", "[": "\u032a"}
_TO_IPA = str.maketrans(_ASCII) | str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAMELESS = "ɵ\u033d"  # for "??", a phone with no name at all: a voice learns how it sounds
_SYLLABIC = "\u0329"


def spoken_words(printed: str) -> list[Pronunciation]:
    """Return eSpeak's words. It joins some written words, and makes several of a number."""
    return [phones for word in _SWITCH.sub("", printed).split() if (phones := _word(word))]


def share_out(spoken: list[Pronunciation], alone: Sequence[Pronunciation]) -> list[Pronunciation]:
    """Divide a clause's `spoken` phones among its written words.

    `alone` has each written word's phones when it is said by itself. The two are lined up as a
    diff would do it, and each spoken phone goes to the word that it lines up with.

    >>> share_out([("v", "d", "o1", "m")], [("v", "e1"), ("d", "o1", "m")])
    [('v',), ('d', 'o1', 'm')]
    """
    phones = list(chain(*spoken))
    owners = [number for number, word in enumerate(alone) for _ in word]
    if not owners:
        return [() for _ in alone]
    heard, expected = ([without_stress(p) for p in chain(*words)] for words in (spoken, alone))
    word_starts = {sum(map(len, spoken[:i])) for i in range(len(spoken))}
    shares: list[list[str]] = [[] for _ in alone]
    changes = SequenceMatcher(None, heard, expected, autojunk=False).get_opcodes()
    for _, start, end, other_start, other_end in changes:
        for i in range(start, end):
            place = other_start + (i - start) * (other_end - other_start) // (end - start)
            # Added phones, as in a liaison, go with the word before unless they start a word.
            if other_start == other_end and start not in word_starts:
                place -= 1
            shares[owners[min(max(place, 0), len(owners) - 1)]].append(phones[i])
    return [tuple(share) for share in shares]


@lru_cache(maxsize=20_000)
def _word(printed: str) -> Pronunciation:
    phones, stress = [], ""
    for symbol in printed.split("_"):
        stress = "1" if "ˈ" in symbol else "2" if "ˌ" in symbol else stress
        if name := ipa.only_symbols(symbol.replace("??", _NAMELESS).translate(_TO_IPA)):
            is_nucleus = ipa.is_vowel(name) or _SYLLABIC in name
            phones.append(name + (stress or "0") if is_nucleus else name)
            stress = "" if is_nucleus else stress
    return tuple(phones)
