"""Reading ZIP files that may come from anyone: books, exported voices and conversions.

A small ZIP can unpack to fill the memory or the disk, and the sizes that it states may be false.
So every read has a limit. Whatever is wrong with the file raises `Damage`.
"""

import io
import os
import shutil
import struct
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from costs.common.formats import Damage, parsing, require

# With its other methods, such as bzip2, zipfile may unpack any amount in a single step.
_SAFE_METHODS = (ZIP_STORED, ZIP_DEFLATED)
_LONGEST_LISTING = 300  # bytes that one member can need in the list of members
# The last 42 bytes of a ZIP: where a ZIP64 locator would be, and then the closing record.
_END = struct.Struct("<4s16x4s8xI6x")
_CLOSING_SIGNATURE, _ZIP64_SIGNATURE = b"PK\x05\x06", b"PK\x06\x07"


class TooLarge(Damage):
    """The file is past a limit, though it may be sound."""


def open_zip(file: IO[bytes], most_members: int | None = None) -> ZipFile:
    """Read the list of members. With `most_members`, the ZIP must have no comment and no ZIP64."""
    if most_members is not None:
        # zipfile reads the whole list at once, so look first at how long that is.
        file.seek(max(file.seek(0, os.SEEK_END) - _END.size, 0))
        locator, signature, list_size = _END.unpack(file.read().ljust(_END.size))
        plain_end = signature == _CLOSING_SIGNATURE and locator != _ZIP64_SIGNATURE
        require(plain_end, "its end is missing or wrong")
        if list_size > most_members * _LONGEST_LISTING:
            raise TooLarge(f"it has more than {most_members:,} files")
    with parsing("it is not a whole ZIP file"):
        return ZipFile(file)


def read_member(archive: ZipFile, name: str, most_bytes: int) -> bytes:
    copy_member(archive, name, most_bytes, contents := io.BytesIO())
    return contents.getvalue()


def copy_member(archive: ZipFile, name: str, most_bytes: int, destination: IO[bytes]) -> None:
    """Unpack a member, a block at a time. zipfile stops at its stated size, even a false one."""
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise Damage(f"{name} is missing") from None
    if member.file_size > most_bytes:
        raise TooLarge(f"{name} is too large")
    require(member.compress_type in _SAFE_METHODS, f"{name} is compressed in an unusual way")
    with parsing(f"{name} cannot be unpacked"), archive.open(member) as source:
        shutil.copyfileobj(source, destination)
