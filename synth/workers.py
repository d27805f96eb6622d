"""Speaking on several cores. The audio is the same as from one."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np

from costs.audio import to_pcm
from costs.kernel import Array
from synth.output import save_audio
from synth.synthesizer import Synthesizer
from voices.language import Word, read
from voices.language.user_lexicon import UserLexicon

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH = 16  # sentences or lines sent to a process at a time
_tts: Synthesizer | None = None  # a worker's own


class Workers:
    """Processes that speak as `tts` does, which was made with the named `join_cost`."""

    def __init__(self, tts: Synthesizer, join_cost: str, jobs: int) -> None:
        self._tts, self._join_cost = tts, join_cost
        self._jobs = min(jobs, 2 * (os.cpu_count() or 1))
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        global _tts
        _tts = self._tts
        if self._jobs > 1:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # A forked worker starts with all loaded, but only Linux forks safely.
            self._tts.synthesize("Ready.")
            context = get_context("fork" if sys.platform == "linux" else "spawn")
            settings = (self._tts.voice.folder, self._join_cost, self._tts.lexicon)
            self._pool = ProcessPoolExecutor(self._jobs, context, _start, settings)
            self._pool.submit(int).result()  # fork now, before a progress bar starts its thread
        return self

    def __exit__(self, *error: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def speak(self, sentences: Iterable[list[Word]]) -> Iterator[Array]:
        """Yield the int16 samples of the sentences, in order."""
        return self._map(_speak, sentences)

    def save(self, files: Iterable[tuple[str, Path]]) -> None:
        """Speak each text to its file."""
        deque(self._map(_save, files), maxlen=0)

    def _map(self, work: Callable[[list[Item]], Result], items: Iterable[Item]) -> Iterator[Result]:
        # Executor.map would take in all the items at once, and so all of a book.
        waiting: deque[Future[Result]] = deque()
        items = iter(items)
        while batch := list(islice(items, _BATCH)):
            if not self._pool:
                yield work(batch)
                continue
            waiting.append(self._pool.submit(work, batch))
            if len(waiting) > 3 * self._jobs:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _start(voice: Path, join_cost: str, lexicon: UserLexicon) -> None:
    global _tts
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends the work tidily
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    _tts = _tts or Synthesizer(voice, join_cost, lexicon=lexicon)


def _speak(sentences: list[list[Word]]) -> Array:
    assert _tts
    return np.concatenate([to_pcm(_tts.speak(sentence).audio) for sentence in sentences])


def _save(files: list[tuple[str, Path]]) -> None:
    assert _tts
    for text, path in files:
        pieces = (_tts.speak(sentence).audio for sentence in read(text, _tts.lexicon))
        save_audio(path, pieces, _tts.sample_rate)
