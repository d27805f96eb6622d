"""Running the aligner that learns from the corpus, and refusing the transcripts that do not fit."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from costs.common.progress import Progress, silent
from costs.phones import PAUSE
from voices.corpus.align.aligner import Alignment
from voices.corpus.align.hmm import training
from voices.corpus.align.hmm.model import Model
from voices.corpus.align.hmm.training import Example
from voices.corpus.read.reasons import MISMATCH, Reason
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.store.recording import Segment

# A transcript is another sentence's if its misfit is this many times the corpus's median.
_TIMES_USUAL_MISFIT, _LEAST_LIMIT = 2.3, 30
# The median is no guide if there are few takes, or if every transcript is wrong. So a transcript is
# also compared with its own phones in reverse, by a model that did not learn from it. A right one
# has at most 0.85 of the reversed one's misfit, and a wrong one fits no better than its reverse.
_MOST_OF_BACKWARDS = 0.88
_FEW_TAKES = 20


def align_together(
    alignments: Sequence[Alignment], language: Language, progress: Progress = silent
) -> None:
    """Learn the speaker's phones from all the takes, and fill in the alignments that await that."""
    heard = [(a, Example(a.cepstra, a.words)) for a in alignments if a.cepstra is not None]
    waiting = [(alignment, example) for alignment, example in heard if alignment.awaits_learning]
    if not waiting:
        return
    examples = [example for _, example in heard]
    inventory = Inventory.learn(language, (word for example in examples for word in example.words))
    model = training.train(examples, inventory, progress)
    found = [training.align(example, model, inventory) for _, example in waiting]
    limit = max(_TIMES_USUAL_MISFIT * median(map(_misfit, found)), _LEAST_LIMIT)
    plausible = _plausible([example for _, example in waiting], inventory)
    for (alignment, _), segments, is_plausible in zip(waiting, found, plausible, strict=True):
        if is_plausible and segments and _misfit(segments) <= limit:
            alignment.aligned = segments
        else:
            alignment.reject(Reason(MISMATCH, blames_transcript=True))


def _plausible(examples: list[Example], inventory: Inventory) -> list[bool]:
    """Compare transcripts with their reverses. Few are judged one by one, and many as a whole."""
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
