"""Things that are known by name, voices or conversions: those built in, and those the user adds."""

import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from costs.common.errors import UniselError

_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class Installed:
    kind: str  # "voice" or "conversion"
    built_in: tuple[Path, ...]
    suffix: str = ""  # of each file's name
    marker: str = ""  # a file that must be inside, if each is a folder
    # Built-in names that were free in an earlier release. A user's own of that name keeps it.
    once_free: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return platformdirs.user_data_path("unisel") / f"{self.kind}s"

    def names(self) -> list[str]:
        """Return the names of the built-in ones, and then of the installed ones."""
        return [*self.built_in_paths(), *self._users_names()]

    def built_in_paths(self) -> dict[str, Path]:
        """Return the built-in ones by name, less any that the user's own hides."""
        users = self._users_names()
        return {path.stem: path for path in self.built_in if path.stem not in users}

    def _users_names(self) -> list[str]:
        markers = self.folder.glob(str(Path(f"*{self.suffix}", self.marker)))
        found = (path.relative_to(self.folder).parts[0] for path in markers)
        reserved = {path.stem for path in self.built_in} - set(self.once_free)
        names = {name.removesuffix(self.suffix) for name in found} - reserved
        return sorted(filter(_NAME.fullmatch, names))

    def place_for(self, name: str) -> Path:
        """Return where the one of this name is, or would be, installed."""
        if name in self.built_in_paths():
            raise UniselError(
                f"{name} is a built-in {self.kind}, which cannot be replaced or removed"
            )
        if not _NAME.fullmatch(name):
            raise UniselError(
                f"{name!r} is no name for a {self.kind}: use up to 64 letters, digits, '_', '-'"
                " and '.'"
            )
        return self.folder / f"{name}{self.suffix}"

    def path_of(self, name: str) -> Path:
        """Return the path of the one with this name. A name is never taken for a path."""
        if name not in self.names():
            raise self.unknown(name)
        return self.built_in_paths().get(name) or self.place_for(name)

    def unknown(self, name: str) -> UniselError:
        return UniselError(
            f"there is no {self.kind} {name!r}; installed: {', '.join(self.names())}"
        )
