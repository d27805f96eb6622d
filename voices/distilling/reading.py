"""The long part of distilling: the teacher reads sentences into a folder, which is a corpus.

A take's name comes from its teacher and its text, and it appears whole or not at all. So after any
kind of stop, the same sentences find their takes again. Bans name takes, and so one voice's bans
are not taken for those of another that read the same script.
"""

import io
import threading
from collections import deque
from collections.abc import Generator, Iterable
from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from joblib import cpu_count

from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import digest, new_file
from voices.distilling.teacher import Teacher, Unanswered
from voices.language import Language, words_of
from voices.language.utterance import phones_of

_REQUESTS_AT_ONCE = 4  # to a server
_WAITS = (1.0, 2.0, 4.0, 8.0, 16.0)  # seconds before each further try
_LONGEST_WAIT = 60  # that a server may ask for
_MOST_FAILURES_IN_A_ROW = 3  # of sentences, after all their tries
_SILENT_PEAK = 1e-3
_SECONDS_A_PHONE = (0.025, 0.5)  # beyond these, a take is cut short or runs on
_PAUSE_SECONDS = 0.22  # at each end; half is a unit, of which speech uses 0.1 s for a word's decay
_PAUSE_BELOW = 0.005  # of the peak
_PEAK = 0.7


class Take(NamedTuple):
    text: str
    name: str
    seconds: float
    is_new: bool  # or else an earlier run read it


def read_aloud(
    teacher: Teacher, language: Language, texts: Iterable[str], folder: Path
) -> Generator[Take]:
    """Yield each text's take in order, reading a few ahead. One that keeps failing is left out."""
    threads = cpu_count() if teacher.is_local else _REQUESTS_AT_ONCE
    pool, stopped = ThreadPool(threads), threading.Event()
    waiting: deque[AsyncResult[Take]] = deque()
    texts, failures = iter(texts), 0
    try:
        while True:
            while len(waiting) < 2 * threads and (text := next(texts, None)):
                waiting.append(pool.apply_async(_take, (teacher, language, text, folder, stopped)))
            if not waiting:
                return
            try:
                yield _result_of(waiting.popleft())
                failures = 0
            except Unanswered as error:
                if (failures := failures + 1) == _MOST_FAILURES_IN_A_ROW:
                    raise UniselError(
                        f"{teacher.name} keeps failing: {error}. What it has read is kept, and the"
                        " same command goes on from there"
                    ) from None
    finally:
        stopped.set()
        pool.terminate()
        if teacher.is_local:  # Python must not exit under a network. A server is just left.
            pool.join()


def _result_of(job: AsyncResult[Take]) -> Take:
    while not job.ready():
        job.wait(0.2)  # on Windows, Ctrl-C cannot end a wait
    return job.get()


def _take(
    teacher: Teacher, language: Language, text: str, folder: Path, stopped: threading.Event
) -> Take:
    # The first letter keeps a spreadsheet of bans from reading the name as a number.
    path = folder / f"t{digest(f'{teacher.version} {text}')[:12]}.flac"
    if (seconds := _seconds_in(path)) and path.with_suffix(".txt").exists():
        return Take(text, path.stem, seconds, is_new=False)
    audio, rate = _with_retries(teacher, language, text, stopped)
    with new_file(path.with_suffix(".txt")) as draft:
        draft.write_text(text, encoding="utf-8")
    # In memory first, since soundfile would turn a full disk into a failed assertion.
    soundfile.write(coded := io.BytesIO(), audio, rate, format="FLAC")
    with new_file(path) as draft:
        draft.write_bytes(coded.getvalue())
    return Take(text, path.stem, len(audio) / rate, is_new=True)


def _seconds_in(path: Path) -> float:
    try:
        return soundfile.info(path).duration
    except soundfile.LibsndfileError:  # it is missing, or a power cut has emptied it
        return 0


def _with_retries(
    teacher: Teacher, language: Language, text: str, stopped: threading.Event
) -> tuple[Array, int]:
    words = words_of(text, language=language)
    waits = iter(_WAITS)
    while True:
        try:
            audio, rate = teacher.read(text, words, language)
            return _tidied(audio, rate, len(phones_of(words))), rate
        except Unanswered as error:
            if (wait := next(waits, None)) is None:
                raise
            wait = wait if error.wait is None else min(error.wait, _LONGEST_WAIT)
            if stopped.wait(0 if teacher.is_local else wait):
                raise


def _tidied(audio: Array, rate: int, phones: int) -> Array:
    """Give a take one level, and a short pause at each end. Refuse one that is plainly wrong."""
    if not _SILENT_PEAK < (peak := np.abs(audio).max(initial=0)) < np.inf:
        raise Unanswered("it gives silence")
    first, last = np.flatnonzero(np.abs(audio) > _PAUSE_BELOW * peak)[[0, -1]]
    seconds = (last - first) / rate
    if not _SECONDS_A_PHONE[0] * phones < seconds < _SECONDS_A_PHONE[1] * (phones + 4):
        raise Unanswered(f"it takes {seconds:.1f} s over a sentence of {phones} sounds")
    pause = round(_PAUSE_SECONDS * rate)
    return np.pad(audio, pause)[first : last + 2 * pause] * (_PEAK / peak)
