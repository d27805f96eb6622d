"""One sentence on its way from words to samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from costs.common.arrays import Array
from costs.phones import PAUSE_ID
from voices.language.context import COLUMN, MAIN_STRESS, VOWEL
from voices.language.inventory import CONTENT_WORD
from voices.language.text.cues import Cue, Style
from voices.language.utterance import PUNCTUATION, Word, phones_of, with_pauses
from voices.store.units import HALVES, first_half
from voices.store.voice import Voice

#: A sentence starts in the middle of one pause and ends in the middle of another. This takes the
#: halves of all its phones to the units that are spoken.
SPOKEN_HALVES = slice(1, -1)
#: Is told the name of each stage as it ends, so that the stages can be timed.
StepDone = Callable[[str], None]
Source = tuple[str, float, float]  # a recording's name, and the seconds of a start and end in it
_MOST_SYLLABLES_AFTER = 3  # that may follow the vowel on which a question's rise starts


def untimed(stage: str) -> None:
    pass


class Selection(NamedTuple):
    """A path through the lattice, with one item for each column."""

    units: Array
    target_costs: Array
    join_costs: Array  # into each unit from the one before
    joins_scored: int  # how many pairs of units the search weighed

    @property
    def joined(self) -> Array:
        """Whether each unit meets a join, rather than following the one before in its recording."""
        return np.append(False, np.diff(self.units) != 1)


class Sources:
    """Where units were cut from, looked up only when asked for. A pickle leaves the voice out."""

    def __init__(self, voice: Voice, units: Array) -> None:
        self._voice, self._units = voice, units

    def __iter__(self) -> Iterator[Source]:
        return iter(self._listed)

    def __getstate__(self) -> dict[str, list[Source]]:
        return {"_listed": self._listed}

    @cached_property
    def _listed(self) -> list[Source]:
        voice, units = self._voice, self._units
        recordings = voice.recordings_of(units)
        first = voice.recording_starts[recordings]
        starts = (voice.unit_starts[units] - first) / voice.sample_rate
        ends = (voice.unit_starts[units + 1] - first) / voice.sample_rate
        names = [voice.names[number] for number in recordings]
        return list(zip(names, starts.tolist(), ends.tolist(), strict=True))


class Styles(NamedTuple):
    """The fields of a `Style`, by unit."""

    speed: Array
    pitch: Array
    gain: Array


@dataclass(eq=False)
class Utterance:
    """Reading makes one, and each later stage fills in or changes the fields below `contexts`.

    Arrays "by unit" have a row for each half-phone that is spoken, in order.
    """

    words: list[Word]
    cues: list[Cue]  # how and where each word was written
    contexts: Array  # (phones, features), for the words' phones and the pauses around phrases
    targets: Array = field(init=False, repr=False)  # by unit, the predicted measures, standardised
    tune: Array = field(init=False, repr=False)  # by unit, the planned pitch in log2 Hz
    selection: Selection = field(init=False, repr=False)  # the voice's unit for each half-phone
    sources: Sources = field(init=False, repr=False)  # where each of those was cut from
    audio: Array = field(init=False, repr=False)  # float32
    offsets: Array = field(init=False, repr=False)  # the sample where each unit starts; the total
    # Where each phrase fades in and out. These are counted in units, so that retiming keeps them.
    fades: Array = field(init=False, repr=False)

    @property
    def phones(self) -> list[str]:
        """The names of the phones, with their stress, and of the pauses."""
        return phones_of(with_pauses(self.words))

    @cached_property
    def phone_of_unit(self) -> Array:
        """By unit, which of the voice's phones it is half of."""
        return self.contexts[:, COLUMN["phone"]].repeat(HALVES)[SPOKEN_HALVES]

    @cached_property
    def is_pause(self) -> Array:
        """By unit, whether it is half of a pause."""
        return self.phone_of_unit == PAUSE_ID

    @cached_property
    def rising(self) -> slice | None:
        """The units over which the pitch rises, if this is a yes/no question."""
        if not (phones := _rising_phones(self.contexts)):
            return None
        unspoken = SPOKEN_HALVES.start
        return slice(first_half(phones.start) - unspoken, first_half(phones.stop) - unspoken)

    @cached_property
    def styles(self) -> Styles | None:
        """How each unit is to be said, or None if all are said plainly."""
        styles = [cue.style for cue in self.cues]
        if styles.count(styles[0]) < len(styles):
            return Styles(*np.array(styles, float)[self.word_of_unit].T)
        if styles[0] == Style():
            return None
        return Styles(*np.full((len(self.is_pause), len(styles[0])), styles[0], float).T)

    @cached_property
    def word_units(self) -> Array:
        """(words, 2): each word's first unit, and the unit after its last."""
        spans, unit = [], 1  # after the opening half-pause
        for word in self.words:
            end = unit + HALVES * len(word.phones)
            spans.append((unit, end))
            unit = end + HALVES if word.punctuation else end
        return np.array(spans)

    @property
    def word_of_unit(self) -> Array:
        """By unit, the number of its word. Half a pause goes with the word that it touches."""
        starts, ends = self.word_units.T
        borders = (ends[:-1] + starts[1:]) // 2
        return np.searchsorted(borders, np.arange(len(self.phone_of_unit)), "right")


def _rising_phones(contexts: Array) -> range | None:
    """Return the phones from a yes/no question's last accented vowel to its end, if it is one."""
    phones = contexts[:-1]  # without the closing pause
    if phones[-1, COLUMN["phrase_end"]] != PUNCTUATION.index("?"):
        return None
    last_pause = np.flatnonzero(phones[:, COLUMN["phone"]] == PAUSE_ID)[-1]
    vowels = phones[:, COLUMN["place_in_syllable"]] == VOWEL
    vowels &= phones[:, COLUMN["syllables_after_in_phrase"]] <= _MOST_SYLLABLES_AFTER
    vowels[: last_pause + 1] = False
    accented = vowels & (phones[:, COLUMN["stress"]] == MAIN_STRESS)
    accented &= phones[:, COLUMN["word_class"]] == CONTENT_WORD
    choices = np.flatnonzero(accented if accented.any() else vowels)
    return range(int(choices[-1]), len(phones)) if len(choices) else None
