"""What the front end gives, and what a recording is labelled with: a list of words."""

from typing import NamedTuple

from costs.phones import PAUSE


class Word(NamedTuple):
    text: str  # lower case; empty for a pause
    phones: tuple[str, ...]  # ARPAbet with stress
    punctuation: str = ""  # what ends a phrase here: one of `PUNCTUATION`
    fixed: bool = False  # a letter's name or a user's entry: no other pronunciation will do


#: No break, a break inside a sentence, a statement, a question, an exclamation.
PUNCTUATION = ("", ",", ".", "?", "!")
PAUSE_WORD = Word("", (PAUSE,))


def with_pauses(words: list[Word]) -> list[Word]:
    """Put a pause before a sentence and after each of its phrases."""
    paused = [PAUSE_WORD]
    for word in words:
        paused += [word, PAUSE_WORD] if word.punctuation else [word]
    return paused


def phones_of(words: list[Word]) -> list[str]:
    return [phone for word in words for phone in word.phones]
