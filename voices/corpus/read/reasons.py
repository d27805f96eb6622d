"""Why a recording is left out. Every step gives its reasons in this form."""

from typing import NamedTuple

from costs.common.errors import SystemFault, UniselError, is_system_fault
from voices.language import Language

MISMATCH = "its transcript does not match its audio"


class TranscriptError(UniselError):
    """The audio can be read, but its transcript does not fit it."""


class Reason(NamedTuple):
    text: str
    blames_transcript: bool = False  # if most reasons do, the language may be the wrong one


def reason_for(error: UniselError) -> Reason:
    """Return the reason to leave a recording out. If the machine failed, raise the error again."""
    cause = error.__context__
    if isinstance(error, SystemFault) or (isinstance(cause, OSError) and is_system_fault(cause)):
        raise error
    return Reason(str(error), isinstance(error, TranscriptError))


def no_words(language: Language) -> TranscriptError:
    return TranscriptError(f"its transcript has no {language.name} words")
