"""voice.json, which says what a folder's files are."""

import json
import re
from pathlib import Path
from typing import Any

from costs.errors import UniselError
from costs.formats import Format

FORMAT = Format(
    "voice", version=2, if_damaged="the voice {name} is damaged ({cause}): copy or build it again"
)
MANIFEST = "voice.json"
ALIGNMENTS = "alignments.jsonl"
MODEL_PREFIX = "model_"  # of the target model's arrays


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return the manifest, once it is known to be unisel's and to name only the folder's files."""
    with FORMAT.reading(folder):
        if not (folder / MANIFEST).is_file():
            raise UniselError(f"{folder} is not a voice: it has no {MANIFEST}")
        manifest = json.loads((folder / MANIFEST).read_bytes())
        FORMAT.check_header(manifest, folder)
        if ALIGNMENTS not in manifest["files"].keys():  # noqa: SIM118 (it must be a dict)
            raise KeyError(ALIGNMENTS)
        for name in manifest["files"]:
            if not re.fullmatch(r"\w+\.\w+", name) or (folder / name).is_symlink():
                raise ValueError(f"{name} leads outside the voice")
    return manifest
