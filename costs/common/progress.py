"""How slow work is reported, since the engine itself never prints."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Step = TypeVar("Step")


class Progress(Protocol):
    """Passes steps through while it shows them. `tqdm.tqdm` is one."""

    def __call__(self, steps: Iterable[Step], title: str, total: int, /) -> Iterable[Step]: ...


def silent(steps: Iterable[Step], title: str, total: int, /) -> Iterable[Step]:
    return steps
