"""The International Phonetic Alphabet: each symbol's features, and reading what users write."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from costs.phones import Phone, difference
from voices.language.utterance import Pronunciation, is_nucleus, with_main_stress

# The IPA's chart. Each manner has its places, and each place has "voiceless/voiced" symbols.
_CONSONANTS = {
    "stop": "lips p/bɓ ridge t/dɗ curled ʈ/ɖ front c/ɟʄ velum k/ɡɠ uvula q/ɢʛ throat ʔʡʘǀǃǂǁ/",
    "fricative": "lips fɸ/vβ teeth θ/ð ridge s/z side ɬ/ɮ palate ʃɧ/ʒ curled ʂ/ʐ front çɕ/ʝʑ"
    " velum x/ɣ uvula χ/ʁ throat ħʜ/ʕʢ back ʍ/",
    "nasal": "lips /mɱ ridge /n curled /ɳ front /ɲ velum /ŋ uvula /ɴ",
    "aspirate": "none h/ɦ",
    "glide": "front /jɥ back /wɰ lips /ʋ",
    "liquid": "side /lɫɭʎʟɺ curled /ɹɻɽ ridge /rɾ uvula /ʀ lips /ʙⱱ",
}
_VOWELS = {
    "high": "front /iɪyʏ centre /ɨʉᵻᵿ back /ɯuʊ",
    "mid": "front /eɛøœ centre /əɘɵɜɞʌ back /ɤoɔ curled /ɚɝ",
    "low": "front /æɶ centre /aɐ back /ɑɒ",
}
_CHART = {
    symbol: (manner, place, bool(voiced))
    for manner, row in (_CONSONANTS | _VOWELS).items()
    for place, *cell in re.findall(r"(\w+) (\S*)/(\S*)", row)
    for voiced, symbols in enumerate(cell)
    for symbol in symbols
}
_RHOTICS, _ROUNDED = frozenset("rɾɹɻɽʀʁ"), frozenset("yʏʉuʊøœɵɞoɔɶɒ")
_SPELLINGS = {"g": "ɡ", ":": "ː", "'": "ˈ", "’": "ˈ", ",": "ˌ", "ε": "ɛ", "ǝ": "ə"}
_SPELLINGS |= {"ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʦ": "t͡s", "ʣ": "d͡z", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ"}
_TIES = "\u0361\u035c"
_NOT_SYLLABIC = "\u032f"
_MARKS = "ːˑʰʱʲʷˠˤʼⁿˡ˞˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹\u0300-\u035b\u035d-\u0360"
_SYMBOL = f"[{''.join(_CHART)}][{_MARKS}]*"
_TIED_SYMBOLS = re.compile(f"({_SYMBOL}(?:[{_TIES}]{_SYMBOL})*)|(.)")  # or else what is no IPA
_STRESS_OR_STRETCH = re.compile(r"[ˈˌ]|[^ˈˌ\s./\[\]‿|-]+")
_AFFRICATE = re.compile("[td][szʃʒɕʑʂʐ]|pf")
_TONE = re.compile("(?<=.)(?:[⁰¹²³⁴⁵⁶⁷⁸⁹]+|ɜ)$")
_STRESSES = {"ˈ": "1", "ˌ": "2"}


def normalised(written: str) -> str:
    """Put each mark after its letter, and replace what people type for a symbol."""
    apart = unicodedata.normalize("NFD", written).replace("c\u0327", "ç")
    return apart.translate(str.maketrans(_SPELLINGS))


@lru_cache(maxsize=4096)
def describe(name: str) -> Phone:
    """Find a phone's features. A diphthong has those of its first vowel.

    >>> phone = describe("tʃ")
    >>> phone.manner, phone.place, phone.voiced
    ('affricate', 'palate', False)
    """
    written = normalised(name)
    if not (letters := "".join(filter(_CHART.__contains__, written))):
        raise ValueError(f"{name!r} is not an IPA symbol")
    vowels = [letter for letter in letters if _CHART[letter][0] in _VOWELS]
    manner, place, voiced = _CHART[(vowels or letters)[0]]
    if manner == "stop" and _CHART[letters[-1]][0] == "fricative":
        manner, place = "affricate", _CHART[letters[-1]][1]
    if "ʲ" in written and not vowels:  # palatalised: that colours its neighbours most
        place = "front"
    return Phone(name, manner, place, voiced and "\u0325" not in written, letters)


def distance(one: Phone, other: Phone) -> float:
    """Refine `difference`, to find which phone could best stand in for another."""
    (one, own_tone), (other, other_tone) = _without_tone(one), _without_tone(other)
    first, second = one.ipa[:1], other.ipa[:1]
    rough = difference(one, other)
    if first in _RHOTICS and second in _RHOTICS:  # made in many ways, but heard as one sound
        rough = min(rough, 0.2)
    details = (
        first != second,
        (first in _ROUNDED) != (second in _ROUNDED),
        len(one.ipa) != len(other.ipa),
        ("ː" in one) != ("ː" in other),
    )
    if own_tone and other_tone:  # among equals, take the tone that starts at the nearest pitch
        rough += 0.002 * abs(int(own_tone[0]) - int(other_tone[0])) + 0.001 * (
            own_tone != other_tone
        )
    return rough + 0.02 * sum(details)


def _without_tone(phone: Phone) -> tuple[Phone, str]:
    """Part a phone from the raised digits of its tone. eSpeak NG prints tone 3 as ɜ."""
    if not (tone := _TONE.search(phone.name)):
        return phone, ""
    letters = phone.ipa.removesuffix("ɜ") if tone[0] == "ɜ" else phone.ipa
    bare = Phone(phone.name[: tone.start()], phone.manner, phone.place, phone.voiced, letters)
    return bare, unicodedata.normalize("NFKC", tone[0].replace("ɜ", "³"))


def only_symbols(written: str) -> str:
    """Return the IPA's letters in `written`, each with its marks, and nothing else."""
    return "".join(re.findall(_SYMBOL, normalised(written))).replace(_NOT_SYLLABIC, "")


def one_phone(label: str) -> str:
    """Return a label's IPA without stress, or nothing if it is not that of a single phone."""
    symbols = re.findall(_SYMBOL, bare := re.sub(f"[ˈˌ{_TIES}]", "", normalised(label)))
    if not symbols or "".join(symbols) != bare:
        return ""
    first, *others = symbols
    is_tied = any(tie in label for tie in _TIES)
    glides = others != [first] and all(
        describe(s).broad_class == "vowel" or s[0] in "jw" for s in others
    )
    is_diphthong = glides and is_vowel(first)
    return bare if not others or is_tied or is_diphthong or _are_one(first, others[0]) else ""


def is_vowel(name: str) -> bool:
    return describe(name).broad_class == "vowel"


def read(written: str) -> Pronunciation:
    """Read a word. With no stress marks, the first vowel is stressed.

    Blanks between all the phones, or else ties, say which symbols are one phone. Without either,
    the usual affricates are one, and so is a vowel with a high vowel after it.

    >>> read("tsaʊn"), read("t a 'i s")
    (('ts', 'aʊ1', 'n'), ('t', 'a0', 'i1', 's'))
    """
    phones = read_with(_phones_in, normalised(written))
    return phones if any(phone.endswith("2") for phone in phones) else with_main_stress([*phones])


def read_with(phones_in: Callable[[str], list[str]], written: str) -> Pronunciation:
    """Read `normalised` IPA into any language's phones, moving each stress mark to its vowel.

    `phones_in` gets each stretch of symbols that no blank, stress mark or syllable break parts.
    It returns their phones, with a digit on each vowel for its stress if no mark says otherwise.
    """
    phones, stress = [], ""
    for stretch in _STRESS_OR_STRETCH.findall(written):
        if stretch in _STRESSES:
            stress = _STRESSES[stretch]
            continue
        for phone in phones_in(stretch):
            if stress and is_nucleus(phone):
                phone, stress = phone[:-1] + stress, ""
            phones.append(phone)
    return tuple(phones)


def _phones_in(stretch: str) -> list[str]:
    names: list[str] = []
    for symbol, unknown in _TIED_SYMBOLS.findall(stretch):
        if unknown:
            raise ValueError(f"{unknown!r} is not an IPA symbol")
        name = re.sub(f"[{_TIES}{_NOT_SYLLABIC}]", "", symbol)
        if names and _are_one(names[-1], symbol):
            names[-1] += name
        else:
            names.append(name)
    return [name + "0" if is_vowel(name) else name for name in names]


def _are_one(first: str, second: str) -> bool:
    """Do two symbols with no tie make a diphthong or an affricate?"""
    if is_vowel(first) and is_vowel(second):
        return _NOT_SYLLABIC in second or (len(first) == 1 and second in "ɪʊʏ")
    return bool(_AFFRICATE.fullmatch(first + second[0]))
