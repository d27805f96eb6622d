"""One of eSpeak NG's languages as a `Language`."""

from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain

from voices.language.espeak.output import share_out, spoken_words
from voices.language.espeak.program import FatalLine, Program
from voices.language.front_end import SPELLING_KINDS, UserLexicon
from voices.language.phonemizer import Phonemizer
from voices.language.utterance import Pronunciation, Word, without_stress


class ESpeak(Phonemizer):
    """Reads a clause at a time, since a word's sound may depend on its neighbours."""

    front_end = "espeak"

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._program = Program(code)
        self._sign_namer = Program(code, "--punct")  # started only if a sign is to be spelled
        self._spoken = lru_cache(maxsize=5000)(self._ask)

    @cached_property
    def version(self) -> str:
        return f"eSpeak NG {self._program.version()}"

    @cached_property
    def dotted_ordinals(self) -> bool:
        """Ask eSpeak whether a full stop changes how a number is said before another word."""
        return self._first_word("3. mm") != self._first_word("3 mm")

    def start(self) -> None:
        self._program.transcribe("")

    def pronounce(self, words: list[str]) -> list[Pronunciation]:
        # Before a capital, eSpeak would take an abbreviation's full stop for a sentence's.
        line = [
            word.lower() if i and words[i - 1].endswith(".") and word.istitle() else word
            for i, word in enumerate(words)
        ]
        try:
            spoken = self._spoken(" ".join(line))
        except FatalLine:
            return [self._alone(word) for word in line]
        if len(spoken) == len(words) and all(word.isalpha() for word in words):
            return list(spoken)
        return share_out(spoken, [self._alone(word) for word in line])

    def say_as(
        self, kind: str, order: str, text: str, user_lexicon: UserLexicon
    ) -> list[Word | str] | None:
        if kind == "ordinal" and self.dotted_ordinals and text.rstrip(".").isdigit():
            number = text.rstrip(".")
            spoken = self._spoken(f"{number}. mm")[: -len(self._spoken("mm"))]
            return [Word(number, tuple(chain(*spoken)), fixed=True)] if spoken else None
        if kind in SPELLING_KINDS:
            names = ((sign, self._name_of(sign)) for sign in text if not sign.isspace())
            return [Word(sign.lower(), phones, fixed=True) for sign, phones in names if phones]
        return super().say_as(kind, order, text, user_lexicon)

    def _name_of(self, sign: str) -> Pronunciation:
        program = self._program if sign.isalnum() else self._sign_namer
        with suppress(FatalLine):
            return tuple(chain(*spoken_words(program.transcribe(sign))))
        return ()

    def _alone(self, word: str) -> Pronunciation:
        """A word that crashes eSpeak has no phones, and so is reported as one that is not said."""
        with suppress(FatalLine):
            return tuple(chain(*self._spoken(word)))
        return ()

    def _ask(self, line: str) -> list[Pronunciation]:
        return spoken_words(self._program.transcribe(line))

    def _first_word(self, line: str) -> list[str]:
        return [without_stress(phone) for word in self._spoken(line)[:1] for phone in word]
