"""The exceptions that end in one message, with no traceback, and the logger of warnings."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("unisel")

_SYSTEM_FAULTS = {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC, errno.EDQUOT}
_SYSTEM_FAULTS |= {errno.EIO, errno.EAGAIN, errno.ENOLCK, errno.ESTALE}


class UniselError(Exception):
    """Bad input. The message names the cause and, where there is one, the cure."""


class SystemFault(UniselError):
    """The machine failed, not the input: the disk is full, say. Trying later may work."""


def is_system_fault(error: OSError) -> bool:
    """Is this a shortage or failure of the machine, and not a fault of one file?"""
    return error.errno in _SYSTEM_FAULTS


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Surround the import of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise UniselError(
            f'{purpose} needs {error.name}: in the clone, pip install ".[{extra}]"'
        ) from None
