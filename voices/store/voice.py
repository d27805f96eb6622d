"""A voice, ready to speak with: its recordings, their units, and its target model."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.common.files import digest
from costs.common.progress import Progress, silent
from costs.common.workers import in_threads
from costs.phones import PhoneSet
from voices.language.context import COLUMN
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.store.built_in import SEED_TUNE
from voices.store.cache.lookup import cached_arrays
from voices.store.derive import analyse, derive_arrays
from voices.store.manifest import MODEL_PREFIX
from voices.store.model import tune
from voices.store.model.target_model import TargetModel
from voices.store.reader import StoredVoice, read_voice
from voices.store.recording import Recording, recordings_from
from voices.store.summary import Summary
from voices.store.units import HALVES, first_half


@dataclass(frozen=True)
class Voice:
    """Phone p is units 2p and 2p + 1, and unit u + 1 follows u in its recording."""

    folder: Path
    fingerprint: str  # changes when the files or the schema do
    summary: Summary
    inventory: Inventory
    names: list[str]  # of the recordings
    audio: Array  # int16: the recordings, end to end
    f0: Array  # Hz every 10 ms along the audio; 0 where unvoiced
    recording_starts: Array  # (recordings + 1,) samples
    unit_starts: Array  # (units + 1,) samples
    contexts: Array  # (phones, len(FEATURES)) uint8
    measures: Array  # (units, len(MEASURES)) float32
    model: TargetModel
    alignments: bytes = field(repr=False)  # JSON, which `recordings` parses

    @property
    def sample_rate(self) -> int:
        return self.summary.sample_rate

    @property
    def language(self) -> Language:
        return self.inventory.language

    @property
    def phones(self) -> PhoneSet:
        return self.inventory.phones

    @property
    def phone_ids(self) -> Array:
        """For each recorded phone, in order, which of `phones` it is."""
        return self.contexts[:, COLUMN["phone"]]

    @property
    def phone_starts(self) -> Array:
        """The sample at which each recorded phone starts, and then the total."""
        return self.unit_starts[::HALVES]

    @property
    def phone_cuts(self) -> Array:
        """The sample at which each recorded phone is cut into its two units."""
        return self.unit_starts[1::HALVES]

    @property
    def phone_recordings(self) -> Array:
        """The number of each recorded phone's recording."""
        return self.recordings_of(first_half(np.arange(len(self.contexts))))

    @property
    def prosody(self) -> Array:
        """(units, 2, 3): the energy, pitch and voicing at each unit's start and end."""
        return self._often_read["prosody"]

    @property
    def durations(self) -> Array:
        """Each unit's measure "duration", in log2 seconds."""
        return self._often_read["durations"]

    @cached_property
    def _often_read(self) -> dict[str, Array]:
        """Copies of the few measures that speaking reads, so that the rest can stay on disk."""

        def copy() -> dict[str, Array]:
            moments = self.measures[:, :-1].reshape(len(self.measures), 3, -1)  # start, mean, end
            return {"prosody": moments[:, ::2, :3].copy(), "durations": self.measures[:, -1].copy()}

        return self.derived("prosody", copy, code=[__file__])

    @cached_property
    def tune_model(self) -> tune.TuneModel:
        """It is learned in a moment, so it is kept in the cache and not with the voice."""

        def learn() -> dict[str, Array]:
            from threadpoolctl import threadpool_limits

            examples = self.contexts, self.measures, self.phone_recordings
            with threadpool_limits(1):  # or rounding would depend on the number of cores
                return tune.TuneModel.fit(*examples, self.inventory, np.load(SEED_TUNE)).to_arrays()

        arrays = self.derived("tune", learn, code=[tune.__file__, str(SEED_TUNE)])
        return tune.TuneModel.from_arrays(arrays, self.inventory)

    @property
    def identity(self) -> str:
        """The same for every copy of a voice, wherever it lies and whatever its format."""
        return identity(self.names, self.recording_starts.tolist())

    @classmethod
    def open(cls, folder: Path, progress: Progress = silent) -> Self:
        """Map a voice into memory, after checking it.

        If another version of unisel built it, its units and target model are derived again, once,
        into the cache. The folder is only ever read.
        """
        stored = read_voice(folder)
        derived = stored.arrays if stored.is_current else _derive_again(stored, progress)
        return cls(
            folder=stored.folder,
            fingerprint=stored.fingerprint,
            summary=stored.summary,
            inventory=stored.inventory,
            names=stored.names,
            audio=stored.arrays["audio"],
            f0=derived["f0"],
            recording_starts=stored.arrays["recording_starts"],
            unit_starts=derived["unit_starts"],
            contexts=derived["contexts"],
            measures=derived["measures"],
            model=TargetModel.from_arrays(derived, stored.inventory, MODEL_PREFIX),
            alignments=stored.alignments,
        )

    def derived(
        self,
        name: str,
        make: Callable[[], Mapping[str, Array]],
        *,
        code: Sequence[str],
        key: str = "",
    ) -> dict[str, Array]:
        """Return `make`'s arrays, cached until the voice, `key` or a file in `code` changes."""
        sources = [Path(file).read_bytes() for file in code]
        return cached_arrays(self.folder, name, digest(f"{self.fingerprint}{sources}{key}"), make)

    @cached_property
    def spans(self) -> dict[str, tuple[int, int]]:
        """The samples of `audio` at which each named recording starts and ends."""
        return dict(zip(self.names, pairwise(self.recording_starts.tolist()), strict=True))

    def recordings_of(self, units: Array) -> Array:
        """Return the number of each unit's recording."""
        return np.searchsorted(self.recording_starts[:-1], self.unit_starts[units], "right") - 1

    def recordings(self) -> list[Recording]:
        """Return the whole recordings, with their transcripts and alignments."""
        return recordings_from(self.alignments, self.audio, self.recording_starts)


def identity(names: list[str], recording_starts: list[int]) -> str:
    """Tell voices apart by their recordings' names and lengths. Conversion models store this."""
    return digest(json.dumps([names, recording_starts]))


def _derive_again(stored: StoredVoice, progress: Progress) -> dict[str, Array]:
    """Return the arrays that a new build of the same recordings and alignments would store."""
    sample_rate = stored.summary.sample_rate

    def make() -> dict[str, Array]:
        task = partial(analyse, sample_rate=sample_rate, inventory=stored.inventory)
        analyses = in_threads(task, stored.recordings(), progress, "updating the voice")
        return derive_arrays(analyses, sample_rate, stored.inventory, progress=progress)

    return cached_arrays(stored.folder, "updated voice", digest(stored.fingerprint), make)
