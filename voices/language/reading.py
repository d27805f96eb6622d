"""Text to sentences of pronounced words."""

import logging
import re
from collections.abc import Iterator

from voices.language import lexicon
from voices.language.expansions import RULES
from voices.language.phones import is_vowel
from voices.language.utterance import Word

log = logging.getLogger("unisel")

#: A sentence is broken off after this many words, which keeps the search's memory flat.
LONGEST_SENTENCE = 60
# A full stop inside a token, as in example.com, is no break, and nor is a hyphen.
_BREAK = re.compile(r"[?!]+|\.\.\.+|\.(?![a-z\d])|\n[^\S\n]*\n|[,;:()\[\]…—–]|--+|(?<=\s)-(?=\s)")
# Words that change with whether a vowel follows.
_LINKED = {("the", True): ("DH", "IY0"), ("to", False): ("T", "AH0")}
_BLANKS = re.compile(r"[^\S\n]*")


def read(text: str) -> Iterator[list[Word]]:
    """Yield each sentence of `text`. The last word of every phrase has its punctuation.

    >>> [(word.text, word.punctuation) for word in next(read("Yes, 21!"))]
    [('yes', ','), ('twenty', ''), ('one', '!')]
    """
    sentence: list[Word] = []
    unspoken: dict[str, None] = {}
    for token in _tokens(text, unspoken):
        if isinstance(token, Word):
            sentence.append(token)
            if len(sentence) > LONGEST_SENTENCE:
                breaks = [i + 1 for i, word in enumerate(sentence[:-1]) if word.punctuation]
                cut = max(breaks, default=LONGEST_SENTENCE)
                yield _finish(sentence[:cut], ",")
                del sentence[:cut]
        elif sentence and token == ",":
            sentence[-1] = sentence[-1]._replace(punctuation=",")
        elif sentence:
            yield _finish(sentence, token)
            sentence = []
    if sentence:
        yield _finish(sentence, ".")
    if unspoken:
        more = f" and {len(unspoken) - 10} more" if len(unspoken) > 10 else ""
        log.warning("left out, as not English letters: %s%s", ", ".join([*unspoken][:10]), more)


def has_words(text: str) -> bool:
    return any(isinstance(token, Word) for token in _tokens(text, {}))


def _tokens(text: str, unspoken: dict[str, None]) -> Iterator[Word | str]:
    """Yield words and the punctuation between them; add other scripts' words to `unspoken`."""
    position = 0
    while position < len(text):
        for pattern, expand in RULES:
            if match := pattern.match(text, position):
                said = expand(match).split()
                yield from map(_pronounce, said)
                if not said:
                    unspoken[match[0][:30]] = None
                break
        else:
            if match := _BREAK.match(text, position):
                yield _punctuation(match[0])
        blanks = _BLANKS.match(text, match.end() if match else position + 1)
        position = blanks.end() if blanks else len(text)


def _punctuation(written: str) -> str:
    if written[0] in "?!":
        return "?" if "?" in written else "!"
    return "." if written == "." or written[0] == "\n" else ","


def _pronounce(word: str) -> Word:
    if word.isupper():
        return Word(word.lower(), lexicon.spell(word.lower()))
    return Word(word, lexicon.pronunciations(word)[0])


def _finish(sentence: list[Word], punctuation: str) -> list[Word]:
    sentence[-1] = sentence[-1]._replace(punctuation=punctuation)
    for i, word in enumerate(sentence[:-1]):
        linked = _LINKED.get((word.text, is_vowel(sentence[i + 1].phones[0])))
        if linked and not word.punctuation:
            sentence[i] = word._replace(phones=linked)
    return sentence
