"""The elements that say how their text is read: <say-as>, <sub>, <phoneme> and <w>."""

import re

from voices.language.front_end import UserLexicon
from voices.language.utterance import Word

#: The attribute that each element must have.
NEEDED = {"say-as": "interpret-as", "sub": "alias", "phoneme": "ph"}
_CENSORED = ("expletive", "bleep")
_READ_AS_USUAL = ("currency", "measure", "name", "interjection", "net", "url", "email")
_OTHER_NAMES = dict.fromkeys(["number_digit", "character", "alphanumeric"], "characters")
_OTHER_NAMES |= {"phone": "telephone"}
_LONGEST_PRONUNCIATION = 200  # phones
# X-SAMPA writes the IPA in ASCII. Any other lower-case letter, and the dot, stands for itself.
_PAIRS = (
    "\" ˈ  % ˌ  : ː  :\\ ˑ  = \u0329  _= \u0329  ~ \u0303  ` ˞  _h ʰ  _j ʲ  ' ʲ  _w ʷ  _0 \u0325"
    "  _^ \u032f  _ \u0361  { æ  } ʉ  @ ə  @` ɚ  @\\ ɘ  1 ɨ  2 ø  3 ɜ  3` ɝ  4 ɾ  5 ɫ  6 ɐ  7 ɤ"
    "  8 ɵ  9 œ  & ɶ  ? ʔ  A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  I\\ ᵻ  J ɲ  K ɬ  L ʎ"
    "  M ɯ  N ŋ  O ɔ  P ʋ  Q ɒ  R ʁ  R\\ ʀ  S ʃ  T θ  U ʊ  U\\ ᵿ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ  g ɡ"
    "  h\\ ɦ  j\\ ʝ  r\\ ɹ  r\\` ɻ  s\\ ɕ  z\\ ʑ  s` ʂ  z` ʐ  t` ʈ  d` ɖ  n` ɳ  l` ɭ  r` ɽ"
)
_IPA = dict(pair.split(" ") for pair in _PAIRS.split("  "))
_SYMBOL = re.compile("|".join(map(re.escape, sorted(_IPA, key=len, reverse=True))))


def is_read_specially(name: str, given: dict[str, str]) -> bool:
    return name in NEEDED or (name in ("w", "token") and "role" in given)


def kind_of(given: dict[str, str]) -> str:
    """Return what a <say-as> takes its text for. VoiceXML's kinds have a prefix."""
    kind = given.get("interpret-as", "").strip().lower().removeprefix("vxml:")
    order = given.get("format", "").strip().lower()
    if kind == "number" and order in ("digits", "ordinal", "telephone"):
        return order
    return _OTHER_NAMES.get(kind, kind)


def shown(given: dict[str, str], text: str) -> str:
    """Return an element's text for subtitles."""
    return "*" * len(text.strip()) if kind_of(given) in _CENSORED else text


def read(name: str, given: dict[str, str], text: str, lexicon: UserLexicon) -> list[Word | str]:
    """Return what is said for an element's `text`. If it cannot be read so, raise `ValueError`."""
    text, kind = " ".join(text.split()), kind_of(given)
    if name == "phoneme":
        return [_phoneme(given, text, lexicon)]
    if name == "sub":
        return as_usual(given["alias"], lexicon)
    if kind in _CENSORED:
        return as_usual("beep", lexicon)
    if kind in _READ_AS_USUAL:
        return as_usual(text, lexicon)
    order = given.get("format", "")
    if name != "say-as":
        kind, order = "role", given["role"].rpartition(":")[2]
    said = lexicon.language.say_as(kind, order.strip().lower(), text, lexicon)
    if said is None:
        wanted = order if kind == "role" else kind
        raise ValueError(f"cannot say {text[:30]!r} as {wanted[:30]!r}")
    return said[:-1] if said[-1:] == ["."] else said


def as_usual(text: str, lexicon: UserLexicon) -> list[Word | str]:
    said = [token.said for token in lexicon.language.scan(" ".join(text.split()), lexicon)]
    abbreviated = said[-1:] == ["."]  # the full stop of "p.m." need end nothing
    return said[:-1] if abbreviated else said


def _phoneme(given: dict[str, str], text: str, lexicon: UserLexicon) -> Word:
    written, alphabet = given["ph"], given.get("alphabet", "ipa").strip().lower()
    if alphabet in ("x-sampa", "xsampa", "sampa"):
        written, alphabet = _from_sampa(written), "ipa"
    phones = lexicon.language.phones_from(written, alphabet)
    if not 0 < len(phones) <= _LONGEST_PRONUNCIATION:
        raise ValueError(f"ph must have from 1 to {_LONGEST_PRONUNCIATION} phones")
    return Word(text.lower() or given["ph"], phones, fixed=True)


def _from_sampa(written: str) -> str:
    """Convert X-SAMPA to the IPA.

    >>> _from_sampa('pI"kA:n')
    'pɪˈkɑːn'
    """
    return _SYMBOL.sub(lambda match: _IPA[match[0]], written)
