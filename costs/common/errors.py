"""The exceptions that end in one message, with no traceback."""

import errno

_SYSTEM_FAULTS = {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC, errno.EDQUOT}
_SYSTEM_FAULTS |= {errno.EIO, errno.EAGAIN, errno.ENOLCK, errno.ESTALE}


class UniselError(Exception):
    """Bad input. The message names the cause and, where there is one, the cure."""


class SystemFault(UniselError):
    """The machine failed and the input did not: the disk is full, say. It may well pass."""


def is_system_fault(error: OSError) -> bool:
    """Did the machine run short or fail, whichever file had been asked for?"""
    return error.errno in _SYSTEM_FAULTS
