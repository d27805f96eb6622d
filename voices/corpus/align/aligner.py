"""Choosing the aligner, and running the one that needs the whole corpus first."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from costs.common.errors import UniselError
from costs.common.progress import Progress, silent
from costs.phones import PAUSE
from voices.corpus.align import sphinx
from voices.corpus.align.hmm import training
from voices.corpus.align.hmm.model import Model
from voices.corpus.align.hmm.training import Example
from voices.corpus.prepare import Finding
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH
from voices.store.recording import Segment

ALIGNERS = ("learned", "pocketsphinx")
# Another sentence's transcript fits this much worse than the corpus's usual one, or more.
_TIMES_USUAL_MISFIT, _LEAST_LIMIT = 2.3, 30
# A model of a few takes fits them whatever their transcripts are, and so does one of a corpus whose
# transcripts are all wrong. Those are tested against their own phones in reverse, by a model that
# has not heard them. Right transcripts have at most 0.85 of that misfit, and wrong ones all of it.
_MOST_OF_BACKWARDS = 0.88
_FEW_TAKES = 20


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
    heard = [(f, Example(f.cepstra, f.words)) for f in findings if f.cepstra is not None]
    waiting = [(finding, example) for finding, example in heard if finding.awaits_aligner]
    if not waiting:
        return
    examples = [example for _, example in heard]
    inventory = Inventory.learn(language, (word for example in examples for word in example.words))
    model = training.train(examples, inventory, progress)
    found = [training.align(example, model, inventory) for _, example in waiting]
    limit = max(_TIMES_USUAL_MISFIT * median(map(_misfit, found)), _LEAST_LIMIT)
    plausible = _plausible([example for _, example in waiting], inventory)
    for (finding, _), segments, is_plausible in zip(waiting, found, plausible, strict=True):
        if is_plausible and segments and _misfit(segments) <= limit:
            finding.aligned = segments
        else:
            finding.blame(sphinx.MISMATCH)


def _plausible(examples: list[Example], inventory: Inventory) -> list[bool]:
    """Test each of a few examples against its reverse, or else the corpus as a whole."""
    if len(examples) < _FEW_TAKES:
        model = training.first_model(inventory)
        return [_beats_its_reverse(example, model, inventory) for example in examples]
    model = training.train(examples[::2][: 3 * _FEW_TAKES], inventory)
    unheard = examples[1 :: 2 * (len(examples) // (2 * _FEW_TAKES) + 1)]
    passed = sum(_beats_its_reverse(example, model, inventory) for example in unheard)
    return [2 * passed > len(unheard)] * len(examples)


def _beats_its_reverse(example: Example, model: Model, inventory: Inventory) -> bool:
    backwards = [
        word._replace(phones=word.phones[::-1], fixed=True) for word in example.words[::-1]
    ]
    misfit, of_backwards = (
        _misfit(training.align(example._replace(words=words), model, inventory))
        for words in (example.words, backwards)
    )
    return misfit < _MOST_OF_BACKWARDS * of_backwards


def _misfit(segments: list[Segment]) -> float:
    """Return the mean misfit of the frames of speech."""
    if not segments:
        return np.inf
    seconds = np.diff([0, *(segment.end for segment in segments)])
    seconds *= [segment.phone != PAUSE for segment in segments]
    return float(np.average([segment.misfit for segment in segments], weights=seconds))
