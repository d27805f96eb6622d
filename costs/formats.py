"""What the files of voices and conversions share: a manifest that names a format and a version."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any, NamedTuple
from zipfile import BadZipFile
from zlib import error as InflateError

from costs.errors import SystemFault, UniselError, is_system_fault

# What reading a damaged file can raise. numpy parses an array's header as Python source.
_DAMAGE = (
    *(OSError, EOFError, BadZipFile, InflateError, SyntaxError, TokenError, MemoryError),
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError),
)


class Format(NamedTuple):
    kind: str  # such as "voice"
    version: int  # the one that is written, and the newest that is read
    if_damaged: str  # the message, with places for {name} and {cause}

    def header(self) -> dict[str, Any]:
        """Return the fields with which a manifest starts."""
        return {"format": f"unisel {self.kind}", "version": self.version}

    def check_header(self, manifest: Mapping[str, Any], name: object) -> None:
        """Refuse another program's manifest, or a newer unisel's. Call this inside `reading`."""
        if manifest["format"] != self.header()["format"]:
            raise ValueError("it is another program's")
        if manifest["version"] > self.version:
            raise UniselError(
                f"the {self.kind} {name} has format {manifest['version']}, but this unisel reads"
                f" up to {self.version}: upgrade unisel"
            )

    @contextmanager
    def reading(self, name: object) -> Iterator[None]:
        """Turn whatever goes wrong in the block into one message."""
        try:
            yield
        except _DAMAGE as error:
            if isinstance(error, OSError) and is_system_fault(error):
                raise SystemFault(f"cannot read the {self.kind} {name}: {error.strerror}") from None
            if isinstance(error, PermissionError):
                raise UniselError(f"cannot read {error.filename}: {error.strerror}") from None
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise UniselError(self.if_damaged.format(name=name, cause=cause)) from None
