"""What a speech engine reads to be distilled. Unlike a person, it does not mind nonsense."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from costs.common.files import digest
from voices.language import Language, Word
from voices.language.front_end import UserLexicon
from voices.script import common_words, english
from voices.script.script import Script, Triphone, is_english, sentences_in

_POOL = 5000  # made-up sentences to choose from
_ORDINARY_SENTENCES = 3000
_ORDINARY_EVENNESS = 0.25  # text has names and rare words too, which the list lacks
_SENTENCES_BETWEEN_ESSENTIALS = 2
_CHARACTERS_A_SECOND = 14  # of speech, roughly


class TeachersScript:
    """`source` is a file of the user's own text."""

    def __init__(self, language: Language, source: Path | None = None) -> None:
        self._language = language
        own = sentences_in(source, language, for_a_person=False) if source else []
        #: The user's sentences, the most useful first.
        self.users = Script(language, own).ordered() if own else iter(())
        #: About how long they take to say.
        self.users_seconds = sum(map(len, own)) / _CHARACTERS_A_SECOND
        #: If the language has no list of words, the user's text is the whole script.
        self.has_common_words = not source or common_words.has_words(language)
        #: What assistants and screen readers say most.
        self.essentials = common_words.said_alone(language)
        self.essentials += english.generated() if is_english(language) else common_words.numbers()
        self.essentials = [text for text in self.essentials if _has_a_word(text, language)]
        self._pool = english.written() if is_english(language) else self._made_up()

    def opening(self) -> Iterator[str]:
        """Yield the sentences with the most sounds, mixed with numbers, letters and lone words."""
        sentences = Script(self._language, self._pool).ordered() if self._pool else iter(())
        for essential in sorted(self.essentials, key=digest):  # in a fixed shuffle
            yield from islice(sentences, _SENTENCES_BETWEEN_ESSENTIALS)
            yield essential
        yield from sentences
        yield from self._made_up(seed=2)  # for a voice that is larger than the pool

    def ordinary_text(self) -> list[str]:
        """Return sentences whose words are about as common as in real text."""
        return common_words.made_up(
            self._language, _ORDINARY_SENTENCES, evenness=_ORDINARY_EVENNESS, seed=1
        )

    def filling(self, gaps: Mapping[Triphone, float], read: Collection[str]) -> Iterator[str]:
        """Yield unread sentences, each the one that fills most of the gaps that are left."""
        pool = [*self._pool, *(self._made_up() if is_english(self._language) else ())]
        return Script(self._language, set(pool) - set(read)).filling(gaps)

    def _made_up(self, seed: int = 0) -> list[str]:
        if not self.has_common_words:
            return []
        evenness = common_words.SCRIPT_EVENNESS
        return common_words.made_up(self._language, _POOL, evenness=evenness, seed=seed)


def _has_a_word(text: str, language: Language) -> bool:
    """A language that is read by its letters has no words for digits."""
    return any(isinstance(said, Word) for said, _ in language.scan(text, UserLexicon(language)))
