"""A sentence's phones, written in the symbols that a neural teacher was trained on.

Piper's voices were trained on eSpeak NG's IPA, and Kokoro's on a respelling of it. The phones of
other languages are that IPA already. The English front end's are ARPAbet, and need a table.
"""

import re
import unicodedata
from collections.abc import Mapping

from voices.language import Language, Word
from voices.language.languages import ENGLISH
from voices.language.utterance import is_nucleus, without_stress

#: The symbols for each ARPAbet phone. A phone with its stress, or before R, may have its own.
Accent = Mapping[str, str]


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


AMERICAN: Accent = _pairs(
    "P=p B=b T=t D=d K=k G=ɡ CH=tʃ JH=dʒ F=f V=v TH=θ DH=ð S=s Z=z SH=ʃ ZH=ʒ HH=h M=m N=n NG=ŋ L=l"
    " R=ɹ W=w Y=j AA=ɑː AE=æ AH=ʌ AO=ɔː AW=aʊ AY=aɪ EH=ɛ ER=ɜː EY=eɪ IH=ɪ IY=iː OW=oʊ OY=ɔɪ UH=ʊ"
    " UW=uː AH0=ə IY0=i ER0=ɚ flap=ɾ"
)
#: Some American speakers were trained on eSpeak's British symbols. They get every R written out.
BRITISH_SYMBOLS: Accent = dict(AMERICAN) | _pairs(
    "AA=ɒ AE=a OW=əʊ ER=ɜːɹ ER0=əɹ flap=t AA-R=ɑː EH-R=eə IH-R=iə IY-R=iə UH-R=ʊə AH0-edge=ɐ"
)
_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}
_TONES = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹˩", "0123456789+")  # the last is Punjabi's
# eSpeak prints only the start of each Mandarin tone, and 3 as ɜ.
_AS_PRINTED = _pairs("⁵⁵=5 ³⁵=ɜ ²¹=2 ⁵¹=5 ⁰=1 ɤ=o- ɥ=y ˞=.")
# The dictionary stresses these, but a speaker does so only at the end of a phrase.
_WEAK_WORDS = frozenset(
    "a an the of to and in is was it for on with as at i you he she we they his her are be by but"
    " or from had has have been were will would can could shall me him us them my your its our"
    " their than if that".split()
)


def written(
    words: list[Word], language: Language, accent: Accent, respellings: Mapping[str, str] = {}
) -> str:
    """Return the symbols of a sentence. `respellings` replace the IPA of whole phones.

    >>> from voices.language import find_language, words_of
    >>> written(words_of("The water, Joe?"), find_language("en"), AMERICAN, {"oʊ": "O"})
    'ðə wˈɔːɾɚ, dʒˈO?'
    """
    is_english = language.request == ENGLISH
    parts = []
    for word in words:
        is_weak = is_english and word.text in _WEAK_WORDS and not (word.punctuation or word.fixed)
        symbols = _from_arpabet(word, accent, is_weak) if is_english else _from_ipa(word, language)
        marks = ("" if is_weak else _STRESS_MARKS.get(phone[-1], "") for phone in word.phones)
        marked = (m + respellings.get(s, s) for m, s in zip(marks, symbols, strict=True))
        parts.append("".join(marked) + word.punctuation)
    return " ".join(parts)


def known(symbols: str, vocabulary: Mapping[str, object]) -> str:
    """Keep what a model has numbers for. A symbol that it lacks may be a letter and a mark."""
    apart = (s if s in vocabulary else unicodedata.normalize("NFD", s) for s in symbols)
    return "".join(symbol for symbol in "".join(apart) if symbol in vocabulary)


def _from_ipa(word: Word, language: Language) -> list[str]:
    names = [without_stress(phone) for phone in word.phones]
    if language.base_code == "zh":
        names = [re.sub("|".join(_AS_PRINTED), lambda m: _AS_PRINTED[m[0]], n) for n in names]
    return [name.translate(_TONES) for name in names]


def _from_arpabet(word: Word, accent: Accent, is_weak: bool) -> list[str]:
    phones, symbols = [*word.phones, " ", " "], []  # a blank lies beyond each end
    for i, phone in enumerate(word.phones):
        before, after, name = phones[i - 1], phones[i + 1], without_stress(phone)
        choices = [phone, name]
        if after == "R" and not is_nucleus(phones[i + 2]):
            choices.insert(0, f"{name}-R")
        elif phone == "T" and re.search("[012R]$", before) and after.endswith("0"):
            choices.insert(0, "flap")  # as in "water"
        elif before == " " or (after == " " and not is_weak):
            choices.insert(0, f"{phone}-edge")  # in British symbols, "sofə" is "sofer"
        symbols.append(next(accent[choice] for choice in choices if choice in accent))
    return symbols
