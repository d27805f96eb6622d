"""The exceptions that end in one message, with no traceback."""


class UniselError(Exception):
    """Bad input. The message names the cause and, where there is one, the cure."""


class SystemFault(UniselError):
    """The machine failed and the input did not: the disk is full, say. It may well pass."""
