"""A voice's units, sorted by context so that the candidates for a target lie side by side."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel
from costs.phones import PAUSE_ID, PhoneSet, difference
from synth.selection import ambiguity
from voices.language.context import COLUMN
from voices.store.units import HALVES, MEASURES
from voices.store.voice import Voice

#: Measures are kept in one byte each, so that a scan reads little memory.
STEPS = 24
BLOCK = 32  # ranks that are stored together, and scanned at once
_TRAITS = ("phone", "manner", "place")
# Features of a context that targets and units are compared on. Larger values count as this one.
_POSITIONS = {
    "stress": 3,
    "place_in_syllable": 2,
    "phones_before_in_word": 1,
    "phones_after_in_word": 1,
    "word_class": 1,
    "syllables_before_in_phrase": 1,
    "syllables_after_in_phrase": 1,
}
_COPIED = ("phone", *(f"{who}_{t}" for who in ("partner", "far") for t in _TRAITS), *_POSITIONS)
#: What is compared. A half's partner is the other phone of its diphone, and its far neighbour is
#: the phone on the other side.
SYMBOLS = (*_COPIED, "after_s", "ending", "half")
_COLUMNS = np.array(
    [
        [COLUMN[name.replace("partner", partner).replace("far", far)] for name in _COPIED]
        for partner, far in (("previous", "next"), ("next", "previous"))
    ]
)
_LARGEST = np.array([_POSITIONS.get(name, 255) for name in _COPIED], np.uint8)
_PHONE, _HALF, _PARTNER, _FAR = map(SYMBOLS.index, ("phone", "half", "partner_phone", "far_phone"))
# One frame is a noisy measure of a transition. So for the cepstra at a unit's two ends, the index
# holds what the target model predicts for the unit's own context, and not what was measured.
_TRANSITIONS = [name.startswith(("start_mfcc", "end_mfcc")) for name in MEASURES]


def half_symbols(contexts: Array, phones: PhoneSet) -> Array:
    """Return the (2n, len(SYMBOLS)) symbols of n phones' halves."""
    symbols = np.empty((len(contexts), HALVES, len(SYMBOLS)), np.uint8)
    symbols[:, :, : len(_COPIED)] = np.minimum(contexts.take(_COLUMNS, axis=1), _LARGEST)
    after_s = _after_s(phones)[contexts[:, COLUMN["previous_phone"]], contexts[:, COLUMN["phone"]]]
    symbols[:, :, SYMBOLS.index("after_s")] = after_s[:, None]
    # The last word of a phrase has the tune of its punctuation: a full stop falls, a comma not.
    last_word = contexts[:, COLUMN["words_after_in_phrase"]] == 0
    ending = np.where(last_word, contexts[:, COLUMN["phrase_end"]], 0)
    symbols[:, :, SYMBOLS.index("ending")] = ending[:, None]
    symbols[:, :, _HALF] = range(HALVES)
    return symbols.reshape(-1, len(SYMBOLS))


@lru_cache(maxsize=16)
def _after_s(phones: PhoneSet) -> Array:
    """Tell for each pair of phones if it is S and a voiceless stop, which has no puff of air."""
    is_s = [phone.ipa == "s" for phone in phones]
    return np.outer(is_s, [phone.manner == "stop" and not phone.voiced for phone in phones])


class Blocks(NamedTuple):
    """What the target cost reads of each unit, by blocks of ranks that lie together in memory."""

    symbols: Array  # (blocks, len(SYMBOLS), BLOCK)
    ambiguities: Array  # (blocks, 1, BLOCK) from 0 to 1
    measures: Array  # (blocks, len(MEASURES), BLOCK) int8, in 1 / `STEPS` of a standard deviation


@dataclass(frozen=True)
class UnitIndex:
    """A *rank* is a place in the sorted order, and a *key* numbers one context."""

    blocks: Blocks
    units: Array  # the unit at each rank
    neighbours: Array  # (2, ranks): the ranks of the units before and after it in the voice
    first_ranks: Array  # of each key, and one past the last
    stand_ins: Array  # for each phone, itself or else the most alike that the voice has

    @classmethod
    def of(cls, voice: Voice) -> Self:
        code = [__file__, ambiguity.__file__]
        arrays = voice.derived("unit index", lambda: _sort(voice), code=code)
        return cls(Blocks(*map(arrays.pop, Blocks._fields)), **arrays)

    def windows(self, symbols: Array, size: int) -> Array:
        """Return the (start, end) ranks to scan for each of some half-phones.

        Ranks are sorted by phone, half, partner and far neighbour. So the exact context lies
        inside its diphone's run of ranks, and that lies inside its half-phone's.
        """
        phones = self.stand_ins[symbols[:, _PHONE]]
        keys = _keys(phones, symbols, len(self.stand_ins))
        windows = np.empty((len(keys), 2), np.int64)
        _find_windows(keys, self.first_ranks, len(self.stand_ins), size, windows)
        return windows


@bare_kernel
def _find_windows(
    keys: Array, first_ranks: Array, phone_count: int, size: int, windows: Array
) -> None:
    for t in range(len(keys)):
        key, per_half = keys[t], phone_count * phone_count
        diphone, half = key - key % phone_count, key - key % per_half  # their first keys
        start = (first_ranks[key] + first_ranks[key + 1]) // 2 - size // 2  # centred on the context
        # If the diphone's units fit in the window, take them all. If not, take only them.
        flush_left, flush_right = first_ranks[diphone], first_ranks[diphone + phone_count] - size
        start = min(max(start, min(flush_left, flush_right)), max(flush_left, flush_right))
        # Never take in another half-phone.
        half_start, half_end = first_ranks[half], first_ranks[half + per_half]
        windows[t, 0] = start = max(min(start, half_end - size), half_start)
        windows[t, 1] = min(start + size, half_end)


def _keys(phones: Array, symbols: Array, phone_count: int) -> Array:
    shape = (phone_count, HALVES, phone_count, phone_count)  # phone, half, partner, far neighbour
    return np.ravel_multi_index((phones, *(symbols[:, k] for k in (_HALF, _PARTNER, _FAR))), shape)


def _in_blocks(rows: Array) -> Array:
    padded = np.pad(rows, ((0, -len(rows) % BLOCK), (0, 0)))
    return padded.reshape(-1, BLOCK, rows.shape[1]).transpose(0, 2, 1)


def _sort(voice: Voice) -> dict[str, Array]:
    from threadpoolctl import threadpool_limits

    phones = voice.phones
    symbols = half_symbols(voice.contexts, phones)
    keys = _keys(symbols[:, _PHONE], symbols, len(phones))
    units = np.argsort(keys, kind="stable").astype(np.int32)
    ranks = np.pad(np.argsort(units), 1, constant_values=-1).astype(np.int32)
    predicted, _ = voice.model.predict(voice.contexts)
    measures = np.where(_TRANSITIONS, predicted, voice.model.standardise(voice.measures))
    with threadpool_limits(1):  # or rounding would depend on the number of cores
        ambiguities = ambiguity.ambiguities(voice)
    present = np.unique(symbols[:, _PHONE]).tolist()

    def stand_in(phone: int) -> int:
        choices = [i for i in present if (i == PAUSE_ID) == (phone == PAUSE_ID)]
        return min(choices, key=lambda i: (difference(phones[phone], phones[i]), abs(i - phone)))

    return {
        "units": units,
        "neighbours": np.stack([ranks[units], ranks[units + 2]]),
        "measures": _in_blocks(np.rint(STEPS * measures).clip(-127, 127).astype(np.int8)[units]),
        "ambiguities": _in_blocks(ambiguities[units, None]),
        "symbols": _in_blocks(symbols[units]),
        "first_ranks": np.searchsorted(keys[units], np.arange(HALVES * len(phones) ** 3 + 1)),
        "stand_ins": np.array([stand_in(phone) for phone in range(len(phones))]),
    }
