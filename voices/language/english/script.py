"""English sentences to record: written ones, and generated ones with numbers and letters."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

from voices.language import words_of
from voices.language.english import lexicon
from voices.language.english.phones import PHONE_IDS
from voices.language.utterance import phones_of, with_pauses

#: Model-written for this project, around the commonest words of English.
SENTENCES = Path(__file__).parents[2] / "data" / "sentences.txt"
_NUMBER_FRAMES = (
    "It comes to ${small}.{cents}.",
    "We counted {large} of them.",
    "Is it {small} or {cents}?",
    "That was in {year}, on the {day}th.",
    "The train leaves at {hour}:{minute} {half}.",
    "Dial {digits}.",
    "About {small}.{hour}% agreed.",
    "{teen}, {cents}, {teen} million.",
)
_SHORT_WORD = 5  # phones
_LETTER_FRAMES = ("{} {} {}.", "It is spelled {} {} {} {}.", "Was that {}, {}, or {}?")


def for_a_person() -> list[str]:
    """Return only sentences that make sense."""
    chance = random.Random(0)
    return [*_written(), *_numbers(chance), *_letters(chance)]


def for_a_machine() -> tuple[list[str], list[str]]:
    """Return all the numbers and letters; and the others, with lists of words in rare diphones."""
    chance = random.Random(0)
    generated = [*_numbers(chance), *_letters(chance)]
    return generated, _written() + _rare_diphones(_written(), chance)


def _written() -> list[str]:
    return SENTENCES.read_text(encoding="utf-8").splitlines()


def _numbers(chance: random.Random) -> Iterator[str]:
    for frame in _NUMBER_FRAMES * 6:
        yield frame.format(
            small=chance.randint(2, 99),
            cents=chance.randint(10, 99),
            teen=chance.randint(11, 19),
            large=f"{chance.randint(100, 30_000):,}",
            year=chance.randint(1850, 2040),
            day=chance.choice([*range(4, 21), *range(24, 31)]),
            hour=chance.randint(1, 12),
            minute=f"{chance.randrange(0, 60, 5):02d}",
            half=chance.choice(["am", "pm"]),
            digits=" ".join(chance.sample(string.digits, 5)),
        )


def _letters(chance: random.Random) -> Iterator[str]:
    letters = iter([c for _ in range(5) for c in chance.sample(string.ascii_uppercase, 26)])
    for frame in _LETTER_FRAMES * 13:
        yield frame.format(*(next(letters) for _ in range(frame.count("{}"))))


def _rare_diphones(pool: list[str], chance: random.Random) -> list[str]:
    """List pairs of short words that meet in the diphones which the pool lacks."""
    said = ([PHONE_IDS[phone] for phone in phones_of(with_pauses(words_of(t)))] for t in pool)
    covered = {pair for ids in said for pair in pairwise(ids)}
    ending, starting = defaultdict(list), defaultdict(list)
    for text in sorted(set(re.findall(r" ([a-z]{3,})[ ,.?!]", " ".join(pool)))):  # no names
        if len(phones := lexicon.pronunciations(text)[0]) <= _SHORT_WORD:
            ending[PHONE_IDS[phones[-1]]].append(text)
            starting[PHONE_IDS[phones[0]]].append(text)
    pairs = [
        f"{chance.choice(ending[last])} {chance.choice(starting[first])}"
        for last, first in product(ending, starting)
        if (last, first) not in covered
    ]
    chance.shuffle(pairs)
    return [
        "{}, {}, and {}.".format(*pairs[i : i + 3]).capitalize()
        for i in range(0, len(pairs) - 2, 3)
    ]
