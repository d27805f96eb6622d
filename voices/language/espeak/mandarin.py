"""Mandarin. pypinyin reads the characters, and eSpeak NG gives only the sounds of each syllable.

eSpeak's own reading will not do. It prints tones 1 and 4 alike, and has one reading for most
characters, so that 银行 is "yin xing".
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from voices.language.espeak.front_end import ESpeak, spoken_words
from voices.language.espeak.program import Program
from voices.language.text.scripts import GREEK, HAN
from voices.language.utterance import Pronunciation, is_nucleus, without_stress

NEUTRAL = 5
#: Each tone's pitch from start to end, on Chao's scale of 1 to 5. It is a part of a vowel's name.
CONTOURS = {1: "⁵⁵", 2: "³⁵", 3: "²¹", 4: "⁵¹", NEUTRAL: "⁰"}
_PINYIN_VOICE = "cmn-latn-pinyin"
# With five tones each, eSpeak's vowels would be more phones than a voice may have.
_SIMPLER = {"o-": "ɤ", "onɡ": "o_ŋ", "yə": "y", "yu": "j_o", "yɛ": "ɥ_ɛ", "yæ": "ɥ_ɛ"}
_SIMPLER |= {vowel: f"j_{vowel[1:]}" for vowel in ("iɑ", "io", "iou")}
_SIMPLER |= {vowel: f"w_{vowel[1:]}" for vowel in ("ua", "uai", "uei", "uə")}
_HUMS = {"n": "en", "ng": "eng", "m": "mu", "hm": "hen", "hng": "heng", "ê": "ei"}  # such as 嗯

_TONE_MARKS = "\u0304\u0301\u030c\u0300"
_SYLLABLE = re.compile(
    rf"((?:[zcs]h|[b-df-hj-np-tw-z])?(?:[aeiouv][{_TONE_MARKS}]?){{1,3}}"
    r"(?:(?:ng|n|r)(?![aeiouv]))?)([1-5]?)'?"
)
_LATIN = "A-Za-zÀ-ɏ"
_STRETCH = re.compile(rf"([{HAN}]+)|([{_LATIN}](?:[{_LATIN}']|[1-5](?!\d))*)|(\S)")
_DIGITS = "零〇一二三四五六七八九"
_COUNTED = "个個只隻本位次天年岁歲件张張条條种種家名点點周台杯瓶块塊人"  # 2 is 两 before these
# pypinyin gives a character its commonest reading outside the words that it knows. Each
# pattern here ends in a character whose neighbours show that it has another.
_READINGS = [
    (re.compile(pattern), reading)
    for pattern, reading in [
        ("(?<![获獲取赢贏难難不])得(?=很|太|真|非常|特别|不错|不好|更|好|快|慢|多)", "de5"),
        (r"(.)\1地(?=.)", "de5"),
        ("(?<=[很太多最更真较較])[长長]", "chang2"),
        (r"(?<=([妈媽爸哥姐弟妹奶爷爺叔舅姑谢謝]))\1", ""),  # with no tone
    ]
]


class Syllable(NamedTuple):
    pinyin: str  # with v for ü
    tone: int
    character: str = ""


class Mandarin(ESpeak):
    """Latin words are English, unless they have pinyin's tone marks or the code asks for pinyin."""

    dotted_ordinals = False
    largest_number = 10**12 - 1

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._program = Program(_PINYIN_VOICE)
        self._english, self._sign_namer = Program("en"), Program("en", "--punct")
        self._sounds = cache(self._ask_for_syllable)

    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        parts = [list(self._parts(word)) for word in words]
        changed = iter(with_sandhi([p for p in chain(*parts) if isinstance(p, Syllable)]))
        pronounced = []
        for own in parts:
            said = [self._phones(next(changed)) if isinstance(p, Syllable) else p for p in own]
            pronounced.append(tuple(chain(*said)) if all(said) else ())
        return pronounced

    def _alone(self, word: str) -> Pronunciation:
        return self.pronounce([word])[0]

    def _parts(self, word: str) -> Iterator[Syllable | Pronunciation]:
        """Yield syllables, and the phones of what is not Chinese: none if it cannot be said."""
        reads_pinyin = "pinyin" in self.code
        for han, latin, other in _STRETCH.findall(_with_numerals(word, reads_pinyin)):
            if han:
                yield from (syllable or () for syllable in syllables_of(han))
            elif latin and (syllables := _from_pinyin(latin, reads_pinyin)):
                yield from syllables
            elif latin or re.match(f"[{GREEK}%&@°]", other) or _is_a_sign(other):
                if phones := tuple(chain(*spoken_words(self._english.transcribe(latin or other)))):
                    yield phones
            elif other.isalnum():
                yield ()

    def _phones(self, syllable: Syllable) -> Pronunciation:
        ending = CONTOURS[syllable.tone] + ("0" if syllable.tone == NEUTRAL else "1")
        sounds = self._sounds(_HUMS.get(syllable.pinyin, syllable.pinyin))
        return tuple(without_stress(s) + ending if is_nucleus(s) else s for s in sounds)

    def _ask_for_syllable(self, pinyin: str) -> Pronunciation:
        printed = self._program.transcribe(f"{pinyin}1")
        if "(" in printed:  # it has turned to English
            return ()
        symbols = re.sub(r"[ˈˌ\d\s]", "", printed).split("_")
        simpler = "_".join(_SIMPLER.get(symbol, symbol) for symbol in symbols)
        return tuple(chain(*spoken_words(re.sub(r"([jw])_\1", r"\1", simpler))))


def syllables_of(characters: str) -> list[Syllable | None]:
    """Read Chinese characters, with None for one that has no known reading."""
    from pypinyin import Style, lazy_pinyin  # takes a fifth of a second

    characters = re.sub("(.)々", r"\1\1", characters)
    # A character with no reading comes back as it is. The library's types leave this use out.
    readings = lazy_pinyin(characters, Style.TONE3, list, neutral_tone_with_five=True)
    for pattern, reading in _READINGS:
        for match in pattern.finditer(characters):
            last = match.end() - 1
            readings[last] = reading or f"{readings[last][:-1]}{NEUTRAL}"
    return [
        Syllable(reading[:-1], int(reading[-1]), character)
        if re.fullmatch("[a-zê]+[1-5]", reading)
        else None
        for reading, character in zip(readings, characters, strict=True)
    ]


def with_sandhi(syllables: list[Syllable]) -> list[Syllable]:
    """Change the tones that depend on the next: those of 一 and 不, and a third before a third.

    >>> [syllable.tone for syllable in with_sandhi(syllables_of("你好不是一天"))]
    [2, 3, 2, 4, 4, 1]
    """
    characters = "".join(syllable.character or " " for syllable in syllables)
    changed = list(syllables)
    for i, (own, following) in enumerate(pairwise(syllables)):
        tone = own.tone
        if tone == following.tone and (tone == 3 or (tone == 4 and own.character == "不")):
            tone = 2
        elif own.character == "一" and tone != NEUTRAL:
            tone = 1 if _is_just_one(characters, i) else 2 if following.tone >= 4 else 4
        changed[i] = own._replace(tone=tone)
    return changed


def _is_just_one(characters: str, i: int) -> bool:
    """一 keeps its tone as a digit, as an ordinal, in a date, and at the end of a word."""
    before, after = characters[i - 1 : i] or " ", characters[i + 1 : i + 3]
    if after[0] in "百千万萬亿億":
        return before in "十第"
    if before in f"{_DIGITS}十点點第初周期统統唯之单單万萬":
        return True
    return bool(re.match(f"[{_DIGITS}十月日号號]|[点點][{_DIGITS}]", after))


def _with_numerals(word: str, has_tone_digits: bool) -> str:
    """Write digits as characters. A year and a code are read digit by digit."""
    if not re.search("[0-9]", word):
        return word
    from voices.language.text.cldr import data_for  # slow to import

    def numeral(match: re.Match[str]) -> str:
        digits, before, after = match[0], word[: match.start()], word[match.end() :] or " "
        if has_tone_digits and len(digits) == 1 and re.search("[a-zü]$", before):
            return digits
        if digits == "2" and after[0] in _COUNTED and not before.endswith(("第", " ")):
            return "两"
        is_year = after[0] == "年" and re.fullmatch(r"(?!1000)[12]\d\d\d", digits)
        parts = digits if is_year or digits[0] == "0" or len(digits) > 12 else [digits]
        return "".join(data_for("zh").cardinal(int(part)) or "" for part in parts)

    word = re.sub(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?![\d:])", r"\1点\2分", word)
    word = word.replace("点00分", "点")
    return re.sub("[0-9]+", numeral, word)


def _from_pinyin(written: str, is_expected: bool) -> list[Syllable]:
    """Read "nǐhǎo" or "ni3hao3". Return nothing for a word that is not pinyin."""
    word = unicodedata.normalize("NFD", written.lower()).replace("u\u0308", "v")
    found = list(_SYLLABLE.finditer(word))
    if "".join(match[0] for match in found) != word or (word.isascii() and not is_expected):
        return []
    syllables = []
    for letters, digit in (match.groups() for match in found):
        marked = [tone for tone, mark in enumerate(_TONE_MARKS, start=1) if mark in letters]
        tone = int(digit) if digit else marked[0] if marked else NEUTRAL
        syllables.append(Syllable(re.sub("[^a-z]", "", letters), tone))
    return syllables


def _is_a_sign(character: str) -> bool:
    return character not in "~～|" and unicodedata.category(character) in ("Sm", "Sc")
