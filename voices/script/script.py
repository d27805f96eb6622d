"""A script to record: sentences that are chosen greedily for the sounds that they cover."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from costs.common.errors import UniselError, log
from costs.common.text_files import read_unicode
from costs.phones import PAUSE_ID
from voices.language import Language, Word, find_language, words_of
from voices.language.front_end import UserLexicon
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH
from voices.language.text.identification import other_language
from voices.language.text.reading import sentences
from voices.language.text.token import SENTENCE_ENDS
from voices.language.utterance import phones_of, with_pauses
from voices.script import common_words, english
from voices.store.summary import coverage

#: A phone between its two neighbours, each with its stress.
Triphone = tuple[str, str, str]
_COMMONNESS_POWER = 0.25  # a common feature is worth more than a rare one, but only a little
_NEED_POWER = 0.5  # likewise for a gap
_REPEAT_WORTH = 0.5  # each further example of a feature is worth this much of the one before
_FEWEST_PHONES, _MOST_PHONES = 6, 150  # of a user's sentence that is worth a person's breath
_MADE_UP_SENTENCES = 3000
_MOST_SENTENCES = 20_000  # that are taken from a user's text


class Script:
    """Sentences in one language, which it puts in the order of their use to a voice."""

    def __init__(self, language: Language, pool: Iterable[str]) -> None:
        self.language, self.sentences = language, list(pool)
        # The recorder asks for the order again after every take.
        self._words, self._features = cache(self._read), cache(self._find_features)
        spoken = (word for text in self.sentences for word in self._words(text))
        self._inventory = Inventory.learn(language, spoken)

    @classmethod
    def of(cls, language: str | Language = ENGLISH, source: Path | None = None) -> Self:
        """Find sentences for a person: the text file `source`'s, English ones, or made-up ones."""
        language = find_language(language)
        language.start()
        if source:
            return cls(language, sentences_in(source, language, for_a_person=True))
        if is_english(language):
            return cls(language, [*english.written(), *english.generated()])
        evenness = common_words.SCRIPT_EVENNESS
        made_up = common_words.made_up(language, _MADE_UP_SENTENCES, evenness=evenness)
        log.warning(
            "these sentences are made of random common words. Real ones are easier to read well:"
            " give a text, such as a book, with --from FILE"
        )
        return cls(language, [*made_up, *common_words.numbers()])

    def ordered(self, recorded: Collection[str] = ()) -> Iterator[str]:
        """Yield sentences, each the one that adds most to those before it for its length.

        The texts that are `recorded` count as having come before, the script's or not.
        """
        counts = Counter(f for text in dict.fromkeys(self.sentences) for f in self._features(text))
        return self._greedy({f: n**_COMMONNESS_POWER for f, n in counts.items()}, recorded)

    def filling(self, gaps: Mapping[Triphone, float]) -> Iterator[str]:
        """Yield sentences likewise, given how badly a voice needs each triphone."""
        worths: dict[Hashable, float] = defaultdict(float)
        for phones, need in gaps.items():
            for feature in self._sound_features(list(phones)):
                worths[feature] += need
        return self._greedy({feature: need**_NEED_POWER for feature, need in worths.items()}, ())

    def _greedy(self, worths: Mapping[Hashable, float], recorded: Collection[str]) -> Iterator[str]:
        lengths = {text: len(phones_of(self._words(text))) for text in self.sentences}
        seen = Counter(feature for text in recorded for feature in self._features(text))

        def loss(text: str) -> float:
            gain = sum(worths.get(f, 0) * _REPEAT_WORTH ** seen[f] for f in self._features(text))
            return -gain / lengths[text]

        queue = sorted((loss(text), text) for text in lengths.keys() - recorded if lengths[text])
        while queue:
            # Gains only shrink, so a sentence that still leads when it is scored again is the best.
            _, text = heapq.heappop(queue)
            if queue and loss(text) > queue[0][0]:
                heapq.heappush(queue, (loss(text), text))
            else:
                seen.update(self._features(text))
                yield text

    def coverage(self, texts: Iterable[str]) -> dict[str, Any]:
        """Count the phones and diphones that a voice of these texts would have."""
        phones = (phone for text in texts for phone in phones_of(with_pauses(self._words(text))))
        ids = np.array([PAUSE_ID, *map(self._inventory.phone_id, phones)])
        return coverage(ids, self._inventory.phones)

    def _read(self, text: str) -> list[Word]:
        return words_of(text, language=self.language)

    def _find_features(self, text: str) -> list[Hashable]:
        """Return what a sentence covers: runs of two and three phones, words, and phrase ends."""
        words = self._words(text)
        found = self._sound_features(phones_of(with_pauses(words)))
        found += [word.text for word in words]
        found += [(word.phones[-2:], word.punctuation) for word in words if word.punctuation]
        return list(dict.fromkeys(found))

    def _sound_features(self, phones: list[str]) -> list[Hashable]:
        """Return the diphones without stress and with it, and the triphones."""
        ids = [self._inventory.phone_id(phone) for phone in phones]
        return [*pairwise(ids), *pairwise(phones), *zip(ids, ids[1:], ids[2:], strict=False)]


def is_english(language: Language) -> bool:
    return language.base_code == ENGLISH


def _is_a_list(lines: list[str]) -> bool:
    """In wrapped prose, many lines start in lower case, and every few lines have a full stop."""
    lower_case = sum(line[0].islower() for line in lines)
    stops = sum("." in line for line in lines)
    return 10 * lower_case < len(lines) or 10 * stops < len(lines)


def sentences_in(path: Path, language: Language, *, for_a_person: bool) -> list[str]:
    """Return a text's sentences that fit in one breath. A person's must have only one reading."""
    text = read_unicode(path)
    if other := other_language(text, language):
        raise UniselError(f"{path} seems to be in the language {other!r}: pass --language {other}")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if _is_a_list(lines):
        text = "\n\n".join(lines)
    found: dict[str, None] = {}
    too_long = 0
    for words, cues in sentences(language.scan(text, UserLexicon(language)), language):
        written = " ".join("".join(cue.written for cue in cues).split())
        is_plain = not any(character.isdigit() or character == "|" for character in written)
        is_whole = words[-1].punctuation in SENTENCE_ENDS
        length = len(phones_of(words))
        suits_a_person = is_plain and is_whole and length >= _FEWEST_PHONES
        if length > _MOST_PHONES:
            too_long += 1
        elif suits_a_person or not for_a_person:
            found[written] = None
        if len(found) == _MOST_SENTENCES:
            break
    if not found:
        kind = "without digits" if for_a_person else "of up to about 30 words"
        raise UniselError(f"{path} has no sentence to record: it needs some {kind}")
    if too_long and not for_a_person:
        log.warning("sentences of over about 30 words are not read, and %s has %d", path, too_long)
    return list(found)
