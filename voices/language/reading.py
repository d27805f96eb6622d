"""Tokens to sentences of pronounced words."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from costs.errors import UniselError
from costs.phones import is_vowel
from voices.language import heteronyms
from voices.language.cues import Cue
from voices.language.scanning import SENTENCE_ENDS, Token, Unspoken, scan
from voices.language.user_lexicon import UserLexicon
from voices.language.utterance import Word

log = logging.getLogger("unisel")

#: A sentence is broken off after this many words, which keeps the search's memory flat.
LONGEST_SENTENCE = 60
# Words that change with whether a vowel follows.
_LINKED = {("the", True): ("DH", "IY0"), ("to", False): ("T", "AH0")}
_MOST_NAMED = 10  # words in a warning
_MOST_WRITTEN = 2000  # characters kept with one word


class Sentence(NamedTuple):
    words: list[Word]
    cues: list[Cue]  # one for each word


def read(text: str, user_lexicon: UserLexicon | None = None) -> Iterator[list[Word]]:
    """Yield each sentence of `text`. The last word of every phrase has its punctuation.

    >>> [(word.text, word.punctuation) for word in next(read("Yes, 21!"))]
    [('yes', ','), ('twenty', ''), ('one', '!')]
    """
    return (sentence.words for sentence in sentences(scan(text, user_lexicon or {})))


def words_of(text: str, user_lexicon: UserLexicon | None = None) -> list[Word]:
    return [word for sentence in read(text, user_lexicon) for word in sentence]


def sentences(tokens: Iterable[Token], *, required: bool = False) -> Iterator[Sentence]:
    """Yield each sentence as soon as its last token has come. If `required`, there must be one."""
    words: list[Word] = []
    cues: list[Cue] = []
    unspoken: list[str] = []
    written = ""
    for said, cue in tokens:
        written = (written + cue.written)[-_MOST_WRITTEN:]
        if isinstance(said, Word):
            words.append(said)
            cues.append(cue._replace(written=written))
            written, required = "", False
            if len(words) > LONGEST_SENTENCE:
                breaks = [i + 1 for i, word in enumerate(words[:-1]) if word.punctuation]
                cut = max(breaks, default=LONGEST_SENTENCE)
                yield Sentence(_in_context(words[:cut], ","), cues[:cut])
                del words[:cut], cues[:cut]
        elif isinstance(said, Unspoken):
            _note(said, unspoken)
        elif said and words:
            cues[-1] = cues[-1]._replace(written=(cues[-1].written + written)[:_MOST_WRITTEN])
            words[-1], written = words[-1]._replace(punctuation=said), ""
            if said in SENTENCE_ENDS:
                yield Sentence(_in_context(words, said), cues)
                words, cues = [], []
    if words:
        cues[-1] = cues[-1]._replace(written=cues[-1].written + written)
        yield Sentence(_in_context(words, "."), cues)
    if required:
        raise _nothing_to_say("the text", unspoken)
    if unspoken:
        log.warning("cannot say, and so left out: %s", _listed(unspoken))


def require_words(tokens: Iterable[Token], source: str = "the text") -> None:
    unspoken: list[str] = []
    for said, _ in tokens:
        if isinstance(said, Word):
            return
        if isinstance(said, Unspoken):
            _note(said, unspoken)
    raise _nothing_to_say(source, unspoken)


def _nothing_to_say(source: str, unspoken: list[str]) -> UniselError:
    only = f", only {_listed(unspoken)}" if unspoken else ""
    return UniselError(f"there is nothing to say: {source} has no English words or numbers{only}")


def _note(word: str, unspoken: list[str]) -> None:
    if len(unspoken) <= _MOST_NAMED and word[:30] not in unspoken:
        unspoken.append(word[:30])


def _listed(unspoken: list[str]) -> str:
    return ", ".join(unspoken[:_MOST_NAMED]) + " and more" * (len(unspoken) > _MOST_NAMED)


def _in_context(sentence: list[Word], punctuation: str) -> list[Word]:
    """End a sentence, and settle the pronunciations that depend on a word's neighbours."""
    sentence[-1] = sentence[-1]._replace(punctuation=punctuation)
    ends = [i + 1 for i, word in enumerate(sentence) if word.punctuation]
    for start, end in zip([0, *ends], ends, strict=False):
        phrase = [word.text for word in sentence[start:end]]
        for i, word in enumerate(sentence[start:end], start):
            linked = i + 1 < end and _LINKED.get((word.text, is_vowel(sentence[i + 1].phones[0])))
            if not word.fixed and (phones := linked or heteronyms.pronounce(phrase, i - start)):
                sentence[i] = word._replace(phones=phones)
    return sentence
