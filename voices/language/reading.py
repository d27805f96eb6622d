"""Text to sentences of pronounced words."""

import logging
import re
import unicodedata
from collections.abc import Iterator

from voices.language import heteronyms, lexicon
from voices.language.phones import is_vowel
from voices.language.tokens import RULES
from voices.language.user_lexicon import UserLexicon, entry_name
from voices.language.utterance import PUNCTUATION, Word

log = logging.getLogger("unisel")

#: A sentence is broken off after this many words, which keeps the search's memory flat.
LONGEST_SENTENCE = 60
# Words that change with whether a vowel follows.
_LINKED = {("the", True): ("DH", "IY0"), ("to", False): ("T", "AH0")}
_BLANKS = re.compile(r"[^\S\n\f\u2029]*")
_CHUNK = re.compile(r"\S{1,60}")
_MOST_NAMED = 10  # words in a warning


def read(text: str, user_lexicon: UserLexicon | None = None) -> Iterator[list[Word]]:
    """Yield each sentence of `text`. The last word of every phrase has its punctuation.

    >>> [(word.text, word.punctuation) for word in next(read("Yes, 21!"))]
    [('yes', ','), ('twenty', ''), ('one', '!')]
    """
    return (sentence for sentence, _ in read_with_positions(text, user_lexicon))


def words_of(text: str, user_lexicon: UserLexicon | None = None) -> list[Word]:
    return [word for sentence in read(text, user_lexicon) for word in sentence]


def read_with_positions(
    text: str, user_lexicon: UserLexicon | None = None
) -> Iterator[tuple[list[Word], float]]:
    """Like `read`, giving with each sentence the share of the text that has been read."""
    sentence: list[Word] = []
    unspoken: list[str] = []
    for token, share in _tokens(text, user_lexicon or {}, unspoken):
        if isinstance(token, Word):
            sentence.append(token)
            if len(sentence) > LONGEST_SENTENCE:
                breaks = [i + 1 for i, word in enumerate(sentence[:-1]) if word.punctuation]
                cut = max(breaks, default=LONGEST_SENTENCE)
                yield _in_context(sentence[:cut], ","), share
                del sentence[:cut]
        elif sentence and token == ",":
            sentence[-1] = sentence[-1]._replace(punctuation=",")
        elif sentence:
            yield _in_context(sentence, token), share
            sentence = []
    if sentence:
        yield _in_context(sentence, "."), 1.0
    if unspoken:
        log.warning("cannot say, and so left out: %s", _listed(unspoken))


def why_unspeakable(text: str, user_lexicon: UserLexicon | None = None) -> str:
    """Return why `text` has nothing to say, or "" if it has something."""
    unspoken: list[str] = []
    if any(isinstance(token, Word) for token, _ in _tokens(text, user_lexicon or {}, unspoken)):
        return ""
    return "has no English words or numbers" + (f", only {_listed(unspoken)}" if unspoken else "")


def _tokens(
    text: str, user_lexicon: UserLexicon, unspoken: list[str]
) -> Iterator[tuple[Word | str, float]]:
    """Yield words and punctuation; add what has meaning but cannot be said to `unspoken`."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    position = 0
    while (position := _after_blanks(text, position)) < len(text):
        if user_lexicon and (written := _users_entry(text, position, user_lexicon)):
            said, position = [entry_name(written)], position + len(written)
        elif expanded := _expand(text, position):
            said, position = expanded
        else:
            position = _skip(text, position, unspoken)
            continue
        for word in said:
            token = word if word in PUNCTUATION else _pronounce(word, user_lexicon)
            yield token, position / len(text)


def _after_blanks(text: str, position: int) -> int:
    blanks = _BLANKS.match(text, position)
    return blanks.end() if blanks else position


def _users_entry(text: str, position: int, user_lexicon: UserLexicon) -> str:
    """Return the longest entry, such as C++ or k8s, that stands here and not inside a word."""
    chunk = match[0] if (match := _CHUNK.match(text, position)) else ""
    ends = [end.start() for end in re.finditer(r"(?![\w\u0300-\u036f]|['’]\w|[.,]\d)", chunk)]
    return next((chunk[:e] for e in reversed(ends) if entry_name(chunk[:e]) in user_lexicon), "")


def _expand(text: str, position: int) -> tuple[list[str], int] | None:
    for pattern, expansion in RULES:
        if (match := pattern.match(text, position)) and (said := expansion(match)) is not None:
            return said.split(), match.end()
    return None


def _skip(text: str, position: int, unspoken: list[str]) -> int:
    """Pass a quotation mark, an emoji or the like; or a word of another script, which is noted."""
    end = position
    while end < len(text) and not text[end].isascii() and _has_meaning(text[end], end > position):
        end += 1
    if end > position and len(unspoken) <= _MOST_NAMED and text[position:end][:30] not in unspoken:
        unspoken.append(text[position:end][:30])
    return max(end, position + 1)


def _has_meaning(character: str, in_word: bool) -> bool:
    kind = unicodedata.category(character)
    return (
        kind[0] in "LN"
        or kind in ("Sm", "Sc")
        or character == "\ufffd"
        or (in_word and kind[0] == "M")
    )


def _listed(unspoken: list[str]) -> str:
    return ", ".join(unspoken[:_MOST_NAMED]) + " and more" * (len(unspoken) > _MOST_NAMED)


def _pronounce(word: str, user_lexicon: UserLexicon) -> Word:
    def find(stem: str) -> lexicon.Pronunciation | None:
        return lexicon.spell(stem.lower()) if stem.isupper() else user_lexicon.get(stem)

    phones = find(word)
    # A form of the user's word follows it, unless CMUdict has that form as a word of its own.
    if not phones and (word.endswith("'s") or (user_lexicon and not lexicon.look_up(word))):
        phones = lexicon.inflected(word, find)
    if phones:
        return Word(word.lower(), phones, fixed=True)
    return Word(word, lexicon.pronunciations(word)[0])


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
