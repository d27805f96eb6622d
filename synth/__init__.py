"""Unit-selection speech synthesis: target cost, search, waveform and the Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from costs.common.errors import UniselError as UniselError
    from synth.evaluation.speech_comparison import compare_speech as compare_speech
    from synth.evaluation.splice_comparison import compare_splices as compare_splices
    from synth.selection.target_cost import TargetCost as TargetCost
    from synth.selection.weights import Pruning as Pruning
    from synth.selection.weights import Weights as Weights
    from synth.speech import Speech as Speech
    from synth.synthesizer import Synthesizer as Synthesizer

_HOMES = {
    "Pruning": "synth.selection.weights",
    "Weights": "synth.selection.weights",
    "TargetCost": "synth.selection.target_cost",
    "Speech": "synth.speech",
    "Synthesizer": "synth.synthesizer",
    "UniselError": "costs.common.errors",
    "compare_speech": "synth.evaluation.speech_comparison",
    "compare_splices": "synth.evaluation.splice_comparison",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line takes over Ctrl-C before numba loads.
    if name not in _HOMES:
        raise AttributeError(f"module 'synth' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
