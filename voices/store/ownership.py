"""Which files in a voice's folder are the voice's, and which are its user's."""

from pathlib import Path

from costs.errors import SystemFault, UniselError
from voices.files import checksum
from voices.store.manifest import ALIGNMENTS, MANIFEST, MODEL_PREFIX, read_manifest

# For when the manifest cannot say.
_USUAL_ARRAYS = ("audio", "recording_starts", "unit_starts", "contexts", "measures", "f0")
_USUAL_MODEL = ("centre", "spread", "means_layer?", "variances_layer?")


def own_files(folder: Path) -> list[Path]:
    """Return what a build put in the folder. The manifest is last, as it should be deleted."""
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


def users_files(folder: Path) -> list[Path]:
    """Return everything else in the folder, which must outlast the voice."""
    return sorted(set(folder.iterdir()) - set(own_files(folder)))
