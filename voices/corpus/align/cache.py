"""Keeping slow results, such as alignments, for a rerun."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import digest, new_file


def cached_rows(path: Path, audio: Array, key: str, work: Callable[[], Sequence[Any]]) -> list[Any]:
    """Return the rows that `work` gives, or that it gave before for the same audio and key."""
    key = digest(key) + hashlib.sha256(audio.tobytes()).hexdigest()
    with suppress(OSError, ValueError):
        # The first line is a digest of the key and the rows. A stale or damaged file fails it.
        seal, _, text = path.read_text(encoding="utf-8").partition("\n")
        if seal == digest(key + text):
            return json.loads(text)
    text = json.dumps(work())
    with suppress(UniselError), new_file(path) as draft:  # the cache may have been cleared
        draft.write_text(f"{digest(key + text)}\n{text}", encoding="utf-8")
    return json.loads(text)
