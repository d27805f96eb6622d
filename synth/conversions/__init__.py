"""Conversions as users meet them: by name or path, and trained from folders and voices."""

from synth.conversions.models import (
    BUILT_IN,
    BUILT_IN_FILE,
    CONVERSIONS,
    converter_for,
    open_model,
    remove_model,
    voice_cepstra,
)
from synth.conversions.recordings import LONGEST_RECORDING
from synth.conversions.training import train_conversion

__all__ = [
    "BUILT_IN",
    "BUILT_IN_FILE",
    "CONVERSIONS",
    "LONGEST_RECORDING",
    "converter_for",
    "open_model",
    "remove_model",
    "train_conversion",
    "voice_cepstra",
]
