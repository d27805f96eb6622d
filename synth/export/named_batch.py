"""A folder of files with given names, as `vc convert` writes them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from synth.export.batch import RECORD, Batch, Finished
from voices.files import require_outputs

_ENTRY = re.compile(r"(?m)^([^/\n]+) (\d+-[0-9a-f]{8})$")


class NamedBatch(Batch):
    """Has a `Batch`'s guards, but leaves an earlier run's other files where they are."""

    def __init__(
        self, folder: Path, names: Iterable[str], inputs: Sequence[Path], *, force: bool = False
    ) -> None:
        super().__init__(folder, 0, [], inputs, force=force)
        self._names = set(names)
        present = sorted(name for name in self._names if os.path.lexists(folder / name))
        require_outputs([folder / name for name in present], inputs)
        self._require_ours(present)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        with super().writing() as draft:
            yield draft
            replaced = {file.name for file in self._written}
            self._written += [f for f in self._earlier.values() if f.name not in replaced]
            self._earlier, self._changed = {}, set()  # so that nothing is cleared or remarked on

    def _recorded(self) -> set[Finished]:
        path = self._folder / RECORD
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        return {Finished(*entry) for entry in _ENTRY.findall(text)}
