"""Whether training would remake the conversion that it replaces, or would destroy another.

A model's file has a record of a few of its target's recordings. It holds only hashes, so a model
that is passed on gives away no names.
"""

import json
import math
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import vc
from costs.errors import UniselError
from voices.cache import digest

_RECORD = "target.json"
_MOST_RECORDED = 12
#: For the name of each of a target's recordings, a function that returns its checksum.
Checksums = Mapping[str, Callable[[], str]]


def add_record(path: Path, target: Checksums) -> None:
    """Add the record to a model's file."""
    record = {digest(name): target[name]() for name in sorted(target, key=digest)[:_MOST_RECORDED]}
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(zipfile.ZipInfo(_RECORD), json.dumps(record, indent=1))


def is_another_model(path: Path, source: str, target: Checksums, new: vc.Model | None) -> bool:
    """Does the file hold a model of another source or target, or something that cannot be read?

    The target is the same if at least half of its recorded recordings are still there. With no
    record, only the `new` model can tell, and until there is one the answer is no.
    """
    with (
        suppress(UniselError, ValueError, zipfile.BadZipFile),
        path.open("rb") as file,
        zipfile.ZipFile(path) as archive,
    ):
        old = vc.Model.read(file, path.name)
        if old.source != source:
            return True
        if _RECORD not in archive.namelist():
            return new is not None and not _heard_the_same(old, new)
        record = dict(json.loads(archive.read(_RECORD)))
        known = [name for name in target if digest(name) in record]
        return 2 * sum(record[digest(name)] == target[name]() for name in known) < len(record)
    return True


def _heard_the_same(one: vc.Model, other: vc.Model) -> bool:
    """The same audio gives the same length of speech and the same pitch, but for rounding."""
    measures = ((model.facts.target_seconds, *model.target_pitch) for model in (one, other))
    return all(math.isclose(a, b, rel_tol=0.005) for a, b in zip(*measures, strict=True))
