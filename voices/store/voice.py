"""A stored voice: a folder with a JSON manifest, the alignments, and memory-mapped arrays."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tokenize import TokenError
from typing import Any, Self

import numpy as np

from costs.errors import UniselError
from costs.kernel import Array
from voices.cache import cached, cached_arrays, digest
from voices.files import map_array, sizes_and_dates
from voices.language.context import COLUMN
from voices.store.checks import check_voice
from voices.store.recording import Recording
from voices.store.summary import Summary
from voices.store.target_model import TargetModel
from voices.store.units import HALVES, first_half

FORMAT = "unisel voice"
FORMAT_VERSION = 1
MANIFEST = "voice.json"
ALIGNMENTS = "alignments.jsonl"
MODEL_PREFIX = "model_"
# What reading a damaged file can raise; numpy parses a header as Python source.
_FAULTS = (
    OSError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    RecursionError,
    SyntaxError,
    TokenError,
)


@dataclass(frozen=True)
class Voice:
    """Phone p is units 2p and 2p + 1, and unit u + 1 follows u in its recording."""

    folder: Path
    fingerprint: str  # changes when the files do
    summary: Summary
    names: list[str]  # of the recordings
    audio: Array  # int16: the recordings, end to end
    f0: Array  # Hz every 10 ms along the audio; 0 where unvoiced
    recording_starts: Array  # (recordings + 1,) samples
    unit_starts: Array  # (units + 1,) samples
    contexts: Array  # (phones, len(FEATURES)) uint8
    measures: Array  # (units, len(MEASURES)) float32
    model: TargetModel

    @property
    def sample_rate(self) -> int:
        return self.summary.sample_rate

    @property
    def phone_ids(self) -> Array:
        """For each recorded phone, in order, which of `PHONES` it is."""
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
        """A (units, 2, 3) view of the energy, pitch and voicing at each unit's start and end."""
        return self.measures[:, :-1].reshape(len(self.measures), 3, -1)[:, ::2, :3]

    @property
    def identity(self) -> str:
        """The same for every copy of a voice, wherever it lies and whatever its format."""
        return digest(json.dumps([self.names, self.recording_starts.tolist()]))

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map a voice into memory. It is checked in full once per file size and date."""
        folder = folder.resolve()
        manifest = read_manifest(folder)
        try:
            files = [folder / name for name in manifest["files"]]
            arrays = {path.stem: map_array(path) for path in files if path.suffix == ".npy"}
            model = {
                n.removeprefix(MODEL_PREFIX): a
                for n, a in arrays.items()
                if n.startswith(MODEL_PREFIX)
            }
            voice = cls(
                folder,
                sizes_and_dates([folder / MANIFEST, *files]),
                Summary(**manifest["summary"]),
                manifest["recordings"],
                model=TargetModel.from_arrays(model),
                **{
                    name: array
                    for name, array in arrays.items()
                    if not name.startswith(MODEL_PREFIX)
                },
            )
            checksums = {ALIGNMENTS: "", **manifest["files"]}
            cached(folder, "check", voice.fingerprint, lambda _: check_voice(voice, checksums), str)
        except _FAULTS as error:
            raise _damaged(folder, error) from None
        return voice

    def derived(
        self,
        name: str,
        make: Callable[[], Mapping[str, Array]],
        *,
        code: Sequence[str],
        key: str = "",
    ) -> dict[str, Array]:
        """Cache what `make` gives until the voice, the source files in `code` or `key` change."""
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
        lines = (self.folder / ALIGNMENTS).read_bytes().splitlines()
        audio = np.split(self.audio, self.recording_starts[1:-1])
        return [Recording.from_json(json.loads(x), a) for x, a in zip(lines, audio, strict=True)]


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise UniselError(f"{folder} is not a voice: it has no {MANIFEST}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ValueError(f"{MANIFEST} is another program's")
        if manifest["version"] > FORMAT_VERSION:
            raise UniselError(
                f"the voice {folder} has format {manifest['version']}, but this unisel reads up"
                f" to {FORMAT_VERSION}: upgrade unisel"
            )
        for name in {ALIGNMENTS: "", **manifest["files"]}:
            if not re.fullmatch(r"\w+\.\w+", name) or (folder / name).is_symlink():
                raise ValueError(f"{name} leads outside the voice")
    except _FAULTS as error:
        raise _damaged(folder, error) from None
    return manifest


def _damaged(folder: Path, error: Exception) -> UniselError:
    cause = f"{error} is missing" if isinstance(error, KeyError) else error
    return UniselError(f"the voice {folder} is damaged ({cause}): copy or build it again")
