"""Finding files by name, whatever the letter case or the coding of accents."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from costs.common.errors import log
from costs.common.files import os_errors_as


def visible_files(folder: Path) -> list[Path]:
    """List the files in and below a folder that are not hidden, those nearest the top first."""
    paths, seen = [], set()
    with os_errors_as(f"cannot read {folder}"):
        for parent, folders, files in os.walk(folder, followlinks=True):
            seen.add(os.path.realpath(parent))
            fresh = (name for name in folders if os.path.realpath(Path(parent, name)) not in seen)
            folders[:] = sorted(name for name in fresh if not name.startswith("."))
            paths += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted(paths, key=lambda path: (len(path.parts), path))


class FileIndex:
    """The files that have one of `suffixes`. Files of one name come in the order of those."""

    def __init__(self, folder: Path, paths: Sequence[Path], suffixes: Sequence[str]) -> None:
        self._folder = folder
        self._paths = [p for suffix in suffixes for p in paths if p.suffix.lower() == suffix]
        self._by_ending: dict[str, list[Path]] = defaultdict(list)
        self._folders: dict[str, set[Path]] = defaultdict(set)
        self._by_number: dict[str, set[str]] = defaultdict(set)
        for path in self._paths:
            if path.stem.isdecimal():
                self._by_number[path.stem.lstrip("0")].add(path.stem)
            self._folders[_folded(path.stem)].add(path.parent)
            for ending in _endings(self._relative(path)):
                self._by_ending[ending].append(path)

    def called(self, name: str) -> list[Path]:
        """Return the files that a name such as "ann/0001" could mean.

        Those that match most of its folders are preferred, then those in a folder `wav` or `wavs`,
        and then those in the same letter case.
        """
        found = next(filter(None, map(self._by_ending.get, _endings(f"/{name}"))), [])
        usual = [path for path in found if path.parent.name.lower() in ("wav", "wavs")] or found
        return [path for path in usual if path.stem == name.rpartition("/")[2]] or usual

    def zero_padded(self, number: str) -> list[str]:
        """Return the names of the files that are this number with zeros before it."""
        return sorted(self._by_number.get(number.lstrip("0"), ()))

    def beside(self, audio: Path, *, anywhere: bool) -> list[Path]:
        """Return the files with an audio file's name that lie in its folder.

        If there are none, a single one in another folder of the same name will do. With `anywhere`,
        return those in every folder, the likeliest first.
        """
        own, mirrored, others = (
            self._by_ending.get(_folded(ending), [])
            for ending in (self._relative(audio), f"{audio.parent.name}/{audio.stem}", audio.stem)
        )
        if anywhere:
            return list(dict.fromkeys([*own, *mirrored, *others]))
        return own or (mirrored if len(mirrored) == 1 else [])

    def is_unique(self, path: Path) -> bool:
        """Does only one folder have a file of this name?"""
        return len(self._folders[_folded(path.stem)]) == 1

    def by_name(self) -> dict[str, list[Path]]:
        """Name each file by its stem, or by its path where another folder has the same stem."""
        named = defaultdict(list)
        for path in self._paths:
            named[path.stem if self.is_unique(path) else self._relative(path)[1:]].append(path)
        return named

    def _relative(self, path: Path) -> str:
        return "/" + path.relative_to(self._folder).with_suffix("").as_posix()


def _endings(path: str) -> list[str]:
    """'/a/b' -> ['/a/b', 'a/b', 'b']."""
    parts = _folded(path).split("/")
    return ["/".join(parts[i:]) for i in range(len(parts))]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def matching(names: Collection[str], patterns: Sequence[str]) -> set[str]:
    """Return the names that fit any of some glob patterns, with or without their folders."""
    matched: set[str] = set()
    for pattern in patterns:
        found = {n for n in names if any(fnmatchcase(x, pattern) for x in (n, n.split("/")[-1]))}
        if not found:
            log.warning("no recording's name matches the exclusion %r", pattern)
        matched |= found
    return matched
