"""X-SAMPA, which writes the IPA in ASCII."""

import re

# Any other lower-case letter, and the dot between syllables, stands for itself.
_PAIRS = (
    "\" ˈ  % ˌ  : ː  :\\ ˑ  = \u0329  _= \u0329  ~ \u0303  ` ˞  _h ʰ  _j ʲ  ' ʲ  _w ʷ  _0 \u0325"
    "  _^ \u032f  _ \u0361  { æ  } ʉ  @ ə  @` ɚ  @\\ ɘ  1 ɨ  2 ø  3 ɜ  3` ɝ  4 ɾ  5 ɫ  6 ɐ  7 ɤ"
    "  8 ɵ  9 œ  & ɶ  ? ʔ  A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  I\\ ᵻ  J ɲ  K ɬ  L ʎ"
    "  M ɯ  N ŋ  O ɔ  P ʋ  Q ɒ  R ʁ  R\\ ʀ  S ʃ  T θ  U ʊ  U\\ ᵿ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ  g ɡ"
    "  h\\ ɦ  j\\ ʝ  r\\ ɹ  r\\` ɻ  s\\ ɕ  z\\ ʑ  s` ʂ  z` ʐ  t` ʈ  d` ɖ  n` ɳ  l` ɭ  r` ɽ"
)
_IPA = dict(pair.split(" ") for pair in _PAIRS.split("  "))
_SYMBOL = re.compile("|".join(map(re.escape, sorted(_IPA, key=len, reverse=True))))


def to_ipa(written: str) -> str:
    """Convert a pronunciation.

    >>> to_ipa('pI"kA:n')
    'pɪˈkɑːn'
    """
    return _SYMBOL.sub(lambda match: _IPA[match[0]], written)
