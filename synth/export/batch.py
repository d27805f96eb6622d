"""A folder of numbered files, as `say --lines --out-dir` writes them.

People keep their own recordings under such names too. So the folder has a hidden record of the
files that unisel wrote, with their checksums, and a rerun replaces or clears only those.
"""

import logging
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from costs.errors import UniselError
from voices.drafts import drafting
from voices.files import new_file, os_errors_as, require_outputs, require_outside_voices

log = logging.getLogger("unisel")

RECORD = ".unisel-written"
_ENTRY = re.compile(r"(?m)^(\d+\.\w+) (\d+-[0-9a-f]{8})$")
_FEWEST_DIGITS = 4
_BLOCK = 2**20  # bytes


class Finished(NamedTuple):
    """A whole file, and what tells whether it has been changed."""

    name: str
    checksum: str

    @classmethod
    def of(cls, path: Path) -> Self:
        size = crc = 0  # CRC-32 is quick, and only has to show an honest edit
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                size, crc = size + len(block), zlib.crc32(block, crc)
        return cls(path.name, f"{size}-{crc:08x}")


class Batch:
    """Will write `count` sets of files to `folder`: 0000, 0001, ..., each with all the `suffixes`.

    Making one changes nothing. It refuses a folder where one of the `inputs` would be lost, or,
    without `force`, any other file that an earlier run did not leave just so.
    """

    def __init__(
        self,
        folder: Path,
        count: int,
        suffixes: Sequence[str],
        inputs: Iterable[Path] = (),
        *,
        force: bool = False,
    ) -> None:
        digits = max(_FEWEST_DIGITS, len(str(count - 1)))  # so that names sort in order
        self.stems = [f"{number:0{digits}d}" for number in range(count)]
        self._folder, self._force = folder, force
        self._names = {stem + suffix for stem in self.stems for suffix in suffixes}
        require_outside_voices(folder / RECORD)
        with os_errors_as(f"cannot read the folder {folder}"):
            present = {path.name for path in folder.iterdir()} if folder.exists() else set()
            recorded = self._recorded()
            named = present & {file.name for file in recorded}
            plain = [folder / name for name in named if self._is_plain_file(name)]
            self._earlier = {f.name: f for f in map(Finished.of, plain) if f in recorded}
        self._changed = named - self._earlier.keys()
        at_stake = sorted(present & {*self._names, *self._earlier, RECORD})
        require_outputs([folder / name for name in at_stake], inputs)
        self._require_ours(sorted(present & self._names))

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a draft folder for the files. If the block succeeds, clear the earlier run's."""
        self._written: list[Finished] = []
        with os_errors_as(f"cannot write to the folder {self._folder}"):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._save_record(self._earlier.values())
            with (
                drafting(self._folder / "speech") as self._draft,
                (self._folder / RECORD).open("a", encoding="utf-8") as self._record,
            ):
                self._draft.mkdir()
                yield self._draft
            for name in self._earlier.keys() - self._names:
                (self._folder / name).unlink(missing_ok=True)
            self._save_record(self._written)
        if kept := sorted(self._changed - self._names):
            log.warning("kept %s of an earlier run, since it has been changed", self._listed(kept))

    def publish(self, files: Sequence[Finished]) -> None:
        """Move whole files from the draft folder to their places."""
        self._require_ours([f.name for f in files if os.path.lexists(self._folder / f.name)])
        # The record comes first, so that it has every file however the run is cut short.
        self._record.write(_lines(files))
        self._record.flush()
        for file in files:
            (self._draft / file.name).replace(self._folder / file.name)
        self._written += files

    def _require_ours(self, names: Sequence[str]) -> None:
        theirs = [name for name in names if name not in self._earlier]
        if theirs and not self._force:
            raise UniselError(
                f"{self._listed(theirs)} would be lost: unisel did not write it, or it has been"
                " changed since. Choose another --out-dir, or replace it with --force"
            )

    def _is_plain_file(self, name: str) -> bool:
        """A link is the user's doing, and so is making a file read-only."""
        path = self._folder / name
        return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK | os.W_OK)

    def _recorded(self) -> set[Finished]:
        path = self._folder / RECORD
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        return {Finished(*entry) for entry in _ENTRY.findall(text)}

    def _save_record(self, files: Iterable[Finished]) -> None:
        with new_file(self._folder / RECORD) as draft:
            draft.write_text(_lines(files), encoding="utf-8")

    def _listed(self, names: Sequence[str]) -> str:
        more = f" (and {len(names) - 1} more)" if len(names) > 1 else ""
        return f"{self._folder / names[0]}{more}"


def _lines(files: Iterable[Finished]) -> str:
    return "".join(f"{file.name} {file.checksum}\n" for file in files)
