"""One of eSpeak NG's languages as a `Language`: from what it prints to each word's phones."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import chain

from voices.language import ipa
from voices.language.espeak.program import FatalLine, Program
from voices.language.front_end import SPELLING_KINDS, UserLexicon
from voices.language.phonemizer import Phonemizer
from voices.language.utterance import Pronunciation, Word, without_stress

_SWITCH = re.compile(r"\([\w-]+\)")  # to another language, as in (en)
# Where eSpeak has no IPA for a phone, it prints its own ASCII name. Digits are tones.
_ASCII = {"A": "ɑ", "E": "ɛ", "I": "ɪ", "O": "ɔ", "U": "ʊ", "V": "ʌ", "Y": "ʏ", "@": "ə", "Φ": "ɸ"}
_ASCII |= {"S": "ʃ", "Z": "ʒ", "N": "ŋ", "X": "χ", "T": "θ", "D": "ð", "?": "ʔ", ";": "ʲ"}
_ASCII |= {'"': "\u0308", ".": "˞", "`": "ʼ", "^": "ʲ", "#": "\u0325", "[": "\u032a"}
_TO_IPA = str.maketrans(_ASCII) | str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAMELESS = "ɵ\u033d"  # for "??", a phone with no name at all: a voice learns how it sounds
_SYLLABIC = "\u0329"


class ESpeak(Phonemizer):
    """Reads a clause at a time, since a word's sound may depend on its neighbours."""

    front_end = "espeak"

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._program = Program(code)
        self._sign_namer = Program(code, "--punct")  # started only if a sign is to be spelled
        self._spoken = lru_cache(maxsize=5000)(self._ask)

    @cached_property
    def version(self) -> str:
        return f"eSpeak NG {self._program.version()}"

    @cached_property
    def dotted_ordinals(self) -> bool:
        """Ask eSpeak whether a full stop changes how a number is said before another word."""
        return self._first_word("3. mm") != self._first_word("3 mm")

    def start(self) -> None:
        self._program.transcribe("")

    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        # Before a capital, eSpeak would take an abbreviation's full stop for a sentence's.
        line = [
            word.lower() if i and words[i - 1].endswith(".") and word.istitle() else word
            for i, word in enumerate(words)
        ]
        try:
            spoken = self._spoken(" ".join(line))
        except FatalLine:
            return [self._alone(word) for word in line]
        if len(spoken) == len(words) and all(word.isalpha() for word in words):
            return list(spoken)
        return share_out(spoken, [self._alone(word) for word in line])

    def say_as(
        self, kind: str, order: str, text: str, user_lexicon: UserLexicon
    ) -> list[Word | str] | None:
        if kind == "ordinal" and self.dotted_ordinals and text.rstrip(".").isdigit():
            number = text.rstrip(".")
            spoken = self._spoken(f"{number}. mm")[: -len(self._spoken("mm"))]
            return [Word(number, tuple(chain(*spoken)), fixed=True)] if spoken else None
        if kind in SPELLING_KINDS:
            names = ((sign, self._name_of(sign)) for sign in text if not sign.isspace())
            return [Word(sign.lower(), phones, fixed=True) for sign, phones in names if phones]
        return super().say_as(kind, order, text, user_lexicon)

    def _name_of(self, sign: str) -> Pronunciation:
        program = self._program if sign.isalnum() else self._sign_namer
        with suppress(FatalLine):
            return tuple(chain(*spoken_words(program.transcribe(sign))))
        return ()

    def _alone(self, word: str) -> Pronunciation:
        """A word that crashes eSpeak has no phones, and so is reported as one that is not said."""
        with suppress(FatalLine):
            return tuple(chain(*self._spoken(word)))
        return ()

    def _ask(self, line: str) -> list[Pronunciation]:
        return spoken_words(self._program.transcribe(line))

    def _first_word(self, line: str) -> list[str]:
        return [without_stress(phone) for word in self._spoken(line)[:1] for phone in word]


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
