"""Sounds in ordinary letters, as newspapers and Wikipedia give them: ROY-lot, shih-VAWN.

Hyphens part the syllables, and capitals show the stress.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from voices.language.english import lexicon, word_classes
from voices.language.english.derivation import weakened
from voices.language.english.phones import ONSET_CLUSTERS, VOWELS
from voices.language.english.tables import any_of, listed, table
from voices.language.utterance import Pronunciation, is_nucleus, with_main_stress, without_stress

_VOWELS = table(
    "a = AE, ah aa = AA, o = AA, aw au = AO, ay ai ey ei = EY, e eh = EH, ee ea = IY, i ih = IH,"
    " y eye igh ie = AY, oh oa oe = OW, oo ue = UW, uu = UH, u uh ə = AH, ow ou = AW, oy oi = OY,"
    " ew yew = Y UW, ar ahr = AA R, arr = AE R, air err ehr = EH R, eer ear irr = IH R,"
    " or orr ohr = AO R, oor = UH R, ur urr er ir uhr ər = ER"
)
_CONSONANTS = table(
    "b = B, ch tch = CH, d = D, dh = DH, f ph = F, g gh = G, h = HH, j dg = JH, k c ck kh q = K,"
    " l = L, m = M, n = N, ng = NG, nk = NG K, p = P, qu = K W, r = R, s = S, sh = SH, t = T,"
    " th = TH, v = V, w wh = W, x = K S, z = Z, zh = ZH"
)
_SOUNDS = _VOWELS | _CONSONANTS
# Where a y starts a syllable or leads a vowel, it is a consonant; but not in "dye".
_LETTERS = re.compile(rf"(?P<glide>^y(?=.)|y(?=[aiouəy]|e.))|{any_of(_SOUNDS)}|.")
_LONG = {"a": "ay", "e": "ee", "i": "igh", "y": "igh", "o": "oh", "u": "ew"}  # before a silent e
_SILENT_E = re.compile(r"([aeiouy]+[hw]?)([^aeiouyə]+)e")
# No key has these, so a syllable with one is meant as an English word: "cue", "knee", "one".
_NOT_IN_A_KEY = re.compile(
    r"c(?!h)|[qx]|(?<!e)(?<!ey)e$|ai(?!r)|e[aiu]|ey(?!e)|o[aeiu]|[ai]u|ie|u[aei]|^kn|^wr|mb$|.gh|al[kl]"
)
_SYLLABLES = re.compile(r"[A-Z]{2,}|[A-Z]?[a-zə]+|[A-Z]")
_HYPHENS = "-‐‑–·"
_WRITTEN = table(
    "AA = ah, AE = a, AH = uh, AO = aw, AW = ow, AY = y, EH = eh, ER = ur, EY = ay, IH = ih,"
    " IY = ee, OW = oh, OY = oy, UH = uu, UW = oo, HH = h, JH = j"
)
_WRITTEN_BEFORE_R = table("AA = a, AE = ar, AO = o, EH = ai, IH IY = ee, UH = oo")
_SHORT = listed("AE1 EH1 IH1 AH1 UH1 AE2 EH2 IH2 AH2 UH2 AE0")  # English ends no syllable in these


def is_respelling(said: str) -> bool:
    """Tell a respelling from ordinary words, which may have capitals and hyphens too.

    >>> [is_respelling(said) for said in ("ROY-lot", "KEEV", "X-ray", "BBC", "well-known")]
    [True, True, False, False, False]
    """
    if said.islower() and said.isalpha():
        return _is_a_syllable(said) and not word_classes.classes(said)
    is_all_syllables = all(map(_is_a_syllable, _SYLLABLES.findall(said)))
    return any(
        _is_respelled(word)
        if not word.isupper() or not word.isalpha()
        else len(word) > 2 and is_all_syllables
        for word in said.split()
    )


def _is_respelled(word: str) -> bool:
    parts = _SYLLABLES.findall(word)
    if len(parts) < 2 or re.search(r"\d", word):
        return "ə" in word
    stressed = [part for part in parts if part.isupper()]
    is_all_syllables = all(map(_is_a_syllable, parts))
    if word.isalpha():  # shiVAWN, but not macOS or YouTube
        is_marked = any(len(part) > 1 for part in stressed)
        return is_marked and is_all_syllables and not lexicon.look_up(word.lower())
    if not any(hyphen in word for hyphen in _HYPHENS):
        return False
    if any(len(part) > 1 for part in stressed) and not word.isupper():
        return any(re.search("[AEIOUY]", part) for part in stressed) or "ə" in word
    return is_all_syllables and (word.isupper() or not all(map(_is_a_word, parts)))


def _is_a_word(part: str) -> bool:
    known = lexicon.look_up if part.istitle() else word_classes.classes
    return len(part) == 1 or bool(known(part.lower()))


def _is_a_syllable(part: str) -> bool:
    phones = _sounds(part.lower())
    vowels = [i for i, phone in enumerate(phones) if phone in VOWELS]
    if len(vowels) != 1:
        return False
    onset = tuple(phone for phone in phones[: vowels[0]] if phone not in ("W", "Y"))
    return len(onset) < 2 or onset in ONSET_CLUSTERS or onset[0] in ("SH", "T", "V", "Z")


def read(said: str, word: str = "") -> Pronunciation:
    """Read a respelling of `word`. Of several syllables in capitals, the last has the main stress.

    >>> " ".join(read("prə-NUN-see-AY-shən"))
    'P R AH0 N AH2 N S IY0 EY1 SH AH0 N'
    """
    if stray := re.search(rf"[^A-Za-zə\s'’{re.escape(_HYPHENS)}]", said):
        raise ValueError(
            f"a respelling has only letters and hyphens, as in ROY-lot, not {stray[0]!r}"
        )
    parts = _SYLLABLES.findall(re.sub("['’]", "", said))
    capitals = [i for i, part in enumerate(parts) if part.isupper()]
    if not capitals:  # the first syllable that is not a weak one
        capitals = [next((i for i, part in enumerate(parts) if not re.search("uh|ə", part)), 0)]
    phones: list[str] = []
    for i, part in enumerate(parts):
        stress = "1" if i == capitals[-1] else "2" if i in capitals else "0"
        sounds = _part(part, stress, word.lower(), is_last=i == len(parts) - 1)
        is_doubled = phones[-1:] == [*sounds[:1]] and not is_nucleus(sounds[0])  # as in HAN-nah
        is_doubled = is_doubled or (sounds[0] == "R" and "".join(phones[-1:]).startswith("ER"))
        phones += sounds[is_doubled:]
    return with_main_stress(phones)


def _part(part: str, stress: str, word: str, *, is_last: bool) -> Pronunciation:
    letters = part.lower()
    sounds = _sounds(letters)
    if not VOWELS.intersection(sounds) and part.isupper():  # the X of "EN-jin-X"
        return lexicon.spell(letters) if stress == "1" else weakened(lexicon.spell(letters))
    known = lexicon.look_up(letters)
    if known and (sum(map(VOWELS.__contains__, sounds)) > 1 or _is_meant_as_a_word(letters, word)):
        if sum(map(is_nucleus, known[0])) > 1:
            return known[0] if stress == "1" else weakened(known[0])
        sounds = [*map(without_stress, known[0])]
    elif re.fullmatch("[^aeiouy]*y?[aeiouy]", letters) and not letters.endswith("ye"):
        sounds[-1] = _open_vowel(letters, stress != "0", word, is_last=is_last) or sounds[-1]
    stresses = iter(stress)
    return tuple(sound + next(stresses, "0") if sound in VOWELS else sound for sound in sounds)


def _is_meant_as_a_word(letters: str, word: str) -> bool:
    if not word_classes.classes(letters):
        return False
    if "ow" in letters:  # SHOW-pan for Chopin, but MOW-ee for Maui
        return not re.search("a[ou]|ou", word)
    return bool(_NOT_IN_A_KEY.search(letters) or re.search("oo[dkt]", letters))


def _open_vowel(letters: str, is_stressed: bool, word: str, *, is_last: bool) -> str | None:
    """Say a single vowel letter that ends its syllable, if that changes its sound."""
    match letters[-1]:
        case "o":
            return "OW"
        case "a":
            return "AH" if not is_stressed else "AA" if is_last else None
        case "e":
            return None if is_stressed else "AH"
        case "i":
            return "AY" if letters == "i" and is_stressed else "IY" if is_last else None
        case "u":
            return "UW" if is_last else None
    return "IY" if is_last and not is_stressed and re.search("[^f]y$", word) else None


def _sounds(letters: str) -> list[str]:
    """Return a syllable's phones by the key, without stress."""
    letters = re.sub("c(?=[eiy])", "s", re.sub("d?ge$", "je", letters) if letters[2:] else letters)
    letters = re.sub("(?<=[^aeiouy])ye$", "y", letters)
    if (silent := _SILENT_E.search(letters)) and silent.end() == len(letters):
        vowel, ending = silent.groups()
        if len(ending) == 1 or ending == "th":
            vowel = {"ar": "ai", "ur": "yoo"}.get(vowel + ending) or _LONG.get(vowel, vowel)
        letters = letters[: silent.start()] + vowel + ending
    letters = re.sub("(?:(?<=[bdgmv]))s$", "z", letters)
    letters = re.sub("(?<=[cszdjlnrt])ew|(?<=[cszt]h)ew", "oo", letters)  # no y in "new" or "chew"
    sounds: list[str] = []
    for found in _LETTERS.finditer(letters):
        for sound in ("Y" if found["glide"] else _SOUNDS.get(found[0], "")).split():
            is_silent = sound == "HH" and sounds and sounds[-1] in VOWELS
            if not is_silent and (sound in VOWELS or sounds[-1:] != [sound]):
                sounds.append(sound)
    return sounds


def write(syllables: Iterable[Pronunciation]) -> str:
    """Respell a word. Lesser stresses are not shown.

    >>> write([("K", "AE1"), ("M", "AH0"), ("L", "AH0")])
    'KAM-uh-luh'
    """
    parts = [list(syllable) for syllable in syllables]
    for part, following in pairwise(parts):
        wants_an_end = part[-1] in _SHORT or (part[-1] == "AO1" and following[0] == "R")
        if wants_an_end and not is_nucleus(following[0]) and following[0] not in ("HH", "W", "Y"):
            part.append(following.pop(0))
    return "-".join(map(_written, parts))


def _written(syllable: list[str]) -> str:
    letters = ""
    for phone, following in zip(syllable, [*syllable[1:], ""], strict=True):
        name = without_stress(phone)
        spelled = _WRITTEN.get(name, name.lower())
        if following == "R" and name in _WRITTEN_BEFORE_R:
            spelled = _WRITTEN_BEFORE_R[name]
        elif following and (name in ("EH", "IH") or phone in ("AH1", "AH2")):
            spelled = spelled[0]
        elif name == "AY" and letters[-1:] in ("", "y"):
            spelled = "igh" if letters else "eye"
        elif phone == "ER0":
            spelled = "er"
        elif name == "S" and letters and not following and letters[-1] not in "ptkf":
            spelled = "ss"
        elif name == "NG" and following == "K":
            spelled = "n"
        letters += spelled
    return letters.upper() if any(phone.endswith("1") for phone in syllable) else letters
