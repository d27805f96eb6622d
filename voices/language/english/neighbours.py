"""What can be decided only once a whole sentence is known."""

import unicodedata
from collections.abc import Sequence

from voices.language.english import homographs
from voices.language.english import word_classes as wc
from voices.language.english.homographs import Item
from voices.language.english.phones import is_vowel
from voices.language.english.tables import listed, table
from voices.language.utterance import Word

# Words that change with whether a vowel follows.
_LINKED = {("the", True): ("DH", "IY0"), ("to", False): ("T", "AH0")}
_LINKING = frozenset(word for word, _ in _LINKED)
# Without their accents, these are other words.
_ACCENTED = table(
    "resume = R EH1 Z AH0 M EY2, resumes = R EH1 Z AH0 M EY2 Z, expose = EH2 K S P OW0 Z EY1,"
    " rose = R OW0 Z EY1, pate = P AA0 T EY1, sake = S AA1 K EY2, mate = M AA1 T EY2,"
    " lame = L AA0 M EY1, nestle = N EH1 S L IY0, pique = P IY0 K EY1, ole = OW0 L EY1,"
    " divorce = D IH0 V AO2 R S EY1, chine = SH IY0 N EY1, pele = P EH1 L EY2"
)
_LIKE_BE = listed("get gets got getting gotten become became grow grew grown")


def in_context(sentence: list[Word], written: Sequence[str]) -> list[Word]:
    """Settle the pronunciations that depend on neighbours, or on how each word was `written`."""
    ambiguous = homographs.homographs()
    items: list[Item] = []  # made only for a sentence with a homograph
    for i, word in enumerate(sentence):
        phones: Sequence[str] | None = None
        if word.fixed:
            continue
        if word.text in _LINKING and not word.punctuation and i + 1 < len(sentence):
            phones = _LINKED.get((word.text, is_vowel(sentence[i + 1].phones[0])))
        elif word.text in _ACCENTED and "é" in unicodedata.normalize("NFC", written[i].lower()):
            phones = _ACCENTED[word.text].split()
        elif word.text in ambiguous or word.text == "used":
            items = items or items_of(sentence, written)
            at = i + sum(bool(earlier.punctuation) for earlier in sentence[:i])
            phones = _used(items, at) if word.text == "used" else homographs.choose(items, at)
        if phones:
            sentence[i] = word._replace(phones=tuple(phones))
    return sentence


def items_of(sentence: Sequence[Word], written: Sequence[str]) -> list[Item]:
    """Return a sentence's words and the marks between them."""
    items: list[Item] = []
    for word, as_written in zip(sentence, written, strict=True):
        items.append(homographs.item(word.text, as_written, first=not items))
        if word.punctuation:
            items.append(Item(",", "mark"))
    return items[:-1] if sentence and sentence[-1].punctuation else items


def _used(items: Sequence[Item], at: int) -> Sequence[str]:
    """Tell "we used to go" and "I am used to it" from "it is used to cut"."""
    following = items[at + 1 : at + 3]
    earlier = [item for item in items[:at] if item.kind not in ("not", wc.ADVERB, "degree")]
    if not (following and following[0].text == "to" and earlier):
        habit = False
    elif earlier[-1].kind == "be" or earlier[-1].text in _LIKE_BE:
        habit = following[-1].text == "to" or wc.VERB not in following[-1].kind
    elif earlier[-1].kind in ("subject", "he", "you", "it", "there", "relative", "that"):
        habit = True
    else:  # "my dad used to sing", but "it is a tool used to cut"
        habit = not any(item.kind in ("be", "mark", "and", wc.VERB_WITH_S) for item in earlier[-5:])
    return ("Y", "UW1", "S", "T") if habit else ("Y", "UW1", "Z", "D")
