"""Which files in a voice's folder are the voice's, and which are its user's."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from costs.common.errors import SystemFault, UniselError
from costs.common.files import checksum, os_errors_as
from voices.store.manifest import ALIGNMENTS, MANIFEST, MODEL_PREFIX, read_manifest

# The arrays that a build writes, for when the manifest is damaged and cannot list them.
_USUAL_ARRAYS = ("audio", "recording_starts", "unit_starts", "contexts", "measures", "f0")
_USUAL_MODEL = ("centre", "spread", "means_layer?", "variances_layer?")
#: What a licence that was copied from a corpus may be called.
LICENCE_NAME = re.compile(r"(?i)(?:copying|licen[cs]e)[\w .-]{0,60}")
_PLAIN_LICENCE_NAME = re.compile(r"(?i)(?:copying|licen[cs]e)(?:\.txt|\.md)?")


def own_files(folder: Path) -> list[Path]:
    """Return what a build put in the folder. The manifest is last, so it is deleted last."""
    try:
        manifest = read_manifest(folder)
    except SystemFault:
        raise
    except UniselError:
        stems = [*_USUAL_ARRAYS, *(MODEL_PREFIX + name for name in _USUAL_MODEL)]
        names = {ALIGNMENTS, *(path.name for s in stems for path in folder.glob(f"{s}.npy"))}
    else:
        names = set(manifest["files"])
        if isinstance(licences := manifest.get("licences"), dict):
            copied = (path for path in folder.iterdir() if path.name in licences and path.is_file())
            # A licence that has been edited since is the user's.
            names |= {path.name for path in copied if checksum(path) == licences[path.name]}
    own = [path for path in folder.iterdir() if path.name in names | {MANIFEST}]
    return sorted(own, key=lambda path: path.name == MANIFEST)


def files_to_keep(folder: Path, incoming: Iterable[Path] = ()) -> list[Path]:
    """Return the user's files, which a new voice in this folder must keep. Refuse to lose any.

    `incoming` are files that the new voice must have as they are. A user's file with the name of
    one need not be kept if the two are the same, and is in the way if they are not.
    """
    with os_errors_as(f"cannot write {folder}"):
        if not folder.exists():
            return []
        checksums = {path.name: checksum(path) for path in incoming}
        users = sorted(set(folder.iterdir()) - set(own_files(folder)))
        for path in users:
            if path.is_dir() or (path.name in checksums and checksum(path) != checksums[path.name]):
                raise _in_the_way(path)
    return [path for path in users if path.name not in checksums]


def carry_over(files: Iterable[Path], draft: Path) -> None:
    """Copy the user's files into the draft of the new voice."""
    for path in files:
        if os.path.lexists(draft / path.name):
            raise _in_the_way(path)
        shutil.copy2(path, draft, follow_symlinks=False)


def _in_the_way(path: Path) -> UniselError:
    return UniselError(f"your {path} would be lost: move it out, or give the voice another name")


def licence_files(folder: Path) -> list[Path]:
    """Return the licences that the build copied, edited or not, and one that the user has added.

    The user's must have a plain name, since "licence ideas.txt" is more likely a private note. A
    link is passed over, since it could lead to any of the user's files.
    """
    copied = read_manifest(folder).get("licences")
    names = set(filter(LICENCE_NAME.fullmatch, copied)) if isinstance(copied, dict) else set()
    named = (
        p for p in folder.iterdir() if p.name in names or _PLAIN_LICENCE_NAME.fullmatch(p.name)
    )
    return sorted(path for path in named if path.is_file() and not path.is_symlink())
