"""Predicts a sentence's tune: the pitch at the start, middle and end of each syllable's vowel.

The tune is a sum of *effects*. A phrase starts high and sinks, an accented syllable stands out, the
last few syllables fall before a full stop, and so on. Each effect is a table, which is looked up by
a few traits of the syllable. The tables are fitted together by ridge regression:

    minimise |pitch - the sum of the effects|² + PULL * |tables - the seed voice's tables|²

So what a voice's recordings lack, such as questions, is done as the seed voice does it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.kernel import bare_kernel, kernel
from costs.phones import PAUSE_ID
from voices.language.context import COLUMN, FEATURES, MAIN_STRESS, VOWEL, feature_sizes
from voices.language.inventory import CONTENT_WORD, Inventory
from voices.language.utterance import PUNCTUATION
from voices.store.model.network import first_inputs
from voices.store.units import MEASURE, first_half, second_half

POINTS = 3  # in a vowel: its start, the cut between its halves, and its end
# A syllable's prominence. The main stress of a content word is taken to be an accent.
_WEAK, _ACCENTED, _LESSER, _WEAK_FUNCTION, _STRESSED_FUNCTION, _BEYOND_THE_PHRASE = range(6)
_PROMINENCES = _BEYOND_THE_PHRASE  # how many there are, since that is only a neighbour's
_MOST_ACCENTS_BEFORE, _MOST_ACCENTS_AFTER, _MOST_SINCE_ACCENT = 4, 3, 4  # more count as so many
_BEFORE_ANY_ACCENT = _MOST_SINCE_ACCENT + 1
_EIGHTHS = 8
# A syllable's traits, beside its vowel's context, and how many values each takes.
_TRAITS = {
    "prominence": _PROMINENCES,
    "previous_prominence": _PROMINENCES + 1,
    "next_prominence": _PROMINENCES + 1,
    "accents_before": _MOST_ACCENTS_BEFORE + 1,  # in the phrase
    "accents_after": _MOST_ACCENTS_AFTER + 1,
    "syllables_since_accent": _BEFORE_ANY_ACCENT + 1,
    "eighth_of_phrase": _EIGHTHS,
    "ends_sentence": 2,  # whether its phrase does
}
_TRAIT_COUNT = len(_TRAITS)
(  # their columns
    _PROMINENCE,
    _PREVIOUS,
    _NEXT,
    _ACCENTS_BEFORE,
    _ACCENTS_AFTER,
    _SINCE_ACCENT,
    _EIGHTH,
    _ENDS_SENTENCE,
) = range(_TRAIT_COUNT)
# These effects mean the same in every language.
_GENERAL_EFFECTS = (
    ("tenth_of_sentence",),
    ("eighth_of_phrase", "first_phrase", "ends_sentence"),
    ("syllables_before_in_phrase", "first_phrase"),
    ("syllables_after_in_phrase", "ends_sentence"),
    ("syllables_after_in_phrase", "phrase_end"),
    ("words_after_in_phrase", "prominence", "ends_sentence"),
    ("syllables_since_accent", "accents_before", "first_phrase"),
    ("syllables_since_accent", "accents_after", "ends_sentence"),
    ("syllables_since_accent", "accents_after", "phrase_end"),
    ("prominence", "previous_prominence", "next_prominence"),
    ("prominence", "previous_word_weight", "next_word_weight"),
    ("prominence", "syllables_before_in_word", "syllables_after_in_word"),
)
# Sounds have a pitch of their own, above all a language's tones, and so do little words.
_OWN_EFFECTS = (("phone",), ("previous_phone",), ("next_phone",), ("word_class",))
_PULL = 25  # as much as so many syllables
_FARTHEST = 3.5  # deviations from the median; beyond them lie creak and the tracker's errors
_DEVIATION_PER_MEDIAN = 1.48  # a normal distribution's, against its median absolute deviation
_CREAK = -2  # spreads from the usual pitch
_FULLY_VOICED = 0.9
_LEAST_SPREAD = 0.01  # octaves
# A prediction is an average, and so is flatter than any reading. The search also follows only part
# of it. So it is divided by the share of the variance that it explains, taken to be at least this.
_LEAST_EXPLAINED = 0.45

_PHONE, _PLACE, _STRESS, _WORD_CLASS, _SYLLABLES_BEFORE, _PHRASE_END = (
    COLUMN[name]
    for name in (
        "phone",
        "place_in_syllable",
        "stress",
        "word_class",
        "syllables_before_in_phrase",
        "phrase_end",
    )
)
_COMMA = PUNCTUATION.index(",")


@dataclass(frozen=True)
class TuneModel:
    inventory: Inventory
    tables: Array  # (rows of all the effects, POINTS), in units of `spread`
    centre: float  # the voice's usual pitch, in log2 Hz
    spread: float  # octaves

    def predict(self, contexts: Array) -> tuple[Array, Array]:
        """Return which phones are vowels, and their (vowels, POINTS) octaves above `centre`."""
        vowels, rows = _table_rows(contexts, self.inventory)
        return vowels, self.spread * self.tables[rows].sum(axis=1)

    @property
    def general_tables(self) -> Array:
        """The effects that a voice in any language can start from."""
        return self.tables[: _layout(self.inventory)[1][len(_GENERAL_EFFECTS)]]

    @classmethod
    def fit(
        cls,
        contexts: Array,
        measures: Array,
        recordings: Array,
        inventory: Inventory,
        start: Array | None = None,
    ) -> Self:
        """Learn from phones, their halves' measures, and the number of each phone's recording.

        `start` is another voice's `general_tables`.
        """
        vowels, rows = _table_rows(contexts, inventory)
        pitch, voicing = (_at_points(measures, vowels, name) for name in ("pitch", "voicing"))
        centre, spread, deviations = _deviations(pitch, recordings[vowels])
        deviations[_is_final_creak(contexts[vowels], voicing)] = _CREAK

        tables = np.zeros((_layout(inventory)[1][-1], POINTS))
        if start is not None:
            tables[: len(start)] = start
        tables += _ridge(rows, deviations - tables[rows].sum(axis=1), len(tables))
        explained = float(tables[rows].sum(axis=1).var().clip(_LEAST_EXPLAINED, 1))
        return cls(inventory, tables.astype(np.float32), centre, spread / explained)

    def to_arrays(self) -> dict[str, Array]:
        return {"tables": self.tables, "range": np.array([self.centre, self.spread])}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], inventory: Inventory) -> Self:
        return cls(inventory, np.asarray(arrays["tables"]), *arrays["range"].tolist())


def _at_points(measures: Array, vowels: Array, quantity: str) -> Array:
    starts, ends = (measures[:, MEASURE[f"{edge}_{quantity}"]] for edge in ("start", "end"))
    first, second = first_half(vowels), second_half(vowels)
    return np.column_stack([starts[first], ends[first], ends[second]]).astype(float)


def _is_final_creak(syllables: Array, voicing: Array) -> Array:
    """Many speakers end a statement in creak. It has no pitch to measure, but it sounds low."""
    is_final = syllables[:, COLUMN["syllables_after_in_phrase"]] <= 1
    is_final &= syllables[:, _PHRASE_END] == PUNCTUATION.index(".")
    unvoiced = voicing < _FULLY_VOICED
    unvoiced[:, 0] &= unvoiced[:, 1]  # any vowel may start unvoiced, after a consonant that is
    return is_final[:, None] & unvoiced


def _deviations(pitch: Array, recordings: Array) -> tuple[float, float, Array]:
    """Return the usual pitch, its spread within a recording, and each pitch in those spreads.

    A speaker is higher on some days than on others. That is no part of the tune, so it is removed.
    """
    median = np.median(pitch)
    reach = _FARTHEST * _DEVIATION_PER_MEDIAN * np.median(abs(pitch - median))
    pitch = pitch.clip(median - reach, median + reach)
    levels = np.bincount(recordings, pitch.mean(axis=1)) / np.maximum(np.bincount(recordings), 1)
    within = pitch - levels[recordings, None]
    spread = max(float(within.std()), _LEAST_SPREAD)
    return float(pitch.mean()), spread, within / spread


def _ridge(rows: Array, wanted: Array, size: int) -> Array:
    """Solve (AᵀA + PULL I) x = Aᵀ wanted. A has a 1 for each table row that a syllable uses."""
    products = _PULL * np.eye(size)
    for column in rows.T:
        np.add.at(products, (column[:, None], rows), 1)
    sums = np.zeros((size, POINTS))
    np.add.at(sums, rows, wanted[:, None])
    return np.linalg.solve(products, sums)


@lru_cache(maxsize=16)
def _layout(inventory: Inventory) -> tuple[Array, Array]:
    """The tables lie end to end. Return each trait's step in each table, and where they start."""
    sizes = dict(zip(FEATURES, feature_sizes(inventory), strict=True)) | _TRAITS
    effects = (*_GENERAL_EFFECTS, *_OWN_EFFECTS)
    strides = np.zeros((len(sizes), len(effects)), np.float32)
    for e, names in enumerate(effects):
        for k, name in enumerate(names):
            strides[list(sizes).index(name), e] = prod(sizes[later] for later in names[k + 1 :])
    return strides, first_inputs([*(prod(sizes[n] for n in names) for names in effects), 0])


def _table_rows(contexts: Array, inventory: Inventory) -> tuple[Array, Array]:
    """Return which phones are vowels, and the (vowels, effects) rows that they use."""
    (vowels,) = ((contexts[:, _PLACE] == VOWEL) & (contexts[:, _PHONE] != PAUSE_ID)).nonzero()
    strides, starts = _layout(inventory)
    return vowels, (_with_traits(contexts[vowels]) @ strides).astype(np.int32) + starts[:-1]


@kernel
def _with_traits(syllables: Array) -> Array:
    """Add the columns of `_TRAITS` to the contexts of syllables' vowels."""
    count, width = syllables.shape
    table = np.zeros((count, width + _TRAIT_COUNT), np.float32)
    prominences = np.empty(count, np.int64)
    for i in range(count):
        for k in range(width):
            table[i, k] = syllables[i, k]
        prominences[i] = _prominence(syllables[i, _STRESS], syllables[i, _WORD_CLASS])

    first = 0  # a phrase is the syllables from `first` to `end`
    while first < count:
        end, accents = first, 0
        while end < count and (end == first or syllables[end, _SYLLABLES_BEFORE]):
            accents += prominences[end] == _ACCENTED
            end += 1
        before, since = 0, _BEFORE_ANY_ACCENT
        for i in range(first, end):
            is_accented = prominences[i] == _ACCENTED
            if is_accented:
                since = 0
            elif before:
                since = min(since + 1, _MOST_SINCE_ACCENT)
            traits = table[i, width:]
            traits[_PROMINENCE] = prominences[i]
            traits[_PREVIOUS] = prominences[i - 1] if i > first else _BEYOND_THE_PHRASE
            traits[_NEXT] = prominences[i + 1] if i + 1 < end else _BEYOND_THE_PHRASE
            traits[_ACCENTS_BEFORE] = min(before, _MOST_ACCENTS_BEFORE)
            traits[_ACCENTS_AFTER] = min(accents - before - is_accented, _MOST_ACCENTS_AFTER)
            traits[_SINCE_ACCENT] = since
            traits[_EIGHTH] = _EIGHTHS * (i - first) // (end - first)
            traits[_ENDS_SENTENCE] = syllables[i, _PHRASE_END] > _COMMA  # the later marks all do
            before += is_accented
        first = end
    return table


@bare_kernel
def _prominence(stress: int, word_class: int) -> int:
    if word_class != CONTENT_WORD:
        return _STRESSED_FUNCTION if stress == MAIN_STRESS else _WEAK_FUNCTION
    if stress == MAIN_STRESS:
        return _ACCENTED
    return _LESSER if stress else _WEAK
