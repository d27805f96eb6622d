"""The interface between distilling and a speech engine."""

from abc import ABC, abstractmethod

from costs.common.arrays import Array
from voices.language import Language, Word


class Unanswered(Exception):
    """A teacher gave no speech this time, and may be asked again after `wait` seconds."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Teacher(ABC):
    """A speech engine with one of its voices. Several threads ask it at once."""

    #: What the voice will say that it was made from. It must hold no secret and no private path.
    name: str
    #: The code of the language that it speaks, or "" if it does not say.
    language: str = ""
    #: A line on its licence, and then the whole of its terms as far as they are known.
    licence: str
    terms: str = ""
    #: Text that changes whenever its speech would, so that no other's takes are taken for its own.
    version: str
    #: Whether it works on this machine's cores.
    is_local: bool = True

    @abstractmethod
    def read(self, text: str, words: list[Word], language: Language) -> tuple[Array, int]:
        """Return a sentence's float samples and their rate, or raise `Unanswered`.

        `words` are the `text` as the voice will be labelled. A teacher that takes phones reads
        those, so that what it says and the labels cannot disagree.
        """
