"""Preparing and analysing a corpus's recordings, in worker processes."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed
from joblib.parallel import LokyBackend

from costs.errors import UniselError, is_system_fault
from voices.corpus.layouts import Entry
from voices.corpus.prepare import prepare
from voices.language import Word
from voices.store.derive import Analysis, analyse

_WATCH_SECONDS = 0.5


class Outcome(NamedTuple):
    analysis: Analysis | None  # None if the recording is left out
    fault: str  # why it is left out, or else why its labels were not used, if they were not


def analyse_entries(
    entries: Iterable[tuple[Entry, list[Word]]],
    sample_rate: int,
    encoding: str | None,
    alignments: Path,
    jobs: int,
) -> Iterator[Outcome]:
    """Yield the outcome of each entry, which comes with its transcript's words, in order."""
    backend = LokyBackend(inner_max_num_threads=1, initializer=_die_with, initargs=(os.getpid(),))
    task = delayed(_outcome)
    tasks = (task(entry, words, sample_rate, encoding, alignments) for entry, words in entries)
    return Parallel(jobs, backend, return_as="generator")(tasks)


def _outcome(
    entry: Entry, words: list[Word], sample_rate: int, encoding: str | None, alignments: Path
) -> Outcome:
    try:
        recording, label_fault = prepare(entry, words, sample_rate, encoding, alignments)
        return Outcome(analyse(recording, sample_rate), label_fault)
    except UniselError as error:
        if isinstance(error.__context__, OSError) and is_system_fault(error.__context__):
            raise  # the recording is not to blame
        return Outcome(None, str(error))


def _die_with(parent: int) -> None:
    """End this worker when the build is killed, since it would wait for work for ever."""

    def watch() -> None:
        while os.getppid() == parent:  # an orphan is given to another process
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
