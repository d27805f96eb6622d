"""Voice conversion: speech analysis, TC-INCA, and the converter. Audio in, audio out."""

from vc.converter import Converter
from vc.model import Model
from vc.training import Settings, train

__all__ = ["Converter", "Model", "Settings", "train"]
