"""What the front end gives, and what a recording is labelled with: a list of words."""

from typing import NamedTuple

from costs.phones import PAUSE

#: A word's phones by name. A vowel's name ends in its stress: 1 for main, 2 for lesser, 0 for none.
Pronunciation = tuple[str, ...]


class Word(NamedTuple):
    text: str  # lower case; empty for a pause
    phones: Pronunciation
    punctuation: str = ""  # one of `PUNCTUATION`; any mark ends a phrase here, with a pause
    fixed: bool = False  # a letter's name or a user's entry: no other pronunciation will do
    rises: bool | None = None  # for a question's last word; with None, the language decides


#: No break, a break inside a sentence, a statement, a question, an exclamation.
PUNCTUATION = ("", ",", ".", "?", "!")
PAUSE_WORD = Word("", (PAUSE.name,))


def with_pauses(words: list[Word]) -> list[Word]:
    """Put a pause before a sentence and after each of its phrases."""
    paused = [PAUSE_WORD]
    for word in words:
        paused += [word, PAUSE_WORD] if word.punctuation else [word]
    return paused


def phones_of(words: list[Word]) -> list[str]:
    return [phone for word in words for phone in word.phones]


def is_nucleus(phone: str) -> bool:
    """Is this phone of a word the vowel of a syllable?"""
    return phone[-1] in "012"


def without_stress(phone: str) -> str:
    return phone.rstrip("012")


def with_main_stress(phones: list[str]) -> Pronunciation:
    """If no vowel has the main stress, give it to the first with a lesser one, or to the first."""
    vowels = [i for i, phone in enumerate(phones) if is_nucleus(phone)]
    if vowels and not any(phone.endswith("1") for phone in phones):
        strongest = max(vowels, key=lambda i: phones[i][-1])
        phones[strongest] = phones[strongest][:-1] + "1"
    return tuple(phones)
