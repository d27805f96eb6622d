"""How slow work is reported, since the engine itself never prints."""

from collections.abc import Iterable
from typing import Protocol


class Progress(Protocol):
    """Passes steps through while it shows them. `tqdm.tqdm` is one."""

    def __call__[Step](
        self, steps: Iterable[Step], title: str, total: int, /
    ) -> Iterable[Step]: ...


def silent[Step](steps: Iterable[Step], title: str, total: int, /) -> Iterable[Step]:
    return steps
