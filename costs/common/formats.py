"""What the files of voices and conversions share: a manifest that names a format and a version.

Only `Damage` and failures to read are reported as a damaged file. Any other exception is a bug in
our own code, and telling the user to copy the file again would hide it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from lzma import LZMAError
from tokenize import TokenError
from typing import Any, NamedTuple, get_args, get_origin
from zipfile import BadZipFile
from zlib import error as InflateError

from costs.common.errors import SystemFault, UniselError, is_system_fault

# What json, zipfile, lzma and numpy raise on bad bytes. numpy parses a header as Python source.
_BAD_BYTES = (
    *(ValueError, EOFError, OverflowError, MemoryError, RuntimeError),
    *(BadZipFile, InflateError, LZMAError, SyntaxError, TokenError),
)


class Damage(ValueError):
    """What is wrong with a stored file."""


class Format(NamedTuple):
    kind: str  # such as "voice"
    version: int  # the one that is written, and the newest that is read
    if_damaged: str  # the message, with places for {name} and {cause}

    def header(self) -> dict[str, Any]:
        """Return the fields with which a manifest starts."""
        return {"format": f"unisel {self.kind}", "version": self.version}

    def check_header(self, manifest: object, name: object) -> None:
        """Refuse another program's manifest, or a newer unisel's. Call this inside `reading`."""
        require(
            field(manifest, "format", str) == self.header()["format"], "it is another program's"
        )
        if (version := field(manifest, "version", int)) > self.version:
            raise UniselError(
                f"the {self.kind} {name} has format {version}, but this unisel reads"
                f" up to {self.version}: upgrade unisel"
            )

    @contextmanager
    def reading(self, name: object) -> Iterator[None]:
        """Turn damage, or a file that cannot be read, into one message."""
        try:
            yield
        except (Damage, OSError) as error:
            if isinstance(error, OSError) and is_system_fault(error):
                raise SystemFault(f"cannot read the {self.kind} {name}: {error.strerror}") from None
            if isinstance(error, PermissionError):
                raise UniselError(f"cannot read {error.filename}: {error.strerror}") from None
            raise UniselError(self.if_damaged.format(name=name, cause=error)) from None


@contextmanager
def parsing(damage: str = "") -> Iterator[None]:
    """Surround a library's reading of a file, and no other work. Its errors become `Damage`.

    The message is `damage`, or else the library's own.
    """
    try:
        yield
    except _BAD_BYTES as error:
        raise Damage(damage or error) from None


def require(condition: object, damage: str) -> None:
    if not condition:
        raise Damage(damage)


def field(record: object, name: str, kind: Any) -> Any:
    """Return an item of a stored mapping, or raise `Damage` unless it is there and of this kind.

    >>> field({"ends": [80, 160]}, "ends", list[int])
    [80, 160]
    """
    if not isinstance(record, Mapping) or name not in record:
        raise Damage(f"{name!r} is missing")
    require(_is_of_kind(record[name], kind), f"{name!r} has the wrong type")
    return record[name]


def _is_of_kind(value: Any, kind: Any) -> bool:
    outer, inner = get_origin(kind), get_args(kind)
    if outer is list:
        return type(value) is list and all(_is_of_kind(item, inner[0]) for item in value)
    if outer is dict:  # JSON's keys are always text
        return type(value) is dict and all(_is_of_kind(item, inner[1]) for item in value.values())
    if type(value) is int and kind in (int, float):
        return abs(value) < 2**63  # which numpy can hold
    return type(value) is kind
