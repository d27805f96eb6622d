"""Pronunciations as users write them, in ARPAbet or IPA. A bad one raises `ValueError`."""

import re
import unicodedata

from costs.phones import PAUSE
from voices.language.english.letter_to_sound import with_main_stress
from voices.language.english.lexicon import Pronunciation
from voices.language.english.phones import PHONE_IDS, SCHWA, VOWELS
from voices.language.english.tables import any_of, table

_IPA = table(
    "p = P, b = B, t ɾ ʔ = T, d = D, k x = K, g ɡ = G, tʃ ʧ = CH, dʒ ʤ = JH, f = F, v = V, θ = TH,"
    " ð = DH, s = S, z = Z, ʃ = SH, ʒ = ZH, h ɦ = HH, m = M, n = N, ŋ = NG, l ɫ = L, r ɹ ɻ = R,"
    " w ʍ = W, j = Y, i = IY, ɪ ɨ ᵻ = IH, e eɪ ej = EY, ɛ = EH, æ = AE, a ɑ ɒ = AA, ɔ = AO,"
    " o oʊ əʊ = OW, ʊ = UH, u ʉ = UW, ʌ ɐ = AH, ə = AH, ɚ ɝ ɜ ɜr ɜɹ ə˞ ɜ˞ r̩ ɹ̩ = ER, aɪ ʌɪ = AY,"
    " aʊ = AW, ɔɪ oɪ = OY, l̩ = AH L, m̩ = AH M, n̩ = AH N"
)
_WITH_STRESS = {vowel: vowel + "0" for vowel in VOWELS} | {SCHWA: "AH0"}
_STRESSES = {"ˈ": "1", "'": "1", "ˌ": "2", ",": "2"}
_IGNORED = re.compile(r"[\s./\[\]ːˑ:ʰ‿\u0361\u035c\u032f\u0303\u032c\u031a]")  # length, ties
_SYMBOL = re.compile(rf"{any_of(_IPA)}|.")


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


def from_ipa(written: str) -> Pronunciation:
    """Read IPA. With no stress marks, the first vowel that is no schwa is stressed.

    >>> from_ipa("əbaʊt")
    ('AH0', 'B', 'AW1', 'T')
    """
    bare = _IGNORED.sub("", unicodedata.normalize("NFD", written))
    phones, stress = [], "0" if _STRESSES.keys() & set(bare) else "1"
    guessed = stress == "1"
    for symbol in _SYMBOL.findall(bare):
        if symbol in _STRESSES:
            stress = _STRESSES[symbol]
        elif symbol not in _IPA:
            raise ValueError(f"{symbol!r} is not an IPA symbol of English")
        elif (sounds := _IPA[symbol].split())[0] not in VOWELS:
            phones += sounds
        elif guessed and (symbol in ("ə", "ɚ") or sounds[1:]):
            phones += [sounds[0] + "0", *sounds[1:]]
        else:
            phones += [
                sounds[0] + ("2" if symbol == "ʌ" and stress == "0" else stress),
                *sounds[1:],
            ]
            stress = "0"
    return tuple(phones)
