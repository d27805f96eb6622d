"""Finding the recordings of a corpus, and the transcript and labels of each."""

import logging
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from costs.audio import AUDIO_SUFFIXES
from costs.errors import UniselError
from voices.files import explained, read_text
from voices.label_files import grid_transcript, has_phones
from voices.transcripts import Transcripts, read_metadata, read_prompts

log = logging.getLogger("unisel")

PROMPTS = "etc/txt.done.data"
_LISTS = {"txt.done.data": read_prompts, "metadata.csv": read_metadata}
_PARTNER_SUFFIXES = (".txt", ".lab", ".textgrid")
_LICENCES = ("copying", "license", "licence")


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    audio: Path
    labels: Path | None


@dataclass(frozen=True)
class Corpus:
    entries: list[Entry]  # in name order
    left_out: dict[str, str]  # why each other name has no entry
    licences: list[Path]


def read_corpus(folder: Path, exclude: Sequence[str] = (), encoding: str | None = None) -> Corpus:
    """Read a corpus in any layout. `exclude` has glob patterns for names to pass over."""
    if not folder.is_dir():
        raise UniselError(f"there is no corpus folder {folder}")
    paths = _files(folder)
    listed = Transcripts()
    for path in paths:
        # Only the folder's own list counts: one further down is some other corpus's.
        if path.name.lower() in _LISTS and len(path.relative_to(folder).parts) <= 2:
            _LISTS[path.name.lower()](path, encoding, listed)
            break
    audio = _Files(folder, paths, AUDIO_SUFFIXES)
    partners = _Files(folder, paths, _PARTNER_SUFFIXES)

    left_out = dict(listed.faults)
    named: dict[str, list[Path]] = {name: audio.called(name) for name in listed.texts}
    claimed = {path.with_suffix("") for found in named.values() for path in found}
    for name in audio.names():
        if (found := audio.called(name))[0].with_suffix("") not in claimed:
            named.setdefault(name, found)
    if not listed.texts:
        notes = ("readme", *_LICENCES)
        orphans = (n for n in partners.names() if not audio.called(PurePosixPath(n).name))
        named |= {name: [] for name in orphans if not name.lower().startswith(notes)}

    excluded = _matching(named, exclude)
    entries = []
    for name in sorted(named.keys() - excluded - left_out.keys()):
        try:
            if not named[name]:
                raise UniselError("it has no audio file")
            if len({path.parent for path in named[name]}) > 1:
                raise UniselError(f"it could be any of {', '.join(map(str, named[name]))}")
            others = partners.beside(named[name][0], alone=audio.is_unique(named[name][0]))
            entries.append(_entry(name, listed.texts.get(name), named[name][0], others, encoding))
        except UniselError as error:
            left_out[name] = str(error)
    licences = [p for p in paths if p.parent == folder and p.name.lower().startswith(_LICENCES)]
    return Corpus(entries, {n: why for n, why in left_out.items() if n not in excluded}, licences)


def _entry(
    name: str, text: str | None, audio: Path, partners: list[Path], encoding: str | None
) -> Entry:
    labels = next((path for path in partners if has_phones(path, encoding)), None)
    for path in partners:
        if text is None and path.suffix.lower() == ".textgrid":
            text = grid_transcript(path, encoding)
        elif text is None and not has_phones(path, encoding):
            text = read_text(path, encoding).strip()
    if text is None:
        raise UniselError("it has no transcript")
    return Entry(name, text, audio, labels)


class _Files:
    """The files of some kinds, by name, whatever the letter case or the coding of accents."""

    def __init__(self, folder: Path, paths: Iterable[Path], suffixes: Sequence[str]) -> None:
        self._folder = folder
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for suffix in suffixes:  # the preferred kind first
            for path in paths:
                if path.suffix.lower() == suffix:
                    self._by_stem[_folded(path.stem)].append(path)

    def called(self, name: str) -> list[Path]:
        """Return the files whose paths end in `name`; of those, the ones that fit it best."""
        wanted = PurePosixPath(name)
        found = self._by_stem.get(_folded(wanted.name), [])
        exact = [path for path in found if self._relative(path) == name]
        inside = [
            path
            for path in found
            if _folded(f"/{self._relative(path)}").endswith(_folded(f"/{name}"))
        ]
        usual = [path for path in inside if path.parent.name.lower() in ("wav", "wavs")]
        fitting = exact or usual or inside or found
        return [path for path in fitting if path.stem == wanted.name] or fitting

    def beside(self, audio: Path, *, alone: bool) -> list[Path]:
        """Return a recording's partners: from any folder if it is `alone` in having its name."""
        found = self._by_stem.get(_folded(audio.stem), [])
        own = [path for path in found if path.parent == audio.parent]
        mirrored = [path for path in found if path.parent.name in (audio.parent.name, "lab")]
        return [
            *dict.fromkeys(
                [*own, *mirrored, *found] if alone else own or mirrored[: len(mirrored) == 1]
            )
        ]

    def is_unique(self, path: Path) -> bool:
        return len({other.parent for other in self._by_stem[_folded(path.stem)]}) == 1

    def names(self) -> list[str]:
        """Name each file by its stem, or by its path where another folder has the same stem."""
        paths = (path for found in self._by_stem.values() for path in found)
        return [
            *{path.stem if self.is_unique(path) else self._relative(path): None for path in paths}
        ]

    def _relative(self, path: Path) -> str:
        return path.relative_to(self._folder).with_suffix("").as_posix()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _files(folder: Path) -> list[Path]:
    """List the files that are not hidden, those nearest the top first."""
    paths, seen = [], set()
    with explained(f"cannot read {folder}"):
        for parent, folders, files in os.walk(folder, followlinks=True):
            seen.add(os.path.realpath(parent))
            fresh = (f for f in folders if os.path.realpath(Path(parent, f)) not in seen)
            folders[:] = sorted(name for name in fresh if not name.startswith("."))
            paths += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted(paths, key=lambda path: (len(path.parts), path))


def _matching(names: Iterable[str], patterns: Sequence[str]) -> set[str]:
    matched: set[str] = set()
    for pattern in patterns:
        found = {n for n in names if any(fnmatchcase(x, pattern) for x in (n, n.split("/")[-1]))}
        if not found:
            log.warning("no recording's name matches the exclusion %r", pattern)
        matched |= found
    return matched
