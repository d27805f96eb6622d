"""The joins that the splice test scores: a vowel's first half, and then a second half."""

from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from synth.selection.edges import edges_at, examples
from voices.store.voice import Voice

_HELD_OUT_EVERY = 4  # recordings
_MOST_SEMITONES, _MOST_DECIBELS = 1, 2  # between the two sides of a splice
_MOST_EXAMPLES = 1000  # of each vowel


class Joins(NamedTuple):
    """Joins from the first half of phone `left` to the second half of phone `right`."""

    left: Array  # numbers of recorded phones
    right: Array
    continuous: Array  # true for a good join


def splices(voice: Voice, allowed: Array) -> tuple[Array, Array]:
    """Pair each allowed vowel of every fourth recording with another of like pitch and energy."""
    held_out = voice.phone_recordings % _HELD_OUT_EVERY == 0
    random, pairs = np.random.default_rng(0), []
    for numbers in examples(voice, allowed & held_out & vowel_mask(voice)).values():
        numbers = numbers[:_MOST_EXAMPLES]
        cuts = voice.phone_cuts[numbers]
        left, right = edges_at(voice, cuts, "left"), edges_at(voice, cuts, "right")
        with np.errstate(divide="ignore", invalid="ignore"):  # unvoiced sides are never alike
            alike = np.abs(12 * np.log2(left.f0[:, None] / right.f0)) <= _MOST_SEMITONES
        alike &= np.abs(left.energy[:, None] - right.energy) <= _MOST_DECIBELS
        np.fill_diagonal(alike, False)
        pairs += [
            (n, random.choice(numbers[row]))
            for n, row in zip(numbers, alike, strict=True)
            if row.any()
        ]
    left_phones, right_phones = np.array(pairs, int).reshape(-1, 2).T
    return left_phones, right_phones


def vowel_mask(voice: Voice) -> Array:
    """Return whether each recorded phone is a vowel."""
    return np.isin(voice.phone_ids, voice.phones.of_class("vowel"))
