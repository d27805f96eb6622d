"""The type of numpy's arrays. A comment or docstring gives each one's shape and dtype."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
