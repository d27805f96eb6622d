"""Pronunciations as users write them: in ARPAbet, SAPI or IPA, and on a line of a lexicon.

A bad one raises `ValueError`.
"""

import re

from costs.phones import PAUSE
from voices.language import ipa
from voices.language.english import lexicon
from voices.language.english.phones import PHONE_IDS, SCHWA, VOWELS
from voices.language.english.tables import any_of, listed, table
from voices.language.lexicon_file import Entry
from voices.language.utterance import Pronunciation, with_main_stress, without_stress

# The sounds of other languages go to the nearest English ones.
_IPA = table(
    "p = P, b β = B, t ɾ ʔ ʈ = T, d ɖ = D, k x χ c q = K, ɡ ɣ = G, tʃ tɕ = CH, dʒ dʑ = JH,"
    " f ɸ = F, v ʋ = V, θ = TH, ð = DH, s = S, z = Z, ʃ ɕ ʂ = SH, ʒ ʑ ʐ = ZH, h ɦ ç = HH, m ɱ = M,"
    " n ɳ = N, ŋ = NG, ɲ = N Y, l ɫ ɭ ɬ = L, ʎ = L Y, r ɹ ɻ ʁ ʀ ˞ = R, w ʍ ɥ = W, j ʝ = Y,"
    " i = IY, ɪ ɨ ᵻ = IH, e eɪ ei ej ɛɪ = EY, ɛ = EH, æ = AE, a ɑ ɒ = AA, ɔ = AO,"
    " o oʊ ou ow əʊ = OW, ʊ ʏ ᵿ ɵ = UH, u ʉ y ɯ uw = UW, ʌ ɐ ɤ ə ɘ ᵊ = AH,"
    " ɚ ɝ ɜ ø œ ɜr ɜɹ ɝr ɝɹ ɚr ɚɹ ər əɹ ə˞ ɜ˞ r̩ ɹ̩ = ER, aɪ ai aj ɑɪ ʌɪ = AY, aʊ au aw ɑʊ æʊ = AW,"
    " ɔɪ ɔi ɔj oɪ oi oj = OY, l̩ ɫ̩ = AH L, m̩ = AH M, n̩ = AH N"
)
_WITH_STRESS = {vowel: vowel + "0" for vowel in VOWELS} | {SCHWA: "AH0"}
# With no stress mark, the main stress passes over these.
_WEAK = listed("ə ɚ ᵊ ər əɹ ə˞ ɚr ɚɹ")
# Length, ties and other fine detail. The mark of a syllabic consonant, U+0329, counts.
_IGNORED = re.compile(r"[\s/\[\]ːˑʰʱʲʷˠˤⁿˡʼ‿\u0300-\u0328\u032a-\u036f]")
_SYMBOL = re.compile(rf"{any_of(_IPA)}|.")
_QUOTED = re.compile(r'"([^"]*[^"\s][^"]*)"[\s,;:=]+(.*)')
_WORD = re.compile(r'"?([^\s,;:="]+)"?[\s,;:=]+(.*)')
_GAP = re.compile(r"[\t,;:=]|\s\s")  # anything wider than the space between a phrase's words
_FOR_A_PHRASE = "after a phrase, put a tab or a comma before the phones"


def from_arpabet(written: str) -> Pronunciation:
    """Read phones. With no stress digits at all, the first vowel is stressed.

    >>> from_arpabet("k ae t")
    ('K', 'AE1', 'T')
    """
    phones = re.findall(r'[^\s,;"/]+', written.upper())
    if unknown := [phone for phone in phones if phone not in PHONE_IDS or phone == PAUSE]:
        raise ValueError(f"{unknown[0]!r} is not an ARPAbet phone")
    phones = [_WITH_STRESS.get(phone, phone) for phone in phones]
    return tuple(phones) if any(c.isdigit() for c in written) else with_main_stress(phones)


def from_sapi(written: str) -> Pronunciation:
    """Read Microsoft's phones: ARPAbet in lower case, with a stress after its vowel or syllable.

    >>> from_sapi("h eh - l ow 1")
    ('HH', 'EH0', 'L', 'OW1')
    """
    phones: list[str] = []
    for symbol in re.findall(r"[12]|[^-\s12.&]+", written.upper()):
        vowels = [i for i, phone in enumerate(phones) if phone in VOWELS]
        if symbol in "12" and vowels:
            phones[vowels[-1]] = phones[vowels[-1]].replace(SCHWA, "AH") + symbol
        else:
            phones.append("HH" if symbol == "H" else symbol)
    return from_arpabet(" ".join(phones))


def from_ipa(written: str) -> Pronunciation:
    """Read IPA. With no stress marks, the first vowel that is no schwa is stressed.

    >>> from_ipa("əbaʊt")
    ('AH0', 'B', 'AW1', 'T')
    """
    bare = _IGNORED.sub("", ipa.normalised(written))
    if not re.search("[ˈˌ]", bare):
        for symbol in _SYMBOL.finditer(bare):
            if _IPA.get(symbol[0]) in VOWELS and symbol[0] not in _WEAK:
                bare = f"{bare[: symbol.start()]}ˈ{bare[symbol.start() :]}"
                break
    return ipa.read_with(_arpabet_of, bare)


def _arpabet_of(stretch: str) -> list[str]:
    phones = []
    for symbol in _SYMBOL.findall(stretch):
        if symbol not in _IPA:
            raise ValueError(f"{symbol!r} is not an IPA symbol of English")
        stress = "2" if symbol == "ʌ" else "0"  # AH0 would be a schwa
        phones += [phone + stress if phone in VOWELS else phone for phone in _IPA[symbol].split()]
    return phones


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
