"""Choosing the aligner, and running the one that needs the whole corpus first."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from costs.errors import UniselError
from costs.phones import PAUSE
from costs.progress import Progress, silent
from voices.corpus import sphinx
from voices.corpus.hmm import training
from voices.corpus.prepare import Finding
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH
from voices.store.recording import Segment

ALIGNERS = ("learned", "pocketsphinx")
_TIMES_USUAL_MISFIT = 1.8  # another sentence's transcript fits at least this much worse
_MISFIT_LIMITS = (35, 60)


def learns(language: Language, aligner: str | None = None) -> bool:
    """Is the aligner the one that learns? English has pocketsphinx, where that is installed."""
    if aligner is None:
        return language.request != ENGLISH or not sphinx.has_aligner()
    if aligner not in ALIGNERS:
        raise UniselError(f"the aligner is {' or '.join(ALIGNERS)}, not {aligner!r}")
    if aligner == "pocketsphinx":
        if language.request != ENGLISH:
            raise UniselError("pocketsphinx aligns only US English")
        sphinx.require_aligner()
    return aligner == "learned"


def align_together(
    findings: Sequence[Finding], language: Language, progress: Progress = silent
) -> None:
    """Learn the speaker's phones from all the takes, and align those that await it."""
    heard = [(f, training.Example(f.cepstra, f.words)) for f in findings if f.cepstra is not None]
    waiting = [(finding, example) for finding, example in heard if finding.awaits_aligner]
    if not waiting:
        return
    inventory = Inventory.learn(language, (word for _, example in heard for word in example.words))
    model = training.train([example for _, example in heard], inventory, progress)
    found = [training.align(example, model, inventory) for _, example in waiting]
    misfits = [_misfit(segments) for segments in found]
    limit = np.clip(_TIMES_USUAL_MISFIT * median(misfits), *_MISFIT_LIMITS)
    for (finding, _), segments, misfit in zip(waiting, found, misfits, strict=True):
        if misfit <= limit:
            finding.aligned = segments
        else:
            finding.blame(sphinx.MISMATCH)


def _misfit(segments: list[Segment]) -> float:
    """Return the mean misfit of the frames of speech."""
    if not segments:
        return np.inf
    seconds = np.diff([0, *(segment.end for segment in segments)])
    seconds *= [segment.phone != PAUSE for segment in segments]
    return float(np.average([segment.misfit for segment in segments], weights=seconds))
