"""Unit-selection speech synthesis: target cost, search, waveform and the Python API."""

from costs.errors import UniselError
from synth.speech import Speech
from synth.synthesizer import Synthesizer

__all__ = ["Speech", "Synthesizer", "UniselError"]
