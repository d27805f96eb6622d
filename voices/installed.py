"""Things that are known by name, voices or conversions: one built in, and those the user adds."""

import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from costs.common.errors import UniselError

_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class Installed:
    kind: str  # "voice" or "conversion"
    built_in: Path
    suffix: str = ""  # of each file's name
    marker: str = ""  # a file that must be inside, if each is a folder

    @property
    def folder(self) -> Path:
        return platformdirs.user_data_path("unisel") / f"{self.kind}s"

    def names(self) -> list[str]:
        """Return the name of the built-in one, and then of each installed one."""
        markers = self.folder.glob(str(Path(f"*{self.suffix}", self.marker)))
        found = (path.relative_to(self.folder).parts[0] for path in markers)
        names = {name.removesuffix(self.suffix) for name in found} - {self.built_in.stem}
        return [self.built_in.stem, *sorted(filter(_NAME.fullmatch, names))]

    def place_for(self, name: str) -> Path:
        """Return where the one of this name is, or would be, installed."""
        if name == self.built_in.stem:
            raise UniselError(
                f"{name} is the built-in {self.kind}, which cannot be replaced or removed"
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
        return self.built_in if name == self.built_in.stem else self.place_for(name)

    def unknown(self, name: str) -> UniselError:
        return UniselError(
            f"there is no {self.kind} {name!r}; installed: {', '.join(self.names())}"
        )
