"""A voice's units, sorted by context so that the candidates for a target lie side by side."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from costs.kernel import Array
from costs.phones import PHONE_IDS, PHONES, difference
from voices.language.context import COLUMN
from voices.store.voice import Voice

#: Scanning waits on memory, not on arithmetic, so measures are kept in one byte each.
STEPS = 24
_TRAITS = ("phone", "manner", "place")
# Context columns that targets and units are compared on, each with the count at which it stops.
POSITIONS = {
    "stress": 3,
    "place_in_syllable": 2,
    "phones_before_in_word": 1,
    "phones_after_in_word": 1,
    "word_class": 1,
    "syllables_after_in_phrase": 1,
}
#: What is compared. The partner is the other phone of a half's diphone.
SYMBOLS = (
    "phone",
    *(f"{who}_{t}" for who in ("partner", "far") for t in _TRAITS),
    *POSITIONS,
    "after_s",
)
_COLUMNS = np.array(
    [
        [
            COLUMN[name.replace("partner", partner).replace("far", far)]
            for name in (*SYMBOLS[:-1], "phone")
        ]
        for partner, far in (("previous", "next"), ("next", "previous"))
    ]
)
_LARGEST = np.array([POSITIONS.get(name, 255) for name in SYMBOLS], np.uint8)
_ASPIRATED = np.array([phone.name in ("P", "T", "K") for phone in PHONES])
_PARTNER, _FAR = SYMBOLS.index("partner_phone"), SYMBOLS.index("far_phone")
_KEY_SHAPE = (len(PHONES), 2, len(PHONES), len(PHONES))  # phone, half, partner, far neighbour


def half_symbols(contexts: Array) -> Array:
    """Return the (2n, len(SYMBOLS)) symbols of n phones' halves."""
    symbols = np.minimum(contexts.take(_COLUMNS, axis=1), _LARGEST)
    after_s = _ASPIRATED[contexts[:, 0]] & (contexts[:, COLUMN["previous_phone"]] == PHONE_IDS["S"])
    symbols[:, :, -1] = after_s[:, None]
    return symbols.reshape(-1, len(SYMBOLS))


@dataclass(frozen=True)
class UnitIndex:
    """A *rank* is a place in the sorted order. Rows run along ranks, for the sake of SIMD."""

    units: Array  # the unit at each rank
    neighbours: Array  # (2, ranks): the ranks of the units before and after it in the voice
    measures: Array  # (len(MEASURES), ranks) int8, in 1 / `STEPS` of a standard deviation
    symbols: Array  # (len(SYMBOLS), ranks)
    first_ranks: Array  # of each key, and one past the last
    stand_ins: Array  # for each phone, itself or else the most alike that the voice has

    @classmethod
    def of(cls, voice: Voice) -> Self:
        return cls(**voice.derived("unit index", lambda: _sort(voice), code=[__file__]))

    def windows(self, symbols: Array, most: int) -> Array:
        """Return (start, end) ranks of at most `most` units for each half of a phone string.

        A window holds the half's diphone, as far as it fits, and then the most alike contexts.
        """
        keys = _keys(self.stand_ins[symbols[:, 0]], symbols)

        def run(size: int) -> tuple[Array, Array]:
            first = keys - keys % size
            return self.first_ranks[first], self.first_ranks[first + size]

        (low, high), (first, last) = run(len(PHONES) ** 2), run(len(PHONES))
        start = np.add(*run(1)) // 2 - most // 2
        start = start.clip(np.minimum(first, last - most), np.maximum(first, last - most))
        start = np.maximum(np.minimum(start, high - most), low)
        return np.column_stack([start, np.minimum(start + most, high)])


def _keys(phones: Array, symbols: Array) -> Array:
    halves = np.arange(len(symbols)) % 2
    return np.ravel_multi_index(
        (phones, halves, symbols[:, _PARTNER], symbols[:, _FAR]), _KEY_SHAPE
    )


def _sort(voice: Voice) -> dict[str, Array]:
    symbols = half_symbols(voice.contexts)
    keys = _keys(symbols[:, 0], symbols)
    units = np.argsort(keys, kind="stable").astype(np.int32)
    ranks = np.pad(np.argsort(units), 1, constant_values=-1).astype(np.int32)
    measures = voice.model.standardise(voice.measures[units])
    present = np.unique(symbols[:, 0]).tolist()

    def stand_in(phone: int) -> int:
        choices = [i for i in present if (i == 0) == (phone == 0)]  # a pause is no phone
        return min(choices, key=lambda i: (difference(PHONES[phone], PHONES[i]), abs(i - phone)))

    return {
        "units": units,
        "neighbours": np.stack([ranks[units], ranks[units + 2]]),
        "measures": np.rint(STEPS * measures).clip(-127, 127).astype(np.int8).T,
        "symbols": symbols[units].T,
        "first_ranks": np.searchsorted(keys[units], np.arange(np.prod(_KEY_SHAPE) + 1)),
        "stand_ins": np.array([stand_in(phone) for phone in range(len(PHONES))]),
    }
