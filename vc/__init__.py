"""Voice conversion: making one speaker's audio sound like another's.

`training` analyses each `speaker` into `pitch` and `cepstra`, pairs their frames by `tc_inca`, and
fits a `regression` to the pairs. The result is a `model`, which the `converter` applies.
"""

from vc.converter import Converter
from vc.model import Model
from vc.training import Settings, train

__all__ = ["Converter", "Model", "Settings", "train"]
