"""A folder of files that one command writes, as `say --lines --out-dir` does.

A user's own recordings may have the same names as ours. So the folder has a hidden *record* of the
files that unisel wrote, with their checksums, and a rerun replaces or deletes only those. A file
may also have an *owner*, such as one book. Then only a run for that owner counts it as its own.
"""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from costs.common.drafts import drafting
from costs.common.errors import UniselError, log
from costs.common.files import new_file, os_errors_as, require_outputs, require_outside_voices

RECORD = ".unisel-written"
NUMBERED = r"\d+\.\w+"  # the names that `numbered_stems` begins
_ENTRY = re.compile(r"(?m)^([^/\n]+) (\d+-[0-9a-f]{8})(?: (\w+))?$")  # name, checksum, owner
_FEWEST_DIGITS = 4
_BLOCK = 2**20  # bytes


class Finished(NamedTuple):
    """A file that has been written in full, with a checksum that shows any later change."""

    name: str
    checksum: str

    @classmethod
    def of(cls, path: Path) -> Self:
        size = crc = 0  # CRC-32 is quick, and only has to show edits, not forgeries
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                size, crc = size + len(block), zlib.crc32(block, crc)
        return cls(path.name, f"{size}-{crc:08x}")


def numbered_stems(count: int) -> list[str]:
    """Return 0000, 0001, ..., with enough digits to sort in order."""
    digits = max(_FEWEST_DIGITS, len(str(count - 1)))
    return [f"{number:0{digits}d}" for number in range(count)]


class Batch:
    """One run that will write files with these `names` to `folder`.

    An earlier run's other files are deleted if their names match the regular expression `clear`.
    New files are recorded under `owner`. `is_ours` says whether a recorded owner is this one.

    The constructor only checks. It refuses to replace one of the `inputs`. Without `force`, it
    also refuses to replace a file that an earlier run did not write, or that has been changed.
    """

    def __init__(
        self,
        folder: Path,
        names: Iterable[str],
        inputs: Iterable[Path] = (),
        *,
        clear: str = "",
        force: bool = False,
        owner: str = "",
        is_ours: Callable[[str], bool] = lambda owner: not owner,
    ) -> None:
        self._folder, self._names, self._force, self._owner = folder, set(names), force, owner
        require_outside_voices(folder / RECORD)
        with os_errors_as(f"cannot read the folder {folder}"):
            listed = {path.name for path in folder.iterdir()} if folder.exists() else set()
            # Ask the file system which names are taken, since it may ignore case.
            taken = {name for name in self._names if listed and os.path.lexists(folder / name)}
            owners = {file: who for file, who in self._recorded().items() if file.name in listed}
            recorded = {file for file, who in owners.items() if is_ours(who)}
            named = {file.name for file in recorded}
            touched = {n for n in named if n in self._names or re.fullmatch(clear, n)}
            plain = [folder / name for name in touched if self._is_plain_file(name)]
            # The files that this run may replace or delete: ours, and unchanged.
            self._earlier = {f.name: f for f in map(Finished.of, plain) if f in recorded}
        self._changed = touched - self._earlier.keys()
        # The part of the record that this run carries over.
        self._untouched = {
            file: who
            for file, who in sorted(owners.items())
            if not (file in recorded and file.name in touched)
        }
        at_stake = sorted({*taken, *self._earlier, *(listed & {RECORD})})
        require_outputs([folder / name for name in at_stake], inputs)
        self._require_ours(sorted(taken))

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a draft folder for the files. If the block succeeds, clear the surplus ones."""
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
            written = {file.name for file in self._written}
            self._untouched = {
                f: who for f, who in self._untouched.items() if f.name not in written
            }
            not_redone = (self._earlier.keys() & self._names) - written
            self._save_record([*self._written, *(self._earlier[name] for name in not_redone)])
        if kept := sorted(self._changed - self._names):
            log.warning("kept %s of an earlier run, since it has been changed", self._listed(kept))

    def publish(self, files: Sequence[Finished]) -> None:
        """Move whole files from the draft folder to their places."""
        self._require_ours([f.name for f in files if os.path.lexists(self._folder / f.name)])
        # The record comes first, so that it has every file however the run is cut short.
        self._record.write(_lines(dict.fromkeys(files, self._owner)))
        self._record.flush()
        for file in files:
            (self._draft / file.name).replace(self._folder / file.name)
        self._written += files

    def _require_ours(self, names: Sequence[str]) -> None:
        theirs = [name for name in names if name not in self._earlier]
        if theirs and not self._force:
            raise UniselError(
                f"{self._listed(theirs)} would be lost: unisel did not write it, wrote it for"
                " something else, or it has been changed since. Choose another folder, or replace"
                " it with --force"
            )

    def _is_plain_file(self, name: str) -> bool:
        """A link or a read-only file counts as changed, since unisel makes neither."""
        path = self._folder / name
        return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK | os.W_OK)

    def _recorded(self) -> dict[Finished, str]:
        """Return the owner of each file in the record."""
        path = self._folder / RECORD
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        return {Finished(name, checksum): owner for name, checksum, owner in _ENTRY.findall(text)}

    def _save_record(self, files: Iterable[Finished]) -> None:
        owners = self._untouched | dict.fromkeys(files, self._owner)
        with new_file(self._folder / RECORD) as draft:
            draft.write_text(_lines(owners), encoding="utf-8")

    def _listed(self, names: Sequence[str]) -> str:
        more = f" (and {len(names) - 1} more)" if len(names) > 1 else ""
        return f"{self._folder / names[0]}{more}"


def _lines(owners: Mapping[Finished, str]) -> str:
    return "".join(f"{f.name} {f.checksum} {owner}".rstrip() + "\n" for f, owner in owners.items())
