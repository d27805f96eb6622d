"""Saying a name by the rules of the language that its spelling plainly comes from.

The letter-to-sound network learned from CMUdict, which gives most names an American reading. It
does well enough with Italian, German or French ones, but has seen few of those below.
"""

import re
from functools import cache
from typing import NamedTuple

from voices.language.english import letter_to_sound
from voices.language.english.phones import VOWELS
from voices.language.english.tables import any_of, table
from voices.language.utterance import Pronunciation, is_nucleus

# Most languages that are written in Latin letters give them these values.
_USUAL = table(
    "a = AA, e = EH, i = IY, o = OW, u = UW, ai = AY, ei = EY, b = B, ch = CH, d = D, f = F, g = G,"
    " h = HH, j = JH, k = K, l = L, m = M, n = N, p = P, r = R, s = S, sh = SH, t = T, v = V,"
    " w = W, y = Y, z = Z"
)
# One syllable of Chinese in pinyin, and one of Japanese.
_PINYIN = (
    "(?:[zcs]h|[bpmfdtnlgkhjrzcsyw]|[qx](?=[iu]))"
    "(?:[iu]?(?:ang|an|ao|ai|a)|i?ong|[ei]ng|[eiu]n|ei|ou|iu|ie|u[eio]|[eiou])"
)
_KANA = (
    "(?:(?:sh|ch|j|[kgnhbmr]y)[aiuo]|tsu|fu|[kgnmrb][aeiou]|[sz][aeuo]|[td][aeo]|h[aeio]|y[auo]|wa)"
    "(?:i|(?<=o)[eu]|n(?![aeiouy]))?"
)


class _Origin(NamedTuple):
    spelling: str  # a pattern for the whole word
    sign: str  # and one for a part of it that English names lack, or that the network misreads
    sounds: str  # where they are not the usual ones
    stressed: int  # which vowel, counted from the end


_ORIGINS = (
    _Origin(  # Chinese
        f"(?:{_PINYIN}){{1,3}}",
        "^x|^qi|zh|ng[xq]|[xq]i[ano]|iao|[iu]ang|iong",
        "x = SH, q = CH, zh = JH, c = T S, e = AH, ao = AW, ou = OW, ng = NG, ong = AO NG,"
        " in = IH N, ing = IH NG, ia = Y AA, iao = Y AW, ian = Y EH N, iang = Y AA NG, ie = Y EH,"
        " iong = Y AO NG, iu = Y OW, ua = W AA, uai = W AY, ue = W EH, ui = W EY, uo = W OW,"
        " zhi = JH ER",
        1,
    ),
    _Origin(  # Japanese
        f"[aiou]?(?:{_KANA}){{3,}}",
        "(?:sh[io]|tsu).*(?:e$|g[ei]|j)|(?:[aou]k|um|k[aou].|o)e$|[aiu]gi|ju|[kr]y[ou]",
        "ts = T S, ou = OW",
        2,
    ),
    _Origin(  # Serbian, Croatian and Bosnian
        "[^qwxy]{5,}",
        "(?:[oe]v|[aeiou][jk])ic$",
        "c = CH, j = Y, dj = JH, ic = IH CH",
        3,
    ),
)
# Greek and Latin names stress the syllable before these endings.
_CLASSICAL = table(
    "ides = IH0 D IY2 Z, ades = AH0 D IY2 Z, ocles = AH0 K L IY2 Z, icles = IH0 K L IY2 Z,"
    " crates = K R AH0 T IY2 Z, sthenes = S TH AH0 N IY2 Z, menes = M AH0 N IY2 Z,"
    " genes = JH AH0 N IY2 Z, phanes = F AH0 N IY2 Z, machus = M AH0 K AH0 S,"
    " lochus = L AH0 K AH0 S"
)
_SHORT = table("a = AE1, e = EH1, i y = IH1, o = AA1")


def by_origin(word: str) -> Pronunciation | None:
    """Say a word of a-z if its spelling shows where it is from.

    >>> " ".join(by_origin("xiaoling"))
    'SH Y AW2 L IH1 NG'
    """
    for origin in _ORIGINS:
        if re.search(origin.sign, word) and re.fullmatch(origin.spelling, word):
            return _read(word, origin)
    return _classical(word) or _respelled(word)


def _read(word: str, origin: _Origin) -> Pronunciation:
    sounds, letters = _key(origin)
    phones = [phone for found in letters.findall(word) for phone in sounds[found].split()]
    vowels = [i for i, phone in enumerate(phones) if phone in VOWELS]
    if word.endswith("e") and phones[-1] == "EH":  # English ends no word in that vowel
        phones[-1] = "EY"
    main = vowels[-1] if word.endswith("ai") else vowels[-origin.stressed :][0]
    for i in vowels:
        phones[i] += "1" if i == main else "2" if i == vowels[0] else "0"
    return tuple("AH0" if phone == "AA0" else phone for phone in phones)


@cache
def _key(origin: _Origin) -> tuple[dict[str, str], re.Pattern[str]]:
    sounds = _USUAL | table(origin.sounds)
    return sounds, re.compile(any_of(sounds))


def _classical(word: str) -> Pronunciation | None:
    for ending, sound in _CLASSICAL.items():
        if not (stem := re.fullmatch(rf"(.*?)([aeioy])([^aeiouy]*){ending}", word)):
            continue
        start, vowel, consonants = stem.groups()
        if len(start) < 2 or (not consonants and ending[0] == "i") or _is_a_plural(word):
            return None
        # A made-up word that English stresses in the same place gives the start's sounds.
        like = letter_to_sound.predict(f"{start}{vowel}{consonants or 't'}ity".replace("ch", "k"))
        vowels = [i for i, phone in enumerate(like) if is_nucleus(phone)]
        if len(vowels) < 3:
            return None
        head = [phone.replace("1", "2") for phone in like[: vowels[-3]]]
        opens = not consonants and ending[0] in "aeiou"
        stressed = {"i": "AY1", "e": "IY1"}.get(vowel) if opens else None
        middle = like[vowels[-3] + 1 : vowels[-2]] if consonants else ()
        return (*head, stressed or _SHORT[vowel], *middle, *sound.split())
    return None


def _is_a_plural(word: str) -> bool:
    """English plurals end so too: "peroxides", "biocides", "cannonades", "denticles"."""
    chemical = "(?:ox|chlor|char|cer|sul(?:f|ph)|am|pt|ot|os|an|hydr|[io]c|az|fluor|brom)ides$"
    return bool(re.search(f"{chemical}|[dnrs]ades$|[dst]icles$", word))


def _respelled(word: str) -> Pronunciation | None:
    """Spanish and Portuguese differ from the network's reading in a few consonants."""
    english = re.sub(r"(?<=[aei])nh(?=[oa]s?$)", "ny", word)
    english = re.sub(r"(?<=[a-z]{3})ill(?=os?$)", "iy", english)
    english = re.sub(r"(?<=[a-z]{2}[aeio])j(?=os?$)", "h", english)
    return letter_to_sound.predict(english) if english != word else None
