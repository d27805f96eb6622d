"""The one exception that stands for a user's mistake."""


class UniselError(Exception):
    """Bad input. The message names the cause and, where there is one, the cure."""
