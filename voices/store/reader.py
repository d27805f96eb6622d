"""Reading and checking the files of a stored voice, as they are."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from costs.common.arrays import Array
from costs.common.files import map_array, sizes_and_dates
from costs.common.formats import field, parsing
from voices.language.inventory import Inventory
from voices.language.utterance import phones_of
from voices.store import checks, schema
from voices.store.cache.lookup import cached
from voices.store.manifest import ALIGNMENTS, FORMAT, MANIFEST, read_manifest
from voices.store.recording import Recording, recordings_from
from voices.store.summary import Summary, coverage


@dataclass(frozen=True)
class StoredVoice:
    folder: Path
    fingerprint: str
    summary: Summary
    inventory: Inventory
    names: list[str]
    alignments: bytes
    arrays: dict[str, Array]  # by the names of their files
    is_current: bool  # has today's schema; if not, use only "audio" and "recording_starts"

    def recordings(self) -> list[Recording]:
        audio, starts = self.arrays["audio"], self.arrays["recording_starts"]
        return recordings_from(self.alignments, audio, starts)


def read_voice(folder: Path) -> StoredVoice:
    """Map a voice's files. They are checked in full the first time, and whenever one changes."""
    stored, checksums = _mapped(folder := folder.resolve())

    def check(entry: Path) -> None:
        with FORMAT.reading(folder):
            _check(stored, checksums)

    # The entry is empty. That it exists shows that these files have passed.
    cached(folder, "check", stored.fingerprint, fill=check, load=str)
    return stored if stored.is_current else _recounted(stored)


def check_voice(folder: Path) -> None:
    """Check a draft in full, raising as `checks` does, and leave nothing in the cache."""
    _check(*_mapped(folder))


def _mapped(folder: Path) -> tuple[StoredVoice, dict[str, str]]:
    """Return a voice that is not yet checked, and the checksums that its files should have."""
    manifest = read_manifest(folder)
    with FORMAT.reading(folder):
        inventory = schema.stored_inventory(manifest, folder)
        files = [folder / name for name in manifest["files"]]
        stamps = sizes_and_dates([folder / MANIFEST, *files])
        with parsing():
            arrays = {path.stem: map_array(path) for path in files if path.suffix == ".npy"}
        stored = StoredVoice(
            folder=folder,
            fingerprint=f"{schema.schema_key(inventory)} {stamps}",
            summary=Summary.from_json(field(manifest, "summary", dict)),
            inventory=inventory,
            names=field(manifest, "recordings", list[str]),
            alignments=(folder / ALIGNMENTS).read_bytes(),
            arrays=arrays,
            is_current=schema.is_current(manifest, inventory),
        )
    return stored, manifest["files"]


def _check(stored: StoredVoice, checksums: dict[str, str]) -> None:
    checks.check_files(stored.folder, checksums)
    checks.check_sample_rate(stored.summary.sample_rate)
    checks.check_audio(stored.arrays, len(stored.names))
    recordings = stored.recordings()
    checks.check_recordings(recordings, stored.names, stored.inventory)
    if stored.is_current:
        checks.check_derived(stored.arrays, recordings, stored.inventory)


def _recounted(stored: StoredVoice) -> StoredVoice:
    """Count the summary's phones again, since the phone set may have changed."""
    phones = (phone for recording in stored.recordings() for phone in phones_of(recording.words))
    counts = coverage(np.array([*map(stored.inventory.phone_id, phones)]), stored.inventory.phones)
    return replace(stored, summary=replace(stored.summary, **counts))
