"""voice.json, which says what a folder's files are."""

import json
import re
from pathlib import Path
from typing import Any

from costs.common.errors import UniselError
from costs.common.formats import Damage, Format, field, parsing, require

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
        with parsing():
            manifest = json.loads((folder / MANIFEST).read_bytes())
        FORMAT.check_header(manifest, folder)
        require(ALIGNMENTS in field(manifest, "files", dict[str, str]), f"{ALIGNMENTS} is missing")
        for name in manifest["files"]:
            if not re.fullmatch(r"\w+\.\w+", name) or (folder / name).is_symlink():
                raise Damage(f"{name} leads outside the voice")
    return manifest
