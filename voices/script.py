"""A script to record: written and generated sentences, chosen greedily for coverage."""

import heapq
import random
import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import cache
from itertools import pairwise, product
from pathlib import Path

from voices.language import words_of
from voices.language.english import lexicon
from voices.language.english.phones import PHONE_IDS
from voices.language.utterance import phones_of, with_pauses

#: Model-written for this project, around the commonest words of English.
SENTENCES = Path(__file__).parent / "data" / "sentences.txt"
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
_COMMONNESS_POWER = 0.25  # a common feature is worth more than a rare one, but only a little
_REPEAT_WORTH = 0.5  # of each further example of a feature, against the one before
_SHORT_WORD = 5  # phones
_LETTER_FRAMES = ("{} {} {}.", "It is spelled {} {} {} {}.", "Was that {}, {}, or {}?")


def script(*, for_a_machine: bool = False, recorded: Collection[str] = ()) -> Iterator[str]:
    """Yield sentences, each the one that adds most to those before it for its length.

    A person gets only sentences that make sense. A machine starts with all the numbers and
    letters, and also reads lists of words that meet in rare diphones. The texts that are `recorded`
    already count as having come before, whether or not they are the script's.
    """
    chance = random.Random(0)
    pool = SENTENCES.read_text(encoding="utf-8").splitlines()
    generated = [*_numbers(chance), *_letters(chance)]
    if for_a_machine:
        pool += _rare_diphones(pool, chance)
    else:
        pool, generated = pool + generated, []
    features = {text: _features(text) for text in [*generated, *pool]}
    lengths = {text: _length(text) for text in features}
    commonness = Counter(feature for found in features.values() for feature in found)
    seen = Counter(feature for text in [*generated, *recorded] for feature in _features(text))

    def loss(text: str) -> float:
        gain = sum(
            commonness[feature] ** _COMMONNESS_POWER * _REPEAT_WORTH ** seen[feature]
            for feature in features[text]
        )
        return -gain / lengths[text]

    yield from generated
    queue = sorted((loss(text), text) for text in set(pool) - set(recorded))
    while queue:
        # Gains only shrink, so a sentence that still leads when it is scored again is the best.
        _, text = heapq.heappop(queue)
        if queue and loss(text) > queue[0][0]:
            heapq.heappush(queue, (loss(text), text))
        else:
            seen.update(features[text])
            yield text


@cache
def _length(text: str) -> int:
    return len(phones_of(words_of(text)))


@cache  # the recorder asks for the script again after every take
def _features(text: str) -> list[Hashable]:
    words = words_of(text)
    phones = phones_of(with_pauses(words))
    ids = [PHONE_IDS[phone] for phone in phones]
    found: list[Hashable] = [*pairwise(ids), *pairwise(phones)]  # without stress, and with
    found += zip(ids, ids[1:], ids[2:], strict=False)
    found += [word.text for word in words]
    found += [(word.phones[-2:], word.punctuation) for word in words if word.punctuation]
    return list(dict.fromkeys(found))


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
    covered = {feature for text in pool for feature in _features(text)}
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
