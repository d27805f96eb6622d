"""A script to record: sentences that are chosen greedily for the sounds that they cover."""

import heapq
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from costs.common.errors import UniselError
from costs.common.text_files import read_unicode
from costs.phones import PAUSE_ID
from voices.language import Language, Word, find_language, words_of
from voices.language.english import script as english
from voices.language.front_end import UserLexicon
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH
from voices.language.text.identification import other_language
from voices.language.text.reading import sentences
from voices.language.text.token import SENTENCE_ENDS
from voices.language.utterance import phones_of, with_pauses
from voices.store.summary import coverage

_COMMONNESS_POWER = 0.25  # a common feature is worth more than a rare one, but only a little
_REPEAT_WORTH = 0.5  # each further example of a feature is worth this much of the one before
_PHONES_IN_A_BREATH = range(6, 151)  # of a user's sentence that is worth recording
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
        """Take the sentences of the text file `source`, or else the built-in English ones."""
        language = find_language(language)
        if source:
            return cls(language, _sentences_in(source, language))
        if language.code.partition("-")[0] != ENGLISH:
            raise UniselError(
                f"only English has sentences built in: for {language.code!r}, give a text to"
                " choose them from, such as a book, with --from FILE"
            )
        return cls(language, english.for_a_person())

    def ordered(self, recorded: Collection[str] = ()) -> Iterator[str]:
        """Yield sentences, each the one that adds most to those before it for its length.

        The `recorded` texts count as having come before, even those that are not in the script.
        """
        features = {text: self._features(text) for text in self.sentences}
        lengths = {text: len(phones_of(self._words(text))) for text in features}
        commonness = Counter(feature for found in features.values() for feature in found)
        seen = Counter(feature for text in recorded for feature in self._features(text))

        def loss(text: str) -> float:
            gain = sum(
                commonness[feature] ** _COMMONNESS_POWER * _REPEAT_WORTH ** seen[feature]
                for feature in features[text]
            )
            return -gain / lengths[text]

        queue = sorted((loss(text), text) for text in features.keys() - recorded)
        while queue:
            # Gains only shrink, so a sentence that still leads when it is scored again is the best.
            _, text = heapq.heappop(queue)
            if queue and loss(text) > queue[0][0]:
                heapq.heappush(queue, (loss(text), text))
            else:
                seen.update(features[text])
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
        phones = phones_of(with_pauses(words))
        ids = [self._inventory.phone_id(phone) for phone in phones]
        found: list[Hashable] = [*pairwise(ids), *pairwise(phones)]  # without stress, and with
        found += zip(ids, ids[1:], ids[2:], strict=False)
        found += [word.text for word in words]
        found += [(word.phones[-2:], word.punctuation) for word in words if word.punctuation]
        return list(dict.fromkeys(found))


def script(*, for_a_machine: bool = False) -> Iterator[str]:
    """Yield the built-in English script. A synthetic reader's starts with numbers and letters."""
    first, others = english.for_a_machine() if for_a_machine else ([], english.for_a_person())
    yield from first
    yield from Script(find_language(ENGLISH), [*first, *others]).ordered(first)


def _sentences_in(path: Path, language: Language) -> list[str]:
    """Return the sentences that can be read in one breath, and only in one way."""
    text = read_unicode(path)
    if other := other_language(text, language):
        raise UniselError(f"{path} seems to be in the language {other!r}: pass --language {other}")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if 10 * sum(line[0].islower() for line in lines) < len(lines):  # a list, not wrapped prose
        text = "\n\n".join(lines)
    found: dict[str, None] = {}
    for words, cues in sentences(language.scan(text, UserLexicon(language)), language):
        written = " ".join("".join(cue.written for cue in cues).split())
        is_plain = not any(character.isdigit() or character == "|" for character in written)
        is_whole = words[-1].punctuation in SENTENCE_ENDS
        if is_plain and is_whole and len(phones_of(words)) in _PHONES_IN_A_BREATH:
            found[written] = None
        if len(found) == _MOST_SENTENCES:
            break
    if not found:
        raise UniselError(f"{path} has no sentence to record: it needs some without digits")
    return list(found)
