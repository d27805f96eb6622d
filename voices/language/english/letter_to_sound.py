"""Guess the phones of a word that CMUdict lacks.

A network gives each letter a sound of no, one or two phones. It works from the last letter to
the first, since English stress follows a word's ending, and sees the letters around, the sounds
just chosen, and how many vowels and main stresses those held.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from costs.phones import is_vowel
from voices.network import Network, first_inputs

MODEL = Path(__file__).parent / "data" / "letter_to_sound.npz"
LETTERS = " 'abcdefghijklmnopqrstuvwxyz"
_REACH = 5  # letters seen on each side
_MEMORY = 3  # sounds seen
_MOST_VOWELS = 4


@dataclass(frozen=True)
class Encoding:
    """Turns a letter in its word into network inputs."""

    sounds: Sequence[str]  # phones joined by spaces; the first is the empty one

    @property
    def sizes(self) -> list[int]:
        letters, sounds = [len(LETTERS)] * (2 * _REACH + 1), [len(self.sounds)] * _MEMORY
        return [*letters, *sounds, _MOST_VOWELS + 1, 2]

    def features(self, word: str, position: int, later: Sequence[int]) -> list[int]:
        """Describe `word[position]`, given the sounds of the letters after it, nearest first."""
        around = (" " * _REACH + word + " " * _REACH)[position : position + 2 * _REACH + 1]
        said = "".join(self.sounds[sound] for sound in later)
        vowels = min(sum(map(str.isdigit, said)), _MOST_VOWELS)
        recent = [*later, *[0] * _MEMORY][:_MEMORY]
        return [*map(LETTERS.index, around), *recent, vowels, int("1" in said)]


def predict(word: str) -> tuple[str, ...]:
    """Return ARPAbet phones with stress for a word of a-z and apostrophes."""
    network, encoding = _model()
    first = first_inputs(encoding.sizes)
    sounds: list[int] = []
    for position in reversed(range(len(word))):
        inputs = np.array([encoding.features(word, position, sounds)], np.int32) + first
        sounds.insert(0, int(network.predict(inputs).argmax()))
    return with_main_stress(" ".join(encoding.sounds[sound] for sound in sounds).split())


def with_main_stress(phones: list[str]) -> tuple[str, ...]:
    """Give the strongest vowel the main stress, if none has it."""
    vowels = [i for i, phone in enumerate(phones) if is_vowel(phone)]
    if vowels and not any(phone.endswith("1") for phone in phones):
        strongest = max(vowels, key=lambda i: phones[i][-1])
        phones[strongest] = phones[strongest][:-1] + "1"
    return tuple(phones)


@cache
def _model() -> tuple[Network, Encoding]:
    with np.load(MODEL) as arrays:
        return Network.from_arrays(arrays), Encoding(arrays["sounds"].tolist())
