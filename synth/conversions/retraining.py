"""Telling a model that is being trained again from another model of the same name.

The first may be replaced freely, and the second only by force. So a model's file has a record of a
few of its speakers' recordings. It holds only hashes, so a shared model gives away no names.
"""

import json
import math
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import vc
from costs.common.errors import UniselError
from costs.common.files import digest
from costs.common.formats import parsing
from costs.common.zips import open_zip, read_member
from vc.model import LARGEST_MEMBER

_RECORD = "recordings.json"
_MOST_RECORDED = 12
#: For the name of each of a speaker's recordings, a function that returns its checksum.
Checksums = Mapping[str, Callable[[], str]]


def add_record(path: Path, speakers: Sequence[Checksums]) -> None:
    """Add the record to a model's file."""
    samples = [
        {digest(name): own[name]() for name in sorted(own, key=digest)[:_MOST_RECORDED]}
        for own in speakers
    ]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(zipfile.ZipInfo(_RECORD), json.dumps(samples, indent=1))


def is_another_model(
    path: Path, source: str, speakers: Sequence[Checksums], new: vc.Model | None
) -> bool:
    """Does the file hold a model of another source or target, or something that cannot be read?

    A file with no record passes before training, and is compared with the `new` model afterwards.
    """
    with suppress(UniselError, ValueError, TypeError), path.open("rb") as file:
        old = vc.Model.read(file, path.name)
        if old.source != source:
            return True
        if _RECORD not in (archive := open_zip(file)).namelist():
            return new is not None and not _heard_the_same(old, new)
        record = read_member(archive, _RECORD, LARGEST_MEMBER)
        with parsing():
            samples = map(dict, json.loads(record))
        return not all(map(_has_half_of, speakers, samples, strict=False))
    return True


def _has_half_of(speaker: Checksums, sample: dict[str, str]) -> bool:
    """Are at least half of the recordings in the sample still there, and unchanged?"""
    known = [name for name in speaker if digest(name) in sample]
    return 2 * sum(sample[digest(name)] == speaker[name]() for name in known) >= len(sample)


def _heard_the_same(one: vc.Model, other: vc.Model) -> bool:
    """The same audio gives the same length of speech and the same pitch, but for rounding."""
    measures = (
        (m.facts.target_seconds, *m.target_pitch, m.source_pitch.mean) for m in (one, other)
    )
    return all(math.isclose(a, b, rel_tol=0.005) for a, b in zip(*measures, strict=True))
