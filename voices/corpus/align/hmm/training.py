"""Learning a speaker's phones by turns: align with the model, and fit the model to that.

The first model is a rough one. Each phone starts as the built-in lj's most alike sound, which
is near enough, in any language, for the transcripts to pull the rest into place.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from costs.audio.samples import to_float
from costs.common.arrays import Array
from costs.common.progress import Progress, silent
from voices.corpus.align.hmm.features import FRAME_SECONDS, cepstra, with_changes
from voices.corpus.align.hmm.forced import Graph, best_path
from voices.corpus.align.hmm.model import STATES, Model
from voices.language.inventory import Inventory
from voices.language.utterance import Word, phones_of
from voices.store import packed
from voices.store.built_in import SEED_FOLDER
from voices.store.recording import Segment

_SEED_PARTS = slice(8, 10)  # of the seed voice: about seven minutes of plain sentences
_ROUNDS = (5, 5, 5, 5, 10, 10, 20, 40)  # the most minutes of the corpus that each one hears
_MISFIT_UNIT = 8  # brings a misfit to about the scale of pocketsphinx's


class Example(NamedTuple):
    cepstra: Array
    words: list[Word]


def first_model(inventory: Inventory) -> Model:
    return _seed_model().adapted_to(inventory.phones)


def train(examples: Sequence[Example], inventory: Inventory, progress: Progress = silent) -> Model:
    """Return a model of the examples' speaker. Their transcripts need not all be right."""
    model = prior = first_model(inventory)
    shuffled = [examples[i] for i in np.random.default_rng(0).permutation(len(examples))]
    lengths = np.cumsum([len(example.cepstra) for example in shuffled]) * FRAME_SECONDS / 60
    heard = shuffled[: np.searchsorted(lengths, max(_ROUNDS)) + 1]
    graphs = [Graph.of(example.words, inventory) for example in heard]
    for minutes in progress(_ROUNDS, "learning the phones", len(_ROUNDS)):
        labelled = []
        count = np.searchsorted(lengths, minutes) + 1
        for example, graph in zip(heard[:count], graphs, strict=False):
            features = with_changes(example.cepstra)
            if path := best_path(graph, model.scores(features)):
                labelled.append((features, path.states))
        model = prior.fitted(labelled) if labelled else model
    return model


def align(example: Example, model: Model, inventory: Inventory) -> list[Segment]:
    """Find an example's phones and pauses. There are none if it is too short for its words."""
    graph, scores = Graph.of(example.words, inventory), model.scores(with_changes(example.cepstra))
    if not (path := best_path(graph, scores)):
        return []
    starts = np.flatnonzero(np.diff(path.nodes, prepend=-1))
    ends = np.append(starts[1:], len(scores))
    misfits = np.add.reduceat(-scores[np.arange(len(scores)), path.states], starts)
    times, misfits = (ends - 0.5) * FRAME_SECONDS, _MISFIT_UNIT * misfits / (ends - starts)
    rows = zip(path.nodes[starts].tolist(), times.tolist(), misfits.tolist(), strict=True)
    return [
        Segment(graph.names[node], end, graph.words[node], misfit) for node, end, misfit in rows
    ]


@cache
def _seed_model() -> Model:
    """Fit a model to some of the seed voice, with each phone shared evenly among its states."""
    english, labelled = packed.built_in_inventory(), []
    for part in packed.parts(SEED_FOLDER)[_SEED_PARTS]:
        recordings, rate = packed.read_part(part)
        for recording in recordings:
            features = with_changes(cepstra(to_float(recording.audio), rate))
            ids = np.array([english.phone_id(phone) for phone in phones_of(recording.words)])
            samples = np.arange(len(features)) * FRAME_SECONDS * rate
            places = np.interp(samples, [0, *recording.ends], np.arange(len(ids) + 1) * STATES)
            phones, steps = np.divmod(np.minimum(places.astype(int), STATES * len(ids) - 1), STATES)
            labelled.append((features, STATES * ids[phones] + steps))
    return Model.flat(english.phones, features.shape[1]).fitted(labelled)
