"""English sentences to record: written ones, and generated ones with numbers and letters."""

import random
import string
from collections.abc import Iterator
from pathlib import Path

#: Model-written for this project, around the commonest words of English.
SENTENCES = Path(__file__).with_name("sentences.txt")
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
_LETTER_FRAMES = ("{} {} {}.", "It is spelled {} {} {} {}.", "Was that {}, {}, or {}?")


def written() -> list[str]:
    return SENTENCES.read_text(encoding="utf-8").splitlines()


def generated() -> list[str]:
    """Return sentences with numbers, times and letters."""
    chance = random.Random(0)
    return [*_numbers(chance), *_letters(chance)]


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
