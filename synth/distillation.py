"""Distilling a speech engine into a voice.

The teacher reads most of its script, and a trial voice is built from that. The trial speaks
ordinary text, which shows where its search finds no good unit. The teacher then reads sentences
with those sounds, and the voice is built again from all the takes.
"""

import os
import re
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from math import ceil
from pathlib import Path

import numpy as np
import platformdirs
from filelock import FileLock, Timeout
from joblib import cpu_count

from costs.common.errors import UniselError, log
from costs.common.files import digest, new_file, os_errors_as, require_outside_voices
from costs.common.progress import Progress, silent
from synth.synthesizer import Synthesizer
from voices.builder import build_voice, check_output
from voices.corpus.read.rebuilding import is_built_from
from voices.distilling.reading import Take, read_aloud
from voices.distilling.teacher import Teacher
from voices.distilling.teachers import open_teacher
from voices.language import Language, find_language
from voices.language.languages import ENGLISH
from voices.script.for_a_teacher import TeachersScript
from voices.script.script import Triphone
from voices.store.cache.entries import evict_derived_from
from voices.store.manifest import MANIFEST
from voices.store.summary import Summary
from voices.store.units import HALVES

MINUTES = 45
_MOST_MINUTES = 600
_FIRST_SHARE = 0.6  # of the minutes, which are read before the trial
_LEAST_FOR_A_TRIAL = 3  # minutes; a smaller voice has gaps everywhere
_TIMED_TAKES = 8  # from which the whole time is estimated
_BUILDING_SECONDS = 4  # of one core, for a minute of speech, in both builds together
_TERMS = """\
This voice is synthetic. unisel cut it from the speech of {name}.
The terms of that source apply to this voice, and to what it says.
Its licence: {licence}

{terms}"""


def distill_voice(
    teacher: str | Teacher,
    output: str | os.PathLike[str],
    *,
    language: str | Language | None = None,
    minutes: float = MINUTES,
    source: str | os.PathLike[str] | None = None,
    work: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Progress = silent,
    announce: Callable[[str], None] = log.info,
) -> Summary:
    """Make a voice in the folder `output` from `minutes` of a teacher's speech.

    `teacher` is text as `open_teacher` takes it, or what that returns. `language` overrules the
    teacher's, and is English if neither says. The sentences of the text file `source` are read as
    well. `announce` is told how long the work will take.

    The takes are kept in a folder inside `work`. Without one, they are kept in the user's cache
    until the voice is built. A run that was stopped goes on from them. A voice that is in `output`,
    and was not built from those takes, is replaced only with `force`.
    """
    if not 0 < minutes <= _MOST_MINUTES:
        raise UniselError(
            f"the minutes must be above 0 and at most {_MOST_MINUTES}, not {minutes:g}"
        )
    teacher = open_teacher(teacher) if isinstance(teacher, str) else teacher
    if not (language or teacher.language):
        announce("The teacher does not say its language. If that is not English, pass --language.")
    language = find_language(language or teacher.language or ENGLISH)
    language.start()
    with _folder_for(teacher, language, work) as folder:
        require_outside_voices(Path(output))  # now, and not after the slow work
        if Path(output, MANIFEST).exists() and not (force or is_built_from(Path(output), folder)):
            raise UniselError(
                f"there is a voice {output} already: choose another name, or pass --force"
            )
        check_output(Path(output), folder, replace=True)
        script = TeachersScript(language, Path(source) if source else None)
        corpus = _Corpus(teacher, language, folder, progress, announce)
        scripts_seconds = 60 * minutes if script.has_common_words else 0
        corpus.seconds_to_come = min(script.users_seconds, 60 * minutes) + scripts_seconds
        if source and not corpus.read(script.users, minutes, "reading your text"):
            log.warning(
                "only %g minutes of %s were read: raise --minutes for more", minutes, source
            )
        has_trial = script.has_common_words and minutes * _FIRST_SHARE >= _LEAST_FOR_A_TRIAL
        first = minutes * _FIRST_SHARE if has_trial else minutes
        corpus.read(script.opening(), first, "reading the script")
        if has_trial:
            corpus.read(_gap_fillers(corpus, script), minutes - first, "reading for the gaps")
        return corpus.build(Path(output), force=force)


@contextmanager
def _folder_for(
    teacher: Teacher, language: Language, work: str | os.PathLike[str] | None
) -> Iterator[Path]:
    """Yield this teacher's own folder, and keep other runs out of it."""
    parent = Path(work) if work else platformdirs.user_cache_path("unisel") / "distilling"
    label = re.sub(r"\W+", "-", teacher.name)[:40]
    folder = parent / f"{label}-{digest(f'{teacher.version} {language.request}')}"
    require_outside_voices(folder)
    with os_errors_as(f"cannot write {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise UniselError(f"{teacher.name} is being distilled already, in {folder}") from None
    is_finished = False
    try:
        with lock:
            yield folder
        is_finished = True
    finally:
        if (is_finished and not work) or not any(folder.glob("*.flac")):
            shutil.rmtree(folder, ignore_errors=True)


class _Corpus:
    """The takes of this run. Its folder may also hold some that a longer run left."""

    def __init__(
        self,
        teacher: Teacher,
        language: Language,
        folder: Path,
        progress: Progress,
        announce: Callable[[str], None],
    ) -> None:
        self._teacher, self._language, self.folder = teacher, language, folder
        self.progress, self._announce = progress, announce
        self.takes: dict[str, Take] = {}  # by their texts
        self.seconds_to_come = 0.0  # of speech; 0 once the time has been announced

    def read(self, texts: Iterable[str], minutes: float, title: str) -> bool:
        """Have texts read until they last `minutes`. Return whether they ran out first."""
        unread = (text for text in texts if text not in self.takes)
        first = list(islice(unread, 1))  # putting a script in order must not be timed as reading
        reading = read_aloud(self._teacher, self._language, chain(first, unread), self.folder)
        with closing(reading) as takes:
            seconds = self._estimate_time(takes, 60 * minutes) if self.seconds_to_come else 0.0
            total = ceil(60 * minutes)
            for second in self.progress(
                range(1, total + 1), f"{title}, in seconds of speech", total
            ):
                while seconds < second:
                    if not (take := next(takes, None)):
                        return True
                    self.takes[take.text] = take
                    seconds += take.seconds
        return False

    def _estimate_time(self, takes: Iterator[Take], most_seconds: float) -> float:
        """Time the first few new takes. Return the seconds of speech in all that were taken."""
        seconds, new, began = 0.0, [], time.monotonic()
        for take in takes:
            self.takes[take.text] = take
            seconds += take.seconds
            if take.is_new:
                new.append(take.seconds)
            if len(new) == _TIMED_TAKES or seconds >= most_seconds:
                break
        if new:
            done = sum(take.seconds for take in self.takes.values())
            reading = (time.monotonic() - began) * max(self.seconds_to_come - done, 0) / sum(new)
            kept = len(self.takes) - len(new)
            building = _BUILDING_SECONDS * self.seconds_to_come / 60 / min(cpu_count(), 2)
            self._announce(
                f"Distilling {self._teacher.name}, in the language {self._language.code!r}, will"
                f" take about {ceil((reading + building) / 60)} min. If it is stopped, the same"
                " command goes on from there."
                + (f" An earlier run read {kept} takes." if kept else "")
            )
            self.seconds_to_come = 0
        return seconds

    def build(self, output: Path, *, force: bool = False) -> Summary:
        teacher, names = self._teacher, {take.name for take in self.takes.values()}
        if not names:
            raise UniselError(f"{teacher.name} gave no speech")
        terms = _TERMS.format(name=teacher.name, licence=teacher.licence, terms=teacher.terms)
        with new_file(self.folder / "LICENSE") as draft:
            draft.write_text(terms, encoding="utf-8")
        stored = {path.stem for kind in ("flac", "txt") for path in self.folder.glob(f"*.{kind}")}
        return build_voice(
            self.folder,
            output,
            language=self._language,
            exclude=sorted(stored - names),
            aligner="learned",
            force=force,
            origin=f"A synthetic voice, distilled from {teacher.name}.\nLicence: {teacher.licence}",
            progress=self.progress,
        )


def _gap_fillers(corpus: _Corpus, script: TeachersScript) -> Iterable[str]:
    """Return sentences for what the takes so far lack. They are stored, for a run that goes on."""
    path = corpus.folder / f".gaps-{digest(str(sorted(corpus.takes)))}"
    if not path.exists():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            corpus.build(trial := Path(scratch, "trial").resolve())
            gaps = find_gaps(Synthesizer(trial, progress=corpus.progress), script.ordinary_text())
            evict_derived_from(trial)
        with new_file(path) as draft:
            draft.write_text("\n".join(script.filling(gaps, corpus.takes)), encoding="utf-8")
    return path.read_text(encoding="utf-8").splitlines()


def find_gaps(tts: Synthesizer, texts: list[str]) -> Counter[Triphone]:
    """Speak the texts, and sum for each phone between its neighbours what it costs over the usual.

    A phone's cost is that of its two units and of the joins into them. So a context counts for much
    if it is common, and the voice has no good unit for it.
    """
    triphones: list[Triphone] = []
    costs = []
    for speech in tts.speak_all(chain.from_iterable(map(tts.read, texts))):
        (utterance,) = speech.timeline.sentences
        phones, selection = utterance.phones, utterance.selection
        triphones += zip(phones, phones[1:], phones[2:], strict=False)
        by_unit = selection.target_costs + selection.join_costs
        costs.append(by_unit[1:-1].reshape(-1, HALVES).sum(axis=1))  # less the outer pauses
    excesses = np.maximum((joined := np.concatenate(costs)) - np.median(joined), 0)
    gaps: Counter[Triphone] = Counter()
    for triphone, excess in zip(triphones, excesses.tolist(), strict=True):
        gaps[triphone] += excess
    return gaps
