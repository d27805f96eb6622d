"""What can be decided only once a whole sentence is known."""

from collections.abc import Sequence

from costs.phones import is_vowel
from voices.language.english import heteronyms
from voices.language.utterance import Word

# Words that change with whether a vowel follows.
_LINKED = {("the", True): ("DH", "IY0"), ("to", False): ("T", "AH0")}


def in_context(sentence: list[Word], written: Sequence[str] = ()) -> list[Word]:
    """Settle the pronunciations that depend on a word's neighbours."""
    ends = [i + 1 for i, word in enumerate(sentence) if word.punctuation]
    for start, end in zip([0, *ends], ends, strict=False):
        phrase = [word.text for word in sentence[start:end]]
        for i, word in enumerate(sentence[start:end], start):
            linked = i + 1 < end and _LINKED.get((word.text, is_vowel(sentence[i + 1].phones[0])))
            if not word.fixed and (phones := linked or heteronyms.pronounce(phrase, i - start)):
                sentence[i] = word._replace(phones=phones)
    return sentence
