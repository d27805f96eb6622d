"""Conversions as users meet them: by name or path, and trained from folders and voices."""

from synth.conversions.models import BUILT_IN_FILE, CONVERSIONS, open_model
from synth.conversions.training import train_conversion

__all__ = ["BUILT_IN_FILE", "CONVERSIONS", "open_model", "train_conversion"]
