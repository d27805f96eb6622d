"""The one file in which a voice is shared: a flat ZIP of a packed voice, and its limits.

It may come from anyone. So its members are never trusted for their names, kinds or sizes.
"""

import os
import re
import shutil
import struct
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from costs.common.errors import UniselError
from costs.common.formats import Damage, Format, parsing
from voices.sharing.limits import require_at_most
from voices.store.ownership import LICENCE_NAME

FORMAT = Format(
    "exported voice", version=1, if_damaged="{name} is damaged ({cause}): ask for a new copy"
)
HEADER = "export.json"
NOTICE = "README.txt"
MOST_MEMBERS = 2000
MOST_BYTES = 10**9  # of all the members
MOST_BYTES_OF_TEXT = 10**6  # of the header, the notice or a licence
_DATA_NAME = re.compile(r"[0-9]{2,4}\.(?:opus|json\.xz)|[a-z0-9_]{1,40}\.npy")
# The others that zipfile reads can expand without limit in a single step.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_LONGEST_ENTRY = 300  # bytes that a member can need in the list of members
_END = struct.Struct("<4s16x4s8xI6x")  # a ZIP64 locator's place, and the record that ends a ZIP


def write_archive(files: Iterable[Path], path: Path) -> None:
    """Store the files under their bare names, with no dates or owners."""
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(files):
            coded = file.suffix in (".opus", ".xz")
            method = zipfile.ZIP_STORED if coded else zipfile.ZIP_DEFLATED
            member = zipfile.ZipInfo(file.name)
            member.external_attr = 0o644 << 16  # the permissions that unzip will give it
            archive.writestr(member, file.read_bytes(), method)
        _check_members(archive.infolist())


def is_archive(path: Path) -> bool:
    try:
        with path.open("rb") as file, _opened(file) as archive:
            return HEADER in archive.namelist()
    except (Damage, UniselError):
        return False


def extract(path: Path, folder: Path) -> None:
    """Put the members in an empty folder, as plain files. Call this inside `FORMAT.reading`."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise _of_another_kind(path)
        with _opened(file) as archive:
            if HEADER not in archive.namelist():
                raise _of_another_kind(path)
            _check_members(archive.infolist())
            for member in archive.infolist():  # zipfile stops at a member's stated size
                place = folder / member.filename
                with parsing(), archive.open(member) as source, place.open("xb") as copy:
                    shutil.copyfileobj(source, copy)


def _opened(file: IO[bytes]) -> zipfile.ZipFile:
    """zipfile reads the whole list of members at once, so look first at how long that is."""
    file.seek(max(file.seek(0, os.SEEK_END) - _END.size, 0))
    locator, signature, directory_size = _END.unpack(file.read().ljust(_END.size))
    if signature != b"PK\x05\x06" or locator == b"PK\x06\x07":
        raise Damage("its end is missing or wrong")
    require_at_most(directory_size / _LONGEST_ENTRY, MOST_MEMBERS, "files")
    with parsing():
        return zipfile.ZipFile(file)


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    require_at_most(len(members), MOST_MEMBERS, "files")
    require_at_most(sum(member.file_size for member in members), MOST_BYTES, "bytes of files")
    if len({member.filename.casefold() for member in members}) < len(members):
        raise Damage("two of its files have one name")
    for member in members:
        name = member.filename
        if name in (HEADER, NOTICE) or LICENCE_NAME.fullmatch(name):
            require_at_most(member.file_size, MOST_BYTES_OF_TEXT, f"bytes in {name}")
        elif not _DATA_NAME.fullmatch(name):
            raise Damage(f"{name[:80]!r} is no part of a voice")
        if member.compress_type not in _METHODS:
            raise Damage(f"{name} is compressed in an unknown way")


def _of_another_kind(path: Path) -> UniselError:
    return UniselError(f"{path} is not an exported voice: `unisel voice export` makes one")
