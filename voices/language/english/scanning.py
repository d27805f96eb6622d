"""Text to tokens: pronounced words and punctuation, each with its place in the text."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from voices.language.documents.stray_markup import without_markup
from voices.language.english import lexicon
from voices.language.english.derivation import inflected, s_ending
from voices.language.english.tokens import WATCHED, rules_for, rules_naming
from voices.language.english.tokens.layout import unwrapped
from voices.language.english.tokens.rules import HEAD, Rule
from voices.language.english.tokens.words import say_letters
from voices.language.front_end import UserLexicon
from voices.language.text.cues import Cue
from voices.language.text.token import SENTENCE_ENDS, Token, Unspoken
from voices.language.utterance import PUNCTUATION, Pronunciation, Word

_BLANKS = re.compile(r"[^\S\n\f\u2029]*")
_PLAIN_WORD = re.compile(r" ?([A-Za-z][a-z]{1,30})(?=[,.;:!?]?(?:\s|$))")
_CLOSERS = re.compile(r"[\"'”’)]*")
_TWO_NUMBERS = re.compile(r"\d(?:[_\\]| [\"'“‘.]?)\d")  # with nothing between them that is said
# The comma of 50,000, at which no token may end. That of 12:30:45,123 is another kind.
_THOUSANDS_COMMA = re.compile(
    r"(?:(?<=[^\d.,]\d)|(?<=[^\d.,]\d\d)|(?<=[^\d.,]\d{3}))(?<!:\d\d:\d\d),\d{3}(?!\d)"
)
_OPEN_ENDED = ("ty", "hundred", "thousand", "illion")  # how numbers end that others can go on from
_FIRST_WORD = re.compile(r"\S{1,60}")
_NEXT_WORD = re.compile(r"[^\S\n\f\u2029]{1,9}\S{1,60}")
_WORD_END = re.compile(r"(?<=\S)(?![\w\u0300-\u036f]|['’]\w|[.,]\d)")
_S_ENDING = re.compile(r"(?:['’]|(?<=[A-Z]{2}))s$")  # Nguyen's, GIFs

#: What is said for a token, and where it ends in the text.
_Reading = tuple[list[Word | str], int]


def scan(
    text: str, user_lexicon: UserLexicon, position: int = 0, offset: int = 0
) -> Iterator[Token]:
    """Yield the tokens from `position` on. Their spans count from `offset` at the text's start."""
    text, source_map = without_markup(text, is_start=offset == 0)
    text = unwrapped(text.replace("\u00a0", " "))
    if source_map:
        position = source_map.position_of(position)
    while True:
        said: Sequence[Word | str]
        # Most words are plain ones between spaces, which need none of the rules.
        plain = None if user_lexicon else _PLAIN_WORD.match(text, position)
        if plain:
            start, end = plain.span(1)
            said, rules = _plain_word(plain[1])
            if rules and (reading := _by_rule(rules, text, start, user_lexicon)):
                said, end = reading
        elif (start := _after(_BLANKS, text, position)) < len(text):
            said, end = _read(text, start, user_lexicon)
        else:
            return
        first, last = source_map.source_span(start, end) if source_map else (start, end)
        span, written = (offset + first, offset + last), text[position:end]
        for item in said or [""]:
            yield Token(item, Cue(span, written))
            written = ""
        position = end


@lru_cache(maxsize=20_000)
def _plain_word(written: str) -> tuple[tuple[Word | str, ...], list[Rule]]:
    """Say a word that stands between spaces, and give the few rules that may read it otherwise."""
    rules = rules_naming(written) if written.lower() in WATCHED else []
    return tuple(pronounce(word, {}) for word in say_letters(written).split()), rules


def _read(text: str, start: int, user_lexicon: UserLexicon) -> _Reading:
    """Read the token that starts here: by the user's lexicon, or by the first rule that applies."""
    if user_lexicon and (entry := _users_entry(text, start, user_lexicon)):
        return entry
    rules = rules_for(text[start : _after(HEAD, text, start)])
    if reading := _by_rule(rules, text, start, user_lexicon):
        return reading
    end = _foreign_end(text, start)
    return ([Unspoken(text[start:end])], end) if end > start else ([], start + 1)


def _by_rule(
    rules: list[Rule], text: str, start: int, user_lexicon: UserLexicon
) -> _Reading | None:
    for rule in rules:
        match = rule.pattern.match(text, start)
        if not match or _THOUSANDS_COMMA.match(text, match.end()):
            continue
        if (expansion := rule.expansion(match)) is not None:
            words, end = expansion.split(), match.end()
            if words and words[0] in SENTENCE_ENDS:
                end = _after(_CLOSERS, text, end)
            elif words and _would_run_on(words[-1], text, end):
                words.append(",")
            return [pronounce(word, user_lexicon) for word in words], end
    return None


def _would_run_on(word: str, text: str, end: int) -> bool:
    """Would the next number sound like a part of this one, as in "in 2020 5 people came"?"""
    return word.endswith(_OPEN_ENDED) and bool(_TWO_NUMBERS.match(text, end - 1))


def pronounce(word: str, user_lexicon: Mapping[str, Pronunciation]) -> Word | str:
    """Give phones to a word from a rule. A capital is a letter's name, and punctuation stays."""

    def find(stem: str) -> Pronunciation | None:
        return lexicon.spell(stem.lower()) if stem.isupper() else user_lexicon.get(stem)

    if word in PUNCTUATION:
        return word
    phones = find(word)
    # The user's entry also serves its plural and other forms, unless CMUdict has such a word.
    if not phones and (word.endswith("'s") or (user_lexicon and not lexicon.look_up(word))):
        phones = inflected(word, find)
    if phones:
        return Word(word.lower(), phones, fixed=True)
    return Word(word, lexicon.pronunciations(word)[0])


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _users_entry(text: str, position: int, user_lexicon: UserLexicon) -> _Reading | None:
    """Return the longest entry, such as C++ or New York, that starts here and ends with a word."""
    reach = _after(_FIRST_WORD, text, position)
    for _ in range(user_lexicon.most_words - 1):
        reach = _after(_NEXT_WORD, text, reach)
    chunk = text[position:reach]
    for written in reversed([chunk[: end.start()] for end in _WORD_END.finditer(chunk)]):
        said = user_lexicon.said_for(written)
        if not said and (ending := _S_ENDING.search(written)):
            said = _with_s(user_lexicon.said_for(written[: ending.start()]), ending[0])
        if said:
            return said, position + len(written)
    return None


def _with_s(said: list[Word | str], ending: str) -> list[Word | str]:
    if not (said and isinstance(last := said[-1], Word)):
        return said
    phones = last.phones + s_ending(last.phones[-1])
    return [*said[:-1], Word(last.text + ending.replace("’", "'"), phones, fixed=True)]


def _foreign_end(text: str, position: int) -> int:
    """Return the end of the word of another script here. A quotation mark or an emoji is none."""
    end = position
    while end < len(text) and not text[end].isascii() and _has_meaning(text[end], end > position):
        end += 1
    return end


def _has_meaning(character: str, in_word: bool) -> bool:
    kind = unicodedata.category(character)
    return (
        kind[0] in "LN"
        or kind in ("Sm", "Sc")
        or character == "\ufffd"
        or (in_word and kind[0] == "M")
    )
