"""Writing the files of a stored voice."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from costs.common.arrays import Array
from costs.common.files import checksum, save_arrays
from voices.language.inventory import Inventory
from voices.store.manifest import ALIGNMENTS, FORMAT, MANIFEST
from voices.store.recording import Recording
from voices.store.schema import schema_of
from voices.store.summary import Summary


class VoiceWriter:
    """Fills an empty folder: `add` each recording inside a `with` block, and then `finish`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.names: list[str] = []
        self.starts = [0]  # the sample at which each recording starts, and the total

    def __enter__(self) -> Self:
        self._audio = (self._folder / "audio.npy").open("wb")
        self._alignments = (self._folder / ALIGNMENTS).open("wb")
        self._write_header()
        return self

    def add(self, recording: Recording) -> None:
        self._audio.write(recording.audio.astype("<i2").tobytes())
        line = json.dumps(recording.to_json(), separators=(",", ":"))
        self._alignments.write(line.encode() + b"\n")
        self.names.append(recording.name)
        self.starts.append(self.starts[-1] + len(recording.audio))

    def __exit__(self, *error: object) -> None:
        with self._audio, self._alignments:
            self._audio.seek(0)
            self._write_header()  # numpy pads a header so that the length can grow in place

    def finish(
        self,
        summary: Summary,
        inventory: Inventory,
        arrays: Mapping[str, Array],
        licences: Sequence[Path],
    ) -> None:
        """Add the derived arrays, the licences, and the manifest."""
        save_arrays(self._folder, {"recording_starts": np.array(self.starts, np.int64), **arrays})
        manifest = {
            **FORMAT.header(),
            "summary": vars(summary),
            **schema_of(inventory),
            "files": {path.name: checksum(path) for path in sorted(self._folder.iterdir())},
            "licences": {path.name: checksum(path) for path in licences},
            "recordings": self.names,
        }
        for path in licences:
            shutil.copyfile(path, self._folder / path.name)
        (self._folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")

    def _write_header(self) -> None:
        header = {"descr": "<i2", "fortran_order": False, "shape": (self.starts[-1],)}
        np.lib.format.write_array_header_1_0(self._audio, header)
