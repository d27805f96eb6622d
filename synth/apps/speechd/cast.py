"""Sharing a text among voices by its scripts, so that each word goes to one that can read it."""

import json
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from costs.common.formats import field, parsing
from synth.synthesizer import Synthesizer
from voices import catalogue
from voices.language.languages import ENGLISH
from voices.store.manifest import ALIGNMENTS, FORMAT

_UP_TO_LAST_BLANK = re.compile(r".*\s", re.DOTALL)
LATIN, GREEK, CHINESE, JAPANESE = "latin", "greek", "chinese", "japanese"
# A letter's Unicode name starts with the name of its script. These scripts have better-known names.
_COMMON_NAMES = {"cjk": CHINESE, "hiragana": JAPANESE, "katakana": JAPANESE, "hangul": "korean"}
_SAMPLED_RECORDINGS = 300
_LEAST_SHARE = 0.05  # of a voice's letters, so that a few foreign names do not count as a script


class WrittenWord(NamedTuple):
    """A run of letters of one script, with their accents and vowel signs."""

    script: str
    text: str
    start: int
    end: int

    @property
    def is_sign(self) -> bool:
        """A lone Greek letter belongs to every language, as in "5 μm"."""
        return self.script == GREEK and len(self.text) == 1

    @property
    def family(self) -> str:
        """Japanese is written with Chinese characters too."""
        return CHINESE if self.script == JAPANESE else self.script


class Alphabet(NamedTuple):
    scripts: frozenset[str]
    letters: frozenset[str]  # in lower case; they tell apart languages that share a script


@lru_cache(maxsize=10_000)
def script_of(character: str) -> str:
    """Return a letter's script, and nothing for any other character.

    >>> [script_of(character) for character in "éж你𝐛5"]
    ['latin', 'cyrillic', 'chinese', 'latin', '']
    """
    if not character.isalpha() or unicodedata.category(character) == "Lm":
        return ""
    plain = unicodedata.normalize("NFKC", character)[0]
    name = unicodedata.name(plain, "").partition(" ")[0].lower()
    return _COMMON_NAMES.get(name, name)


def written_words(text: str) -> Iterator[WrittenWord]:
    script, start = "", 0
    for at, character in enumerate(f"{text} "):
        if (own := script_of(character)) == script or (not own and _continues_word(character)):
            continue
        if script:
            yield WrittenWord(script, text[start:at], start, at)
        script, start = own, at


def _continues_word(character: str) -> bool:
    """Is it a part of the word before it, like an accent or a soft hyphen?"""
    return unicodedata.category(character) in ("Mn", "Mc", "Lm", "Cf")


def alphabet_of(folder: Path) -> Alphabet:
    """Learn it from the voice's transcripts, which works for any language and any front end."""
    if catalogue.language_of(folder).request == ENGLISH:
        return Alphabet(frozenset([LATIN]), frozenset(string.ascii_lowercase))
    with FORMAT.reading(folder), (folder / ALIGNMENTS).open("rb") as lines:
        with parsing():
            rows = [json.loads(line) for line in islice(lines, _SAMPLED_RECORDINGS)]
        text = "".join(field(row, "text", str) for row in rows)
    counts = Counter(filter(None, map(script_of, text)))
    scripts = (script for script, n in counts.items() if n >= _LEAST_SHARE * counts.total())
    return Alphabet(frozenset(scripts), frozenset(text.lower()))


class Passage(NamedTuple):
    tts: Synthesizer
    start: int
    end: int
    unreadable: list[WrittenWord]  # its words in scripts that no voice reads


class Cast(NamedTuple):
    """The voices that may speak in a message. The others are loaded only if they are needed."""

    chosen: Synthesizer
    scripts: frozenset[str]  # those that the chosen voice reads
    reader_of: Callable[[list[WrittenWord]], Synthesizer | None]  # for other scripts
    english: Callable[[], Synthesizer]  # says the stand-ins for what no voice reads

    @classmethod
    def alone(cls, tts: Synthesizer) -> Cast:
        """Have one voice say everything, as an English one would with no other installed."""
        return cls(tts, frozenset([LATIN]), lambda _: None, lambda: tts)

    def passages(self, text: str) -> Iterator[Passage]:
        """Cut the text where the voice changes. Digits and marks go with the word before them."""
        if text.isascii() and LATIN in self.scripts:
            yield Passage(self.chosen, 0, len(text), [])
            return
        current, start, last_end = self.chosen, 0, 0
        unreadable: list[WrittenWord] = []
        for _, group in groupby(written_words(text), self._family_of):
            run = list(group)
            if all(word.is_sign for word in run):
                continue
            foreign = [word for word in run if self._is_foreign(word)]
            reader = self.reader_of(run) if foreign else None
            tts = reader or self.chosen
            if last_end and tts is not current:
                blank = _UP_TO_LAST_BLANK.match(text, last_end, run[0].start)
                cut = blank.end() if blank else run[0].start
                yield Passage(current, start, cut, unreadable)
                start, unreadable = cut, []
            unreadable += [] if reader else foreign
            current, last_end = tts, run[-1].end
        yield Passage(current, start, len(text), unreadable)

    def _is_foreign(self, word: WrittenWord) -> bool:
        return word.script not in self.scripts and not self.chosen.lexicon.find(word.text)

    def _family_of(self, word: WrittenWord) -> str:
        return "" if self.chosen.lexicon.find(word.text) else word.family
