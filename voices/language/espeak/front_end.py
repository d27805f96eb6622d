"""One of eSpeak NG's languages as a `Language`: from what it prints to each word's phones."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import chain

from costs.common.errors import UniselError, log
from voices.language import ipa
from voices.language.espeak import limits
from voices.language.espeak.program import MOST_BYTES, FatalLine, Program
from voices.language.front_end import SPELLING_KINDS, UserLexicon
from voices.language.phonemizer import Phonemizer
from voices.language.text.scripts import CYRILLIC, HAN
from voices.language.text.stress_marks import is_cyrillic
from voices.language.text.token import Token, Unspoken
from voices.language.utterance import Pronunciation, Word, is_nucleus, without_stress

_SWITCH = re.compile(r"\([\w-]+\)")  # to another language, as in (en)
# Where eSpeak has no IPA for a phone, it prints its own ASCII name. Digits are tones.
_ASCII = {"A": "ɑ", "E": "ɛ", "I": "ɪ", "O": "ɔ", "U": "ʊ", "V": "ʌ", "Y": "ʏ", "@": "ə", "Φ": "ɸ"}
_ASCII |= {"S": "ʃ", "Z": "ʒ", "N": "ŋ", "X": "χ", "T": "θ", "D": "ð", "?": "ʔ", ";": "ʲ"}
_ASCII |= {'"': "\u0308", ".": "˞", "`": "ʼ", "^": "ʲ", "#": "\u0325", "[": "\u032a"}
_TO_IPA = str.maketrans(_ASCII) | str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAMELESS = "ɵ\u033d"  # for "??", a phone with no name at all: a voice learns how it sounds
_SYLLABIC = "\u0329"
_HAN = re.compile(f"[{HAN}ヶゞヾ]+")
# eSpeak silently drops what is past some 900 phones of a line, or 100 of a word.
_MOST_PHONES = 500
_LONG_WORD = re.compile(r"\S{40}(?=\w)(?![ゃゅょャュョー])")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d) (?=\d)")  # it takes one blank, but not two, to join them
_HYPHEN_BEFORE_NUMBER = re.compile(r"(?<=\w)-(?=\d)")
# Ordinary spellings that it misreads.
_RESPELLINGS = {
    "as": {"\u09af\u09bc": "\u09df", "\u09a1\u09bc": "\u09dc", "\u09a2\u09bc": "\u09dd"},
    "be": {"ʼ": "'", f"(?<=[{CYRILLIC}])i": "\u0456"},
    "de": {r"\b[Pp]rof\.": "Professor"},
    "quc": {"ʼ": "'"},
    "si": {r"(?<=\d)\.(?=\d)": " දශම ", r"\b6\b": "හය", r"\b7\b": "හත"},  # or each is 201
    "vi": {r"\b(ki|mi|xen)(lô|li|ti)(?=\w)": r"\1 \2 "},
    "uk": {"ʼ": "'"},
}
_RUSSIAN_REDUCED = {"o": "ʌ", "ɑ": "a", "e": "i", "ɛ": "y"}  # its vowels when they lose the stress


class ESpeak(Phonemizer):
    """Reads a clause at a time, since a word's sound may depend on its neighbours."""

    front_end = "espeak"

    def __init__(self, code: str) -> None:
        super().__init__(code)
        voice = "yue" if self.base_code == "yue" else code  # to eSpeak, zh-HK is Mandarin
        self._program = Program(voice)
        self._sign_namer = Program(voice, "--punct")  # started only if a sign is to be spelled
        self._has_warned = False
        self._spoken = lru_cache(maxsize=5000)(self._ask)

    @cached_property
    def version(self) -> str:
        return f"eSpeak NG {self._program.version()}"

    @cached_property
    def dotted_ordinals(self) -> bool:
        """Ask eSpeak whether a full stop changes how a number is said before another word."""
        return self._first_word("3. mm") != self._first_word("3 mm")

    @cached_property
    def largest_number(self) -> int:
        largest = limits.LARGEST_NUMBERS.get(self.base_code, limits.USUAL_LARGEST_NUMBER)
        return largest if self._spoken("5") else -1

    def decimal_point(self, usual_mark: str) -> str:
        """Prefer a mark that eSpeak has a word for."""
        for mark in (usual_mark, ".", ","):
            if len(self._alone(f"2{mark}5")) > len(self._alone("2 5")) + 1:
                return mark
        return super().decimal_point(usual_mark)

    def start(self) -> None:
        if refusal := limits.refusal(self.code):
            raise UniselError(refusal)
        self._program.transcribe("")

    def scan(
        self, text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
    ) -> Iterator[Token]:
        # `start` refuses such a language, but a voice that was built in it earlier still speaks.
        if not self._has_warned and (cause := limits.UNREADABLE.get(self.base_code)):
            log.warning("the words will be wrong, since eSpeak NG cannot read %s", cause)
            self._has_warned = True
        refusal = limits.WITHOUT_HAN.get(self.base_code)
        for token in super().scan(text, user_lexicon, position, offset):
            if refusal and isinstance(token.said, Unspoken) and (han := _HAN.search(token.said)):
                raise UniselError(f"the text has {han[0][:10]}, but {refusal}")
            yield token

    def stressed(self, phones: Pronunciation, nucleus: int, letter: str) -> Pronunciation:
        """A Cyrillic vowel with no stress is reduced, so moving the stress changes two sounds."""
        if not is_cyrillic(letter) or phones[nucleus].endswith("1"):
            return super().stressed(phones, nucleus, letter)
        reduced = _RUSSIAN_REDUCED if self.base_code == "ru" else {}
        changed = [reduced.get(p[:-1], p[:-1]) + "0" if p.endswith("1") else p for p in phones]
        full = list(filter(is_nucleus, self._alone(letter.lower())))
        if len(full) == 1 and not (letter.lower() == "и" and phones[nucleus][0] == "y"):  # жи, ши
            changed[nucleus] = full[0]
        return super().stressed(tuple(changed), nucleus, letter)

    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        if _HAN.search("".join(words)) and any(map(self._has_unknown_han, words)):
            known = [word for word in words if not self._has_unknown_han(word)]
            said = iter(self.pronounce(known) if known else [])
            return [next(said) if word in known else () for word in words]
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
        if sign.isdecimal() and self.largest_number < 0:
            said = (token.said for token in self.scan(sign, UserLexicon(self)))
            return tuple(chain(*(word.phones for word in said if isinstance(word, Word))))
        if sign.isalnum():
            return self.pronounce([sign])[0]
        with suppress(FatalLine):
            return tuple(chain(*spoken_words(self._sign_namer.transcribe(sign))))
        return ()

    def _has_unknown_han(self, word: str) -> bool:
        """For a Chinese character that it has no reading of, eSpeak says "Chinese letter"."""
        characters = "".join(_HAN.findall(word))
        if self.base_code != "yue":
            return bool(characters)
        return any(len(self._alone(character)) > 4 for character in characters)  # one syllable

    def _alone(self, word: str) -> Pronunciation:
        """A word that crashes eSpeak has no phones, and so is reported as one that is not said."""
        with suppress(FatalLine):
            return tuple(chain(*self._spoken(word)))
        return ()

    def _ask(self, line: str) -> list[Pronunciation]:
        return self._in_parts(self._respelled(line))

    def _respelled(self, line: str) -> str:
        for pattern, replacement in _RESPELLINGS.get(self.base_code, {}).items():
            line = re.sub(pattern, replacement, line)
        if _HYPHEN_BEFORE_NUMBER.search(line) and self._takes_hyphen_for_minus:
            line = _HYPHEN_BEFORE_NUMBER.sub(" ", line)
        return _BETWEEN_NUMBERS.sub("  ", _LONG_WORD.sub(r"\g<0> ", line))

    @cached_property
    def _takes_hyphen_for_minus(self) -> bool:
        as_range = chain(*self._in_parts("5-7"))
        as_minus = chain(*self._in_parts("5"), *self._in_parts("-7"))
        return list(map(without_stress, as_range)) == list(map(without_stress, as_minus))

    def _in_parts(self, line: str) -> list[Pronunciation]:
        """Ask for a line or, if eSpeak may lose its end, for each half."""
        words = line.split(" ")
        size = len(unicodedata.normalize("NFD", line).encode(errors="ignore"))  # as it has Korean
        if len(words) == 1 or size <= MOST_BYTES:
            printed = self._program.transcribe(line)
            spoken = spoken_words(printed.replace("+", "˩") if self.base_code == "pa" else printed)
            if len(words) == 1 or sum(map(len, spoken)) < _MOST_PHONES:
                return spoken
        halves = words[: len(words) // 2], words[len(words) // 2 :]
        return [word for half in halves for word in self._in_parts(" ".join(half))]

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
